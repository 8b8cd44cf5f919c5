"""Where Stillroom's own files and the user's files live."""

import os
import shutil
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries policies/ and schemas/ inside the package; a checkout keeps them at its top.
_DATA = _PACKAGE if (_PACKAGE / "policies").is_dir() else _PACKAGE.parents[1]
POLICIES = _DATA / "policies"
DEFAULT_POLICY = POLICIES / "default.yaml"
SCHEMAS = _DATA / "schemas"

PathLike = str | os.PathLike[str]


def is_shipped(policy: PathLike) -> bool:
    """Whether a policy file is built in. Links are not followed."""
    return Path(policy).is_relative_to(POLICIES)


def state_folder(chosen: PathLike | None = None) -> Path:
    if named := chosen or os.environ.get("STILLROOM_STATE_DIR"):
        return Path(named).expanduser().absolute()
    import platformdirs

    return platformdirs.user_state_path("stillroom")


def policy_file(chosen: PathLike | None = None) -> Path:
    """Never looks in the working directory: a cloned repository must not be able to hide output."""
    if named := chosen or os.environ.get("STILLROOM_POLICY"):
        return Path(named).expanduser()
    return personal if (personal := personal_policy()).exists() else DEFAULT_POLICY


def personal_policy() -> Path:
    import platformdirs

    return platformdirs.user_config_path("stillroom") / "policy.yaml"


def replace_file(path: Path, content: bytes) -> None:
    """A reader sees the old content or the new, never a part. An old file keeps its mode; a new one is private."""
    from tempfile import NamedTemporaryFile  # slow to import, and most runs write no file

    with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as file:
        draft = Path(file.name)
        try:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
            file.close()
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
