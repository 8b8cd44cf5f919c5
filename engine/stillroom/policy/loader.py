"""Loads a policy. A resolved one is cached, because parsing and checking YAML would dominate a short run."""

import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stillroom.paths import POLICIES, PathLike, policy_file
from stillroom.policy.model import Policy
from stillroom.version import __version__

if TYPE_CHECKING:
    from stillroom.policy.yamlfile import YamlFile

ENVIRONMENT = {
    "CONTEXT_DISTILLER_ENABLED": "enabled",
    "CONTEXT_DISTILLER_AGGRESSIVENESS": "aggressiveness",
    "CONTEXT_DISTILLER_TOOL_MAX_TOKENS": "tool_output_max_tokens",
    "CONTEXT_DISTILLER_PATCH_MAX_TOKENS": "patch_max_tokens",
    "CONTEXT_DISTILLER_FILE_MAX_TOKENS": "file_content_max_tokens",
    "CONTEXT_DISTILLER_MODEL": "model",
    "CONTEXT_DISTILLER_PROVIDER": "provider",
}


def load(
    path: PathLike | None = None,
    *,
    settings: Mapping[str, Any] | None = None,
    cache: Path | None = None,
    check_built_ins: bool = False,
) -> Policy:
    """Raises PolicyError. `settings` win over the file, and the environment wins over both."""
    file = policy_file(path)
    variables = {name: value for name in ENVIRONMENT if (value := os.environ.get(name, "").strip())}
    key = json.dumps([__version__, str(POLICIES), str(file.absolute()), str(file.resolve()), settings, variables])
    cached = cache / f"policy-{sha256(key.encode()).hexdigest()[:16]}.json" if cache else None
    if cached:
        with suppress(OSError, ValueError, KeyError, TypeError):
            document = json.loads(cached.read_bytes())
            if is_current(document):
                return Policy(document)

    from stillroom.policy import yamlfile

    last = [yamlfile.YamlFile("settings", {"version": 1, "settings": dict(settings)})] if settings else []
    for name, value in variables.items():
        typed = value if ENVIRONMENT[name] in ("model", "provider") else yamlfile.scalar(value.lower())
        last.append(yamlfile.YamlFile(name, {"version": 1, "settings": {"distill": {ENVIRONMENT[name]: typed}}}))
    document = _resolved(yamlfile.read(file), last, check_built_ins=check_built_ins)
    if cached:
        _save(cached, document)
    return Policy(document)


def from_text(text: str, name: str = "policy.yaml") -> Policy:
    """A policy that is not a file. It can extend built-in policies only, and the environment does not change it."""
    from stillroom.policy import yamlfile

    return Policy(_resolved(yamlfile.parse(text, name), [], built_in_only=True))


def is_current(document: Mapping[str, Any]) -> bool:
    """Whether the files that a policy was resolved from are unchanged."""
    try:
        return all(sha256(Path(name).read_bytes()).hexdigest() == was for name, was in document["sources"].items())
    except OSError:
        return False


def _resolved(
    root: "YamlFile", last: Iterable["YamlFile"], built_in_only: bool = False, check_built_ins: bool = False
) -> dict[str, Any]:
    from stillroom.policy.layers import Layers
    from stillroom.policy.resolution import Resolution

    resolution = Resolution(Layers(root, built_in_only), list(last), check_built_ins)
    sources = {str(Path(file.name).absolute()): file.digest for file in resolution.files if file.digest}
    return resolution.document | {"sources": sources}


def _save(path: Path, document: Mapping[str, Any]) -> None:
    from stillroom.files import replace_file

    with suppress(OSError):  # without the cache, the next start is merely slower
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        replace_file(path, json.dumps(document).encode())
