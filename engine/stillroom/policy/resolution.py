"""Merges layers into the one document that the engine runs, and notes where each value came from."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from stillroom.policy import references
from stillroom.policy.layers import Layers, is_built_in
from stillroom.policy.problems import PolicyError, Problem, suggestion
from stillroom.policy.yamlfile import KeyPath, YamlFile
from stillroom.spec import listed

_LAYER_KEYS = ("version", "extends", "disable", "override", "settings", "phrases", "groups")


def resolve(layers: Layers, last: Sequence[YamlFile] = (), check_built_ins: bool = False) -> dict[str, Any]:
    """Settings, phrases, groups, each kind of entry in the order of trial, `origins` and `sources`.

    Raises PolicyError. A broken file is still merged as far as its shape allows, so that one run reports everything.
    """
    files, merger, problems = [*layers.files, *last], _Merger(), list(layers.problems)
    for file in files:
        problems += file.problems
        if check_built_ins or not is_built_in(file):
            problems += _schema_problems(file)
        merger.apply(file)
    problems += [*merger.problems, *references.problems(files, merger.document["groups"])]
    if problems:
        raise PolicyError(problems)
    sources = {str(Path(file.name).absolute()): file.digest for file in files if file.digest}
    return merger.document | {"sources": sources}


class _Merger:
    def __init__(self) -> None:
        self.document: dict[str, Any] = {"settings": {}, "phrases": {}, "groups": {}, "entries": {}, "origins": {}}
        self.problems: list[Problem] = []
        self._known: dict[str, tuple[str, dict[str, Any]]] = {}
        """Each entry and its kind, by `id` and by `kind.id`."""

    def apply(self, file: YamlFile) -> None:
        self._merge(self.document["settings"], file.part(dict, "settings"), file, ("settings",))
        for section in ("phrases", "groups"):
            for name, value in file.part(dict, section).items():
                self.document[section][name] = value
                self._note(f"{section}.{name}", file, (section, name), value)
        for position, name in enumerate(listed(file.at(["disable"]))):
            if found := self._target(file, ("disable", position), name):
                kind, entry = found
                self.document["entries"][kind] = [each for each in self.document["entries"][kind] if each is not entry]
        for position, changes in _identified(file, "override"):
            self._override(file, ("override", position), changes)
        for key in file.part(dict):
            if key not in _LAYER_KEYS:
                self._add_entries(file, key)

    def _merge(self, target: dict[str, Any], changes: Mapping[str, Any], file: YamlFile, path: KeyPath) -> None:
        for key, value in changes.items():
            if isinstance(value, dict) and isinstance(target.setdefault(key, {}), dict):
                self._merge(target[key], value, file, (*path, key))
            else:
                target[key] = value
                self._note(".".join(map(str, (*path, key))), file, (*path, key))

    def _add_entries(self, file: YamlFile, kind: str) -> None:
        added = []
        for position, source in _identified(file, kind):
            entry, path = dict(source), (kind, position)
            if (key := f"{kind}.{entry['id']}") in self._known:
                first = self.document["origins"][key]
                fix = "choose another id, or change that entry under 'override'"
                self.problems.append(file.problem((*path, "id"), f"the id is taken at {first[0]}:{first[1]}", fix))
                continue
            self._known[entry["id"]] = self._known[key] = kind, entry
            self._note(key, file, path, entry)
            added.append(entry)
        added.sort(key=_priority, reverse=True)
        self.document["entries"][kind] = added + self.document["entries"].get(kind, [])

    def _override(self, file: YamlFile, path: KeyPath, changes: Mapping[str, Any]) -> None:
        if not (found := self._target(file, (*path, "id"), changes["id"])):
            return
        kind, entry = found
        if not is_built_in(file):
            self.problems += _override_problems(file, path, kind, changes)
        entry.update(changes, id=entry["id"])
        for key in changes.keys() - {"id"}:
            self._note(f"{kind}.{entry['id']}.{key}", file, (*path, key), changes[key])

    def _target(self, file: YamlFile, path: KeyPath, name: object) -> tuple[str, dict[str, Any]] | None:
        if str(name) not in self._known:
            self.problems.append(
                file.problem(path, f"no inherited entry is called '{name}'", suggestion(name, self._known))
            )
        return self._known.get(str(name))

    def _note(self, key: str, file: YamlFile, path: KeyPath, value: Any = None) -> None:
        """Records the origin of a value, of an entry's fields, and of the steps and tests in its lists."""
        self.document["origins"][key] = file.place(path, key=True)
        if isinstance(value, dict):
            for name, inner in value.items():
                self._note(f"{key}.{name}", file, (*path, name), inner if isinstance(inner, list) else None)
        elif isinstance(value, list):
            for position, item in enumerate(value):
                if isinstance(item, dict):
                    self._note(f"{key}.{position}", file, (*path, position))


def _identified(file: YamlFile, key: str) -> Iterator[tuple[int, dict[str, Any]]]:
    for position, item in enumerate(file.part(list, key)):
        if isinstance(item, dict) and isinstance(item.get("id"), str):
            yield position, item


def _priority(entry: Mapping[str, Any]) -> int:
    return priority if isinstance(priority := entry.get("priority"), int) else 0


# Built-in files are checked by the test suite, so a default run never pays for importing jsonschema.
def _schema_problems(file: YamlFile) -> Iterator[Problem]:
    from stillroom.policy import schema, validation

    return validation.problems(file, {} if file.data is None else file.data, schema.policy_schema())


def _override_problems(file: YamlFile, path: KeyPath, kind: str, changes: Mapping[str, Any]) -> Iterator[Problem]:
    from stillroom.policy import schema, validation

    entry = schema.entry_lists().get(kind, {}).get("items", {})
    fields = {name: each for name, each in entry.get("properties", {}).items() if name != "priority"}
    partial = entry | {"properties": fields, "required": [], "$defs": schema.policy_schema()["$defs"]}
    return validation.problems(file, changes, partial, path)
