"""The policy as its files stand now, or as they last stood when they were valid."""

import json
import logging
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from threading import Lock

from stillroom.paths import DEFAULT_POLICY, PathLike, is_shipped, policy_file, replace_file, state_folder
from stillroom.policy import loader
from stillroom.policy.model import Policy
from stillroom.policy.problems import PolicyError
from stillroom.text.refs import ref_of
from stillroom.text.values import Json
from stillroom.version import __version__

log = logging.getLogger("stillroom")


class LivePolicy:
    """It can be shared between threads."""

    def __init__(
        self, file: PathLike | None = None, state_dir: PathLike | None = None, settings: Json | None = None
    ) -> None:
        """`settings` are a host's own, which win over the file's."""
        self._file, self.state_dir, self._settings = file, state_folder(state_dir), settings or {}
        self.problem: str | None = None
        """What is wrong with the files as they stand."""
        self._policy: Policy | None = None
        self._watched: dict[Path, object] = {}
        self._lock = Lock()

    def current(self) -> Policy:
        """The same object for as long as no file changes."""
        with self._lock:
            file = policy_file(self._file).absolute()
            before = _stamps([file, *self._watched])  # taken first, so that the next call sees an edit during the load
            if not self._policy or before != self._watched:
                self._policy, suspects = self._reloaded(file)
                sources = (Path(name) for name in self._policy.document["sources"])
                stamps = _stamps([file, *suspects, *(each for each in sources if not is_shipped(each))])
                self._watched = {path: before.get(path, stamp) for path, stamp in stamps.items()}
            return self._policy

    def _reloaded(self, file: Path) -> tuple[Policy, list[Path]]:
        """With the places where a change could mend an error."""
        # A new process must find the last good policy too: the user's own secret patterns may be in it.
        # It is kept by the settings, since another host's may have switched redaction off.
        name = ref_of(f"{__version__} {file} {json.dumps(self._settings, sort_keys=True)}")
        saved = self.state_dir / f"last-good-{name}.json"
        try:
            policy, self.problem = self._loaded(file), None
        except PolicyError as error:
            self.problem = str(error)
            log.warning("the policy has an error, so the last good one (or else the default) stays: %s", error)
            broken = [Path(problem.place.file) for problem in error.problems]
            folders = [each.parent for each in broken if each.is_absolute()]  # a missing file may appear
            return self._policy or _read(saved) or self._default(), [*broken, *folders]
        with suppress(OSError):
            replace_file(saved, json.dumps(policy.document).encode())
        return policy, []

    def _loaded(self, file: Path) -> Policy:
        return loader.load(file, settings=self._settings, cache=self.state_dir)

    def _default(self) -> Policy:
        with suppress(PolicyError):
            return self._loaded(DEFAULT_POLICY)
        return loader.from_text("version: 1")


def _read(saved: Path) -> Policy | None:
    with suppress(OSError, ValueError):
        return Policy(json.loads(saved.read_bytes()))
    return None


def _stamps(paths: Iterable[Path]) -> dict[Path, object]:
    stamps: dict[Path, object] = dict.fromkeys(paths)
    for path in stamps:
        with suppress(OSError):
            stamps[path] = sorted(path.iterdir()) if path.is_dir() else path.read_bytes()
    return stamps
