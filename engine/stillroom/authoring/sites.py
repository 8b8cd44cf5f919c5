"""Finds every regex, condition and so on in a policy by following its schema, so a new section needs no code here."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from stillroom.authoring.subjects import Subject
from stillroom.policy.problems import Problem
from stillroom.policy.schema import entry_lists, policy_schema
from stillroom.policy.yamlfile import KeyPath, YamlFile
from stillroom.spec import Schema


class Site(NamedTuple):
    file: YamlFile
    path: KeyPath
    value: Any
    role: str
    """A format such as `python-regex`, or a definition such as `condition`."""
    section: str
    """The top-level key; for an override, that of the entry which it changes."""

    def problem(self, check: str, message: str, fix: str, *inner: str | int) -> Problem:
        return self.file.problem([*self.path, *inner], message, fix)._replace(check=check)


def walk(value: Any, schema: Schema, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Any, str]]:
    """The path, value and role of each part of valid data that has a role."""
    if name := schema.get("$ref", "").rpartition("/")[2]:
        yield path, value, name
        schema = policy_schema()["$defs"][name]
    if isinstance(value, dict):
        for key, inner in value.items():
            fitting = schema.get("properties", {}).get(key) or schema.get("additionalProperties")
            yield from walk(inner, fitting if isinstance(fitting, dict) else {}, (*path, key))
    elif isinstance(value, list):
        for position, inner in enumerate(value):
            yield from walk(inner, schema.get("items", {}), (*path, position))
    elif isinstance(value, str) and "format" in schema:
        yield path, value, schema["format"]


def sites(subject: Subject) -> Iterator[Site]:
    kinds = {entry["id"]: kind for kind, entries in subject.policy.document["entries"].items() for entry in entries}
    for file in subject.files:
        for path, value, role in walk(file.data, policy_schema()):
            yield Site(file, path, value, role, str(path[0]))
        for position, changes in enumerate(file.data.get("override", [])):
            if kind := kinds.get(changes["id"]):
                for path, value, role in walk(changes, entry_lists()[kind]["items"], ("override", position)):
                    yield Site(file, path, value, role, kind)
