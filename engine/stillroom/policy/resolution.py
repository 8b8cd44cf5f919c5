"""Merges layers into the one document that the engine runs, and notes where each value came from."""

from collections.abc import Iterator, Mapping, Sequence
from string import Formatter
from typing import Any

from stillroom.policy.layers import Layers, is_built_in
from stillroom.policy.problems import PolicyError, Problem, suggestion
from stillroom.policy.yamlfile import KeyPath, YamlFile
from stillroom.spec import listed

_LAYER_KEYS = ("version", "extends", "disable", "override", "settings", "phrases", "groups")


class Resolution:
    """`document` holds settings, phrases, groups, each kind of entry in the order of trial, and `origins`."""

    def __init__(self, layers: Layers, last: Sequence[YamlFile] = (), check_built_ins: bool = False) -> None:
        self.files = [*layers.files, *last]
        self.document: dict[str, Any] = {"settings": {}, "phrases": {}, "groups": {}, "entries": {}, "origins": {}}
        self._problems = list(layers.problems)
        self._fields: dict[str, set[str]] = {}
        self._known: dict[str, tuple[str, dict[str, Any]]] = {}
        for file in self.files:
            self._apply(file, checked=check_built_ins or not is_built_in(file))
        for file in self.files:
            self._problems += [*self._unknown_groups(file), *self._unknown_guarded(file)]
        if self._problems:
            raise PolicyError(self._problems)

    def _apply(self, file: YamlFile, checked: bool) -> None:
        self._problems += file.problems
        if checked:
            self._problems += _schema_problems(file)
        # A broken file is still merged as far as its shape allows, so that one run reports everything.
        data = _part({"": file.data}, "", dict)
        self._merge(self.document["settings"], _part(data, "settings", dict), file, ("settings",))
        for name, wording in _part(data, "phrases", dict).items():
            self._phrase(file, name, str(wording))
        for name, steps in _part(data, "groups", dict).items():
            self.document["groups"][name] = steps
            self._note(f"groups.{name}", file, ("groups", name), steps)
        for position, name in enumerate(listed(data.get("disable"))):
            if found := self._target(file, ("disable", position), name):
                kind, entry = found
                self.document["entries"][kind] = [each for each in self.document["entries"][kind] if each is not entry]
        for position, changes in _identified(data, "override"):
            self._override(file, ("override", position), changes)
        for kind in [key for key in data if key not in _LAYER_KEYS]:
            self._add_entries(file, kind)

    def _merge(self, target: dict[str, Any], changes: Mapping[str, Any], file: YamlFile, path: KeyPath) -> None:
        for key, value in changes.items():
            if isinstance(value, dict) and isinstance(target.setdefault(key, {}), dict):
                self._merge(target[key], value, file, (*path, key))
            else:
                target[key] = value
                self._note(".".join(map(str, (*path, key))), file, (*path, key))

    def _phrase(self, file: YamlFile, name: str, wording: str) -> None:
        """The built-in wording declares a phrase and the fields that it may use."""
        path = ("phrases", name)
        try:
            parts = [(field, form, cast) for _, field, form, cast in Formatter().parse(wording) if field is not None]
        except ValueError:
            parts = [("{", "", None)]
        fields = {field + (f":{form}" if form else "") + (f"!{cast}" if cast else "") for field, form, cast in parts}
        if is_built_in(file):
            self._fields.setdefault(name, fields)
        if name not in self._fields:
            self._problems.append(file.problem(path, f"unknown phrase '{name}'", suggestion(name, self._fields), True))
        for field in fields - self._fields.get(name, fields):
            fix = f"{suggestion(field, sorted(self._fields[name]))} (a literal brace is written twice)"
            self._problems.append(file.problem(path, f"the phrase '{name}' has no field '{field}'", fix))
        self.document["phrases"][name] = wording
        self._note(f"phrases.{name}", file, path)

    def _add_entries(self, file: YamlFile, kind: str) -> None:
        added = []
        for position, source in _identified(file.data, kind):
            entry, path = dict(source), (kind, position)
            if (key := f"{kind}.{entry['id']}") in self._known:
                first = self.document["origins"][key]
                fix = "choose another id, or change that entry under 'override'"
                self._problems.append(file.problem((*path, "id"), f"the id is taken at {first[0]}:{first[1]}", fix))
                continue
            self._known[entry["id"]] = self._known[key] = kind, entry
            self._note(key, file, path, entry)
            added.append(entry)
        added.sort(key=lambda entry: -_part(entry, "priority", int))
        self.document["entries"][kind] = added + self.document["entries"].get(kind, [])

    def _override(self, file: YamlFile, path: KeyPath, changes: Mapping[str, Any]) -> None:
        if not (found := self._target(file, (*path, "id"), changes["id"])):
            return
        kind, entry = found
        if not is_built_in(file):
            self._problems += _override_problems(file, path, kind, changes)
        entry.update(changes, id=entry["id"])
        for key in changes.keys() - {"id"}:
            self._note(f"{kind}.{entry['id']}.{key}", file, (*path, key), changes[key])

    def _target(self, file: YamlFile, path: KeyPath, name: object) -> tuple[str, dict[str, Any]] | None:
        if str(name) not in self._known:
            self._problems.append(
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
            for position in (position for position, item in enumerate(value) if isinstance(item, dict)):
                self._note(f"{key}.{position}", file, (*path, position))

    def _unknown_groups(self, file: YamlFile) -> Iterator[Problem]:
        groups = self.document["groups"]
        for path in file.keys:
            if path[-1] == "use" and len(path) > 3 and (path[-3] == "steps" or path[0] == "groups"):
                name = str(file.at(path))
                if name not in groups:
                    yield file.problem(path, f"no group is called '{name}'", suggestion(name, groups))
                elif path[0] == "groups" and any("use" in step for step in _steps(groups, name)):
                    yield file.problem(path, f"groups nest only once, and '{name}' uses another", "copy its steps")

    def _unknown_guarded(self, file: YamlFile) -> Iterator[Problem]:
        fields = set[str]().union(*self._fields.values(), ["other"])
        for part, noun, known in ("phrases", "phrase", self._fields.keys()), ("fields", "field", fields):
            path, names = ("settings", "guard", part), {"": file.data}
            for key in ("", *path):
                names = _part(names, key, dict)
            for name in names.keys() - known:
                yield file.problem((*path, name), f"unknown {noun} '{name}'", suggestion(name, sorted(known)), True)


def _part(data: Mapping[str, Any], key: str, shape: type) -> Any:
    return data[key] if isinstance(data.get(key), shape) else shape()


def _steps(data: Mapping[str, Any], key: str) -> list[dict[str, Any]]:
    return [item for item in _part(data, key, list) if isinstance(item, dict)]


def _identified(data: Mapping[str, Any], key: str) -> Iterator[tuple[int, dict[str, Any]]]:
    for position, item in enumerate(_part(data, key, list)):
        if isinstance(item, dict) and isinstance(item.get("id"), str):
            yield position, item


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
