"""A policy may be older than the built-in whose name it uses. That one then steps aside, under another name."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from stillroom.paths import is_shipped
from stillroom.policy.layers import is_built_in
from stillroom.policy.problems import Problem
from stillroom.policy.targets import Target
from stillroom.policy.yamlfile import KeyPath, YamlFile

_REFERRING = {"groups": "use", "classifiers": "kind"}


class Clashes:
    """Changes the merger's `known` and `origins` in place."""

    def __init__(self, known: dict[str, Target], origins: dict[str, Any]) -> None:
        self._known, self._origins = known, origins

    def gives_way(self, key: str, file: YamlFile) -> bool:
        """Only the first release's names are reserved."""
        is_taken = key in self._known and self._was_set_by_built_in(key)
        return is_taken and not is_built_in(file) and key not in reserved_ids()

    def step_aside(self, old: str, file: YamlFile, path: KeyPath) -> Problem:
        """Renames a built-in entry or group, also where other built-ins refer to it. Gives the notice."""
        target = self._known.pop(old)
        moved = target._replace(name=f"built-in/{target.name}")
        new = f"{target.kind}.{moved.name}"
        if target.kind == "groups":
            target.holder[moved.name] = target.holder.pop(target.name)
        else:
            target.holder["id"], self._known[moved.name] = moved.name, moved
        self._known[new] = moved
        for key in [key for key in self._origins if f"{key}.".startswith(f"{old}.")]:
            self._origins[new + key.removeprefix(old)] = self._origins.pop(key)
        if word := _REFERRING.get(target.kind):
            self._redirect(word, {target.name: moved.name})
        message = f"'{old}' is built in too; that one is kept beside yours, as '{moved.name}'"
        fix = f"choose another name, or change '{old}' under 'override'"
        return file.problem(path, message, fix, key=True)._replace(check="retired")

    def _was_set_by_built_in(self, key: str) -> bool:
        return is_shipped(place[0]) if (place := self._origins.get(key)) else False

    def _redirect(self, word: str, names: Mapping[str, str]) -> None:
        for target in self._known.values():
            if self._was_set_by_built_in(f"{target.prefix}.when") and "when" in target.holder:
                target.holder["when"] = _renamed(target.holder["when"], word, names)
            if isinstance(steps := target.holder.get(target.field), list):
                key = f"{target.prefix}.{target.field}"
                target.holder[target.field] = [
                    _renamed(step, word, names) if self._was_set_by_built_in(f"{key}.{position}") else step
                    for position, step in enumerate(steps)
                ]


def reserved_ids() -> list[str]:
    return Path(__file__).with_name("reserved_ids.txt").read_text("utf-8").split()


def _renamed(value: Any, word: str, names: Mapping[str, str], key: str = "") -> Any:
    """A copy with new names under each key `word`."""
    if isinstance(value, dict):
        return {name: _renamed(inner, word, names, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [_renamed(item, word, names, key) for item in value]
    return names.get(value, value) if key == word else value
