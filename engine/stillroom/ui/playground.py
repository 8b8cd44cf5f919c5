"""Explains a pasted output under the policy in use, or a draft of it. Nothing is stored, and no model is asked."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, reduce
from pathlib import Path
from typing import Any, NamedTuple

from stillroom import spec
from stillroom.authoring.calls import call_of
from stillroom.authoring.explain import Explanation, explain
from stillroom.authoring.lints import lint
from stillroom.authoring.subjects import Subject
from stillroom.paths import POLICIES, is_shipped
from stillroom.policy import yamlfile
from stillroom.policy.layers import Layers, built_in_names
from stillroom.policy.model import Policy
from stillroom.policy.problems import Place, PolicyError, Problem
from stillroom.text.decoding import decoded
from stillroom.text.refs import ref_of
from stillroom.text.tokens import EMBEDDED
from stillroom.text.values import Json

_NETWORK_KEYS = {"endpoints", "model", "provider"}

REQUEST = spec.record(
    "A trial.",
    required=["output"],
    policy=spec.text("A draft, as YAML; else the policy in use."),
    output=spec.text("The tool's output."),
    tool=spec.text("The tool's name; a shell if `command` is given."),
    command=spec.text("The command line."),
    exit_code=spec.integer("The exit code."),
    intent=spec.text("What the reader is looking for."),
    budget=spec.integer("A hard cap in tokens.", 1),
)


class InUse(NamedTuple):
    policy: Policy
    file: Path

    @property
    def is_built_in(self) -> bool:
        return is_shipped(self.file.resolve())

    @property
    def draft_name(self) -> str:
        """A draft stands in for the user's own file."""
        return "/draft" if self.is_built_in else str(self.file)

    def text(self) -> str:
        """What a draft starts from."""
        if self.is_built_in:
            names = ["default", self.file.resolve().relative_to(POLICIES).with_suffix("").as_posix()]
            return f"version: 1\nextends: [{', '.join(dict.fromkeys(names))}]\n"
        with suppress(OSError):
            return decoded(self.file.read_bytes(), "replace")
        return ""

    def as_json(self) -> Json:
        """`version` changes with any file that the policy is made of."""
        file = None if self.is_built_in else str(self.file)
        return {"file": file, "text": self.text(), "version": ref_of(str(self.policy.document["sources"]))}


def run(in_use: InUse, output: str, policy: str | None = None, **call: Any) -> Json:
    """A draft that does not load gives its problems and no result."""
    draft, problems = _checked(in_use.text() if policy is None else policy, in_use)
    chosen = in_use.policy if policy is None else draft
    return {
        "problems": [
            {"message": each.message, "fix": each.fix, "level": each.level, **_located(each.place, in_use)}
            for each in problems
        ],
        "result": _result(explain(chosen, output, **call_of(call)), in_use) if chosen and output else None,
    }


@lru_cache(maxsize=4)
def _checked(text: str, in_use: InUse) -> tuple[Policy | None, list[Problem]]:
    try:
        file = yamlfile.parse(text, in_use.draft_name)
        layers = Layers(file, built_in_only=not _are_known(spec.listed(file.at(["extends"])), in_use))
        subject = Subject.of(layers, [file])
    except PolicyError as error:
        return None, error.problems
    if refusals := list(_network_settings(subject.policy, in_use)):
        return None, refusals
    # Without a file of the user's own, a test's `file` has no folder to be in.
    return subject.policy, [each for each in lint(subject) if each.check != "missing-file" or not in_use.is_built_in]


def _are_known(extended: Iterable[object], in_use: InUse) -> bool:
    """A draft reads no file that the policy in use does not."""
    sources = {Path(name).resolve() for name in in_use.policy.document["sources"]}
    names = [str(name) for name in extended if name not in built_in_names()]
    return all("\0" not in name and (Path(in_use.draft_name).parent / name).resolve() in sources for name in names)


def _network_settings(draft: Policy, in_use: InUse) -> Iterator[Problem]:
    for key in draft.document["origins"]:
        if not key.startswith("settings.") or _value(draft, key) == _value(in_use.policy, key):
            continue
        if (place := draft.origin(key)).file != in_use.draft_name:
            continue
        if not _NETWORK_KEYS.isdisjoint(key.split(".")):
            yield Problem(place, "a draft cannot name an endpoint or a model of its own", f"remove {key}")
        elif key == "settings.tokens.encoding" and draft.tokenizer.encoding not in EMBEDDED:
            yield Problem(place, "this encoding would be downloaded", f"use one of: {', '.join(EMBEDDED)}")


def _value(policy: Policy, key: str) -> object:
    start: Any = policy.document
    return reduce(lambda holder, name: holder.get(name) if isinstance(holder, dict) else None, key.split("."), start)


def _result(found: Explanation, in_use: InUse) -> Json:
    fields = ("verdict", "text", "kind", "rule", "tokens_in", "tokens_out", "budget", "by_line")
    return {name: getattr(found, name) for name in fields} | {
        "steps": {
            step.key: {"id": step.id, "source": step.source, **_located(step.place, in_use)} for step in found.steps
        },
        "units": [
            {"number": unit.number, "text": unit.text, "kept": unit.kept, "reason": unit.reason, "step": unit.step}
            for unit in found.units
        ],
    }


def _located(place: Place, in_use: InUse) -> Json:
    """Without a file if the place is in the editor."""
    path = Path(place.file)
    name = path.relative_to(POLICIES).as_posix() if is_shipped(path) else path.name
    return {"line": place.line, "column": place.column, "file": None if place.file == in_use.draft_name else name}
