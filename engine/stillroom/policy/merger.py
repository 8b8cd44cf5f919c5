"""Applies one file after another to a policy."""

from collections.abc import Iterator, Mapping
from typing import Any

from stillroom.evaluator.program import operator_of
from stillroom.evaluator.steps import STEPS
from stillroom.policy import edits, retired
from stillroom.policy.clashes import Clashes
from stillroom.policy.problems import Problem, suggestion
from stillroom.policy.targets import Target
from stillroom.policy.yamlfile import KeyPath, YamlFile
from stillroom.spec import listed

_LAYER_KEYS = ("version", "extends", "disable", "override", "settings", "phrases", "groups")


class Merger:
    def __init__(self) -> None:
        self.document: dict[str, Any] = {"settings": {}, "phrases": {}, "groups": {}, "entries": {}, "origins": {}}
        self.problems: list[Problem] = []
        self.notices: list[Problem] = []
        self.targets: list[tuple[str, KeyPath, str, str]] = []
        """For each `override` and `disable`: its file and path, the key of what it names, and any step's operator."""
        self._origins = self.document["origins"]
        self._known: dict[str, Target] = {}
        """Each entry by `id` and by `kind.id`, and each group by `groups.name`."""
        self._clashes = Clashes(self._known, self._origins)

    def apply(self, file: YamlFile, checked: bool) -> None:
        self._file, self._checked = file, checked
        self._merge(self.document["settings"], ("settings",))
        for name in file.part(dict, "phrases"):
            self._set(self.document["phrases"], "phrases", name, ("phrases", name))
        for key, name, sign in edits.in_order(file.part(dict, "groups")):
            if not sign and self._clashes.gives_way(f"groups.{name}", file):
                self.notices.append(self._clashes.step_aside(f"groups.{name}", file, ("groups", key)))
            self._set(self.document["groups"], "groups", name, ("groups", key), sign)
            self._known[f"groups.{name}"] = Target("groups", name, self.document["groups"])
        for position, name in enumerate(listed(file.at(["disable"]))):
            if target := self._target(("disable", position), str(name)):
                self._disable(target)
                self._record(target, ("disable", position))
        for position, changes in _identified(file, "override"):
            if target := self._target(("override", position, "id"), changes["id"]):
                self._override(target, ("override", position), changes)
        for key in file.part(dict):
            if key not in _LAYER_KEYS:
                self._add_entries(key)

    def _merge(self, target: dict[str, Any], path: KeyPath) -> None:
        changes = self._file.part(dict, *path)
        for key, name, sign in edits.in_order(changes):
            if not sign and isinstance(changes[key], dict) and isinstance(target.setdefault(key, {}), dict):
                self._merge(target[key], (*path, key))
            else:
                self._set(target, ".".join(map(str, path)), name, (*path, key), sign)

    def _set(self, holder: dict[str, Any], prefix: str, name: str, path: KeyPath, sign: str = "") -> None:
        """Replaces or edits one value with what the file has at `path`."""
        key, value = f"{prefix}.{name}", self._file.at(path)
        if not sign:
            holder[name] = value
            self._note(key, path, value)
            return
        if name == "tests" and sign == "-" and name in holder:
            holder[name] = list(edits.named(listed(holder[name])))
        self.problems += edits.problems(self._file, path, name, holder)
        old = listed(holder.get(name))
        if sign == "+":
            # A step that someone adds must see the units that the inherited ones have narrowed away.
            for position in [at for at, step in enumerate(old) if isinstance(step, dict) and "narrow" in step][-1:]:
                self._origins[f"{key}.{len(old)}"] = self._origins.get(f"{key}.{position}")
                old = [*old, {"narrow": {}}]
            for position, item in enumerate(listed(value)):
                if isinstance(item, dict):
                    self._note(f"{key}.{len(old) + position}", (*path, position))
            holder[name] = edits.edited(old, sign, value)
        else:
            self._remove(holder, prefix, name, value)
        self._note(key, path)

    def _remove(self, holder: dict[str, Any], prefix: str, name: str, handles: Any) -> None:
        old = listed(holder.get(name))
        places = {id(item): self._origins.pop(f"{prefix}.{name}.{at}", None) for at, item in enumerate(old)}
        holder[name] = edits.edited(old, "-", handles)
        for position, item in enumerate(holder[name]):
            if place := places[id(item)]:
                self._origins[f"{prefix}.{name}.{position}"] = place

    def _add_entries(self, kind: str) -> None:
        added = []
        for position, source in _identified(self._file, kind):
            entry, path = dict(source), (kind, position)
            if self._clashes.gives_way(key := f"{kind}.{entry['id']}", self._file):
                self.notices.append(self._clashes.step_aside(key, self._file, (*path, "id")))
            elif key in self._known:
                first = self._origins[key]
                fix = "choose another id, or change that entry under 'override'"
                self._complain((*path, "id"), f"the id is taken at {first[0]}:{first[1]}", fix)
                continue
            self._known[entry["id"]] = self._known[key] = Target(kind, entry["id"], entry)
            self._note(key, path, entry)
            added.append(entry)
        added.sort(key=_priority, reverse=True)
        self.document["entries"][kind] = added + self.document["entries"].get(kind, [])

    def _target(self, path: KeyPath, name: str) -> Target | None:
        if name in self._known:
            return self._known[name]
        owner, _, step = name.rpartition(".")
        steps = {
            f"{key}.{each}": target._replace(step=each)
            for key, target in self._known.items()
            for each in _step_ids(target)
            if each
        }
        if found := steps.get(name) or steps.get(f"{owner.removesuffix('.steps')}.{step}"):
            return found
        for old in [name, *(f"{kind}.{name}" for kind in self.document["entries"])]:
            if old in retired.names() and old.partition(".")[0] in self.document["entries"]:
                self.notices.append(retired.notice(self._file, path, old))
                return self._known.get(retired.names()[old] or "")
        if owner in self._known:
            siblings = [key for key in steps if key.rpartition(".")[0] in (owner, f"groups.{owner}")]
            self._complain(path, f"'{owner}' has no step called '{step}'", suggestion(name, siblings))
        else:
            self._complain(path, f"no inherited entry is called '{name}'", suggestion(name, [*self._known, *steps]))
        return None

    def _disable(self, target: Target) -> None:
        if target.step:
            self._remove(target.holder, target.prefix, target.field, target.step)
        elif target.kind == "groups":
            target.holder[target.name] = []
        else:
            entries = self.document["entries"]
            entries[target.kind] = [each for each in entries[target.kind] if each is not target.holder]

    def _override(self, target: Target, path: KeyPath, changes: Mapping[str, Any]) -> None:
        if target.step:
            self._tune(target, path, changes)
            return
        self._record(target, path)
        if not self._is_valid(path, changes, target.kind):
            return
        if changes.keys() & {"match", "keywords"}:
            target.holder.pop("anchored", None)  # it held for the inherited pair, and would make another find nothing
        for key, name, sign in edits.in_order(changes):
            if key == "id":
                continue
            if edits.has_edits(changes[key]):
                target.holder[key] = self._edited(target.holder.get(key), (*path, key))
                self._note(f"{target.prefix}.{key}", (*path, key))
            else:
                field = target.field if name == "steps" else name
                if sign == "+":
                    target.holder.setdefault(field, [])
                self._set(target.holder, target.prefix, field, (*path, key), sign)

    def _tune(self, target: Target, path: KeyPath, changes: Mapping[str, Any]) -> None:
        """The keys beside the id are options of the step's operator, or its `when`."""
        steps, position = list(target.holder[target.field]), _step_ids(target).index(target.step)
        step = steps[position]
        operator = operator_of(step)
        if operator in STEPS and operator in changes:
            fix = f"write the options of '{operator}' directly beside 'id'"
            self._complain((*path, operator), "an override does not repeat the step's operator", fix)
            return
        if operator not in (*STEPS, "use") or not self._is_valid(path, changes, operator, is_step=True):
            return
        self._record(target, path, operator)
        appended = {name: None for _, name, sign in edits.in_order(changes) if sign == "+"}
        options = step[operator] if isinstance(step[operator], dict) else {operator: step[operator]}
        options = self._edited(appended | options | {"when": step.get("when")}, path)
        when, _ = options.pop("when"), options.pop("id")
        steps[position] = {"id": target.step, operator: options.get("use", options)} | ({"when": when} if when else {})
        target.holder[target.field] = steps
        self._note(f"{target.prefix}.{target.field}.{position}", path)

    def _edited(self, inherited: Any, path: KeyPath) -> dict[str, Any]:
        """A copy with the changes at `path`. A mapping in it is replaced whole, unless it holds an edit."""
        result, changes = dict(inherited) if isinstance(inherited, dict) else {}, self._file.at(path)
        for key, name, sign in edits.in_order(changes):
            if sign:
                self.problems += edits.problems(self._file, (*path, key), name, result)
                result[name] = edits.edited(listed(result.get(name)), sign, changes[key])
            elif edits.has_edits(changes[key]):
                result[key] = self._edited(result.get(key), (*path, key))
            else:
                result[key] = changes[key]
        return result

    def _is_valid(self, path: KeyPath, changes: Mapping[str, Any], name: str, is_step: bool = False) -> bool:
        if not self._checked:
            return True
        from stillroom.policy import schema, validation

        found = list(validation.problems(self._file, changes, schema.of_override(name, is_step, changes), path))
        self.problems += found
        return not found

    def _record(self, target: Target, path: KeyPath, operator: str = "") -> None:
        self.targets.append((self._file.name, path, f"{target.kind}.{target.name}", operator))

    def _complain(self, path: KeyPath, message: str, fix: str) -> None:
        self.problems.append(self._file.problem(path, message, fix))

    def _note(self, key: str, path: KeyPath, value: Any = None) -> None:
        """Records the origin of a value, of an entry's fields, and of the steps and tests in its lists."""
        self._origins[key] = self._file.place(path, key=True)
        if isinstance(value, dict):
            for name, inner in value.items():
                self._note(f"{key}.{name}", (*path, name), inner if isinstance(inner, list) else None)
        elif isinstance(value, list):
            for position, item in enumerate(value):
                if isinstance(item, dict):
                    self._note(f"{key}.{position}", (*path, position))


def _step_ids(target: Target) -> list[str | None]:
    return [step.get("id") if isinstance(step, dict) else None for step in listed(target.holder.get(target.field))]


def _identified(file: YamlFile, key: str) -> Iterator[tuple[int, dict[str, Any]]]:
    for position, item in enumerate(file.part(list, key)):
        if isinstance(item, dict) and isinstance(item.get("id"), str):
            yield position, item


def _priority(entry: Mapping[str, Any]) -> int:
    return priority if isinstance(priority := entry.get("priority"), int) else 0
