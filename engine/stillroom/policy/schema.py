"""The JSON Schema of a policy file, put together from the declarations of operators, formats and sections."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from stillroom import formats, spec
from stillroom.evaluator.conditions import MATCHERS
from stillroom.evaluator.steps import STEPS

VERSION = 1


def _declared(part: str) -> dict[str, spec.Schema]:
    sections = spec.modules_of("stillroom.policy.sections")
    return {name: schema for section in sections for name, schema in getattr(section, part, {}).items()}


def _described(operators: Iterable[spec.Operator[Any]]) -> dict[str, spec.Schema]:
    return {operator.name: operator.schema for operator in operators}


@cache
def entry_lists() -> dict[str, spec.Schema]:
    return _declared("ENTRIES")


@cache
def policy_schema() -> spec.Schema:
    step = spec.record(
        "One operator, optionally with a `when`.",
        when=spec.condition("Run this step only if the condition holds."),
        use=spec.text("Run the steps of this group."),
        **_described(STEPS[name] for name in sorted(STEPS)),
    )
    splitters = _described(formats.every())
    split = spec.record("How to split the content: a format's name, or the name with options under it.", **splitters)
    split |= {"type": ["string", "object"], "if": {"type": "string"}, "then": {"enum": list(splitters)}}
    policy = spec.record(
        "A Stillroom policy: what an agent's model gets to see.",
        required=["version"],
        version=spec.integer("The version of the policy format.") | {"enum": [VERSION]},
        extends=spec.some(spec.text("Built-in names, or paths relative to this file. The default is `[default]`.")),
        disable=spec.some(spec.text("The ids of inherited entries to switch off.")),
        override=spec.array(
            "Changes to inherited entries. Each names an id; its other keys replace that entry's.",
            {"type": "object", "required": ["id"], "properties": {"id": spec.text("The entry to change.")}},
        ),
        settings=spec.record("Mappings merge with inherited ones; other values replace them.", **_declared("SETTINGS")),
        phrases=spec.mapping("The wording that the model reads.", spec.text("Text with `{field}` placeholders.")),
        groups=spec.mapping("Named lists of steps, for `use`.", spec.steps("The group's steps.")),
        **entry_lists(),
    )
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Stillroom policy",
        **policy,
        "$defs": {
            "condition": spec.record("Every key must hold; a list means any of.", **_described(MATCHERS.values())),
            "step": step | {"format": "step"},
            "split": split | {"minProperties": 1, "maxProperties": 1},
        },
    }
