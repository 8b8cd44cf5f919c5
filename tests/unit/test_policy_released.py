"""A policy that was written for 0.2.0 keeps loading. Whatever moves or goes is listed in a section's `RETIRED`."""

import json
from pathlib import Path

import pytest

from authoring_support import policy
from stillroom import Engine, formats
from stillroom.policy import clashes, loader, retired
from stillroom.policy.schema import policy_schema

RELEASED = json.loads((Path(__file__).parents[1] / "fixtures" / "policy-0.2.0.json").read_bytes())
IDS = [name for kind, ids in RELEASED["entries"].items() for each in ids for name in (each, f"{kind}.{each}")]
USES = [{"use": name} for name in RELEASED["groups"]]


@pytest.mark.parametrize(
    "said",
    [
        {"settings": RELEASED["settings"]},
        {"phrases": RELEASED["phrases"]},
        {"groups": {name: [] for name in RELEASED["groups"]}},
        {"rules": [{"id": "mine", "steps": USES}]},
        {"extends": ["default", "pii"], "override": [{"id": name, "description": "Mine."} for name in IDS]},
        {"extends": ["default", "pii"], "disable": IDS},
        {"extends": RELEASED["files"]},
        {"groups": {"mine": [{"use": name} for name in ("log", "host-notes", "passed-tests", "compiler-messages")]}},
    ],
    ids=["settings", "phrases", "groups", "use", "override", "disable", "extends", "nesting"],
)
def test_every_released_name_loads(said):
    assert loader.from_text(json.dumps({"version": 1, **said}, ensure_ascii=False)).settings


def test_released_settings_load_from_python_and_are_left_as_they_were():
    given = json.loads(json.dumps(RELEASED["settings"]))
    assert Engine.load(settings=given).distill("word\n" * 9000, "exec").ref
    assert given == RELEASED["settings"]


def test_every_released_operator_option_and_label_is_known():
    for name, words in RELEASED["words"].items():
        known = policy_schema()["$defs"][name]["properties"]
        for word, options in words.items():
            assert set(options) <= set(known[word].get("properties", ())), word
    given = {each.name: each.labels for each in formats.every()}
    for name, labels in RELEASED["labels"].items():
        assert [each for each in labels if each not in given[name] and f"labels.{each}" not in retired.names()] == []


@pytest.mark.parametrize("change", [r"match: '://\w+:(?P<secret>\w+)@'", "keywords: ['postgres://']"])
def test_an_overridden_redaction_is_not_anchored_as_the_built_in_one_is(write_policy, change):
    engine = Engine.load(write_policy(f"override: [{{id: url-password, {change}}}]"))
    assert "tr0ub4dor" not in engine.redact("postgres://app:" + "tr0ub4dor@db/shop")


@pytest.fixture
def moved(monkeypatch):
    names = {
        "old.level": "distill.aggressiveness",
        "old.readers": "tools.families.read+",
        "old.reader": "tools.families.read+",
        "old": None,
        "older": "packer",
        "rules.prose": "rules.text",
        "rules.gone": None,
        "groups.logs": "groups.log",
        "groups.gone": None,
        "phrases.top": "phrases.header",
        "phrases.notice.gone": None,
        "extends.content/old": "extends.content/logs",
    }
    monkeypatch.setattr(retired, "names", lambda: names)


def test_what_moved_is_carried_over_and_what_went_is_a_notice(moved, write_policy, default_policy):
    path = write_policy("""
        extends: [default, content/old]
        settings:
          old: {level: aggressive, readers: [one], reader: two, other: 1}
          older: {cost_power: 1}
        phrases: {top: 'Mine {notice}', notice: '{gone}'}
        disable: gone
        override: [{id: prose, description: Mine.}]
        rules: [{id: mine, when: {tool: mine}, steps: [{use: logs}, {use: gone}]}]
    """)
    loaded, was = loader.load(path), default_policy.settings
    assert loaded.settings["distill"]["aggressiveness"] == "aggressive"
    assert loaded.settings["tools"]["families"]["read"] == [*was["tools"]["families"]["read"], "one", "two"]
    assert loaded.settings["packer"] == was["packer"] | {"cost_power": 1}
    assert loaded.origin("settings.distill.aggressiveness").line == 4
    assert loaded.phrases == default_policy.phrases | {"header": "Mine {notice}"}
    assert {rule.id: rule for rule in loaded.entries("rules")}["text"]["description"] == "Mine."
    assert loaded.entries("rules")[0]["steps"][0] == {"use": "log"}
    checked = policy("validate", path)
    assert checked.exit_code == 0
    assert "no problems, 12 notices" in checked.output
    assert "'old' no longer exists, and is ignored" in checked.output
    assert policy("validate", path, "--format", "github").output.startswith("::warning ")


def test_only_released_groups_are_replaced_by_name():
    assert {name for name in clashes.reserved_ids() if name.startswith("groups.")} == {
        f"groups.{name}" for name in RELEASED["groups"]
    }


def test_a_group_with_the_name_of_a_later_built_in_leaves_that_one_alone(default_policy):
    later = default_policy.document["groups"].keys() - set(RELEASED["groups"])
    mine = {"id": "mine", "when": {"tool": "mine"}, "steps": [{"use": name} for name in later]}
    groups = {name: [{"drop": {"match": name}}] for name in later}
    loaded = loader.from_text(json.dumps({"version": 1, "groups": groups, "rules": [mine]}))

    def steps(entry):
        return [(step.operator, step.options) for step in entry.program.steps]

    own, *inherited = loaded.entries("rules")
    assert steps(own) == [("drop", {"match": name}) for name in later]
    assert list(map(steps, inherited)) == list(map(steps, default_policy.entries("rules")))
    assert steps(loaded.entries("tool_rankings")[0]) == steps(default_policy.entries("tool_rankings")[0])
    assert len(loaded.notices) == len(later) > 0
    assert all(loaded.origin(step.key) for entry in inherited for step in entry.program.steps)


def test_a_classifier_with_the_id_of_a_later_built_in_does_not_get_its_rule(write_policy):
    engine = Engine.load(write_policy("classifiers: [{id: notebook, when: {tool: mine}}]"))
    cells = [{"cell_type": "code", "source": [f"x = {number}"], "outputs": []} for number in range(3000)]
    text = json.dumps({"cells": cells, "metadata": {}, "nbformat": 4})
    assert [engine.distill(text, tool, session=tool).rule for tool in ("mine", "exec")] == ["json", "notebook"]
