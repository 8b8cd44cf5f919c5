"""The policy language, specified by the tables in tests/conformance."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillroom.authoring.calls import call_of
from stillroom.calls.call import Call
from stillroom.evaluator.conditions import MATCHERS, Condition
from stillroom.evaluator.facts import Facts
from stillroom.evaluator.packer import pack
from stillroom.evaluator.program import Program
from stillroom.evaluator.steps import STEPS
from stillroom.evaluator.units import Units
from stillroom.policy import yamlfile
from stillroom.systems.results.facts import ToolResult

TESTS = Path(__file__).parents[1]
TABLES = {name: yamlfile.read(TESTS / "conformance" / f"{name}.yaml").data for name in ("steps", "conditions")}


def cases_of(table):
    return [
        pytest.param(name, case, id=f"{name}-{number}")
        for name, cases in TABLES[table].items()
        for number, case in enumerate(cases, 1)
    ]


def after(case, policy):
    size = len(case["units"])
    parents = {child: parent for child, parent in enumerate(case.get("parents", [])) if parent is not None}
    units = Units(case["units"], case.get("labels", {}), parents, scores=list(case.get("start", [1] * size)))
    facts = Facts("", policy.settings, policy.deadline())
    facts.intent = case.get("intent", "")
    Program("case", case["steps"], case.get("groups", {})).run(units, facts)
    return units


def test_every_operator_has_a_table():
    assert (TABLES["steps"].keys(), TABLES["conditions"].keys()) == (STEPS.keys(), MATCHERS.keys())


@pytest.mark.parametrize(("name", "case"), cases_of("steps"))
def test_a_step(default_policy, name, case):
    units, every = after(case, default_policy), range(len(case["units"]))
    start, nothing = case.get("start", [1 for _ in every]), [None for _ in every]
    assert name in json.dumps([case["steps"], case.get("groups")])
    if "raised" in case:
        assert [index for index in every if units.scores[index] > start[index]] == case["raised"]
    else:
        assert units.scores == pytest.approx(case.get("scores", start))
    assert (sorted(units.pinned), sorted(units.dropped)) == (case.get("pinned", []), case.get("dropped", []))
    assert list(map(units.parents.get, every)) == case.get("nested", case.get("parents", nothing))
    assert [units.repeats.get(index, [None])[-1] for index in every] == case.get("noted", nothing)
    assert list(map(units.companions.get, every)) == case.get("companions", nothing)
    assert {name: sorted(each) for name, each in units.tallies.items()} == case.get("tallies", {})
    assert units.summary_prompt == case.get("prompt", "")


@pytest.mark.parametrize(("name", "case"), cases_of("conditions"))
def test_a_condition(default_policy, name, case):
    def holds(result):
        call = call_of(result)
        call = Call(call["tool"] or "", call["args"], call["exit_code"], call["intent"] or "")
        facts = ToolResult(result.get("text", ""), call, default_policy)
        vars(facts).update({key: result[key] for key in result.keys() & {"kind", "category", "repeated", "measures"}})
        return Condition({name: case["value"]})(facts)

    assert list(filter(holds, case.get("holds", []) + case.get("fails", []))) == case.get("holds", [])


LETTER = st.sampled_from("abcd")
SELECTOR = st.fixed_dictionaries({"match": LETTER}, optional={"unless": LETTER, "after": st.integers(0, 2)})


@given(
    st.lists(st.tuples(LETTER, st.none() | st.integers(0, 9)), min_size=1, max_size=10),
    st.lists(st.dictionaries(st.sampled_from(["pin", "drop", "nest"]), SELECTOR, min_size=1, max_size=1), max_size=4),
)
def test_what_is_dropped_is_never_kept(default_policy, tree, steps):
    parents = [parent if parent is not None and parent < child else None for child, (_, parent) in enumerate(tree)]
    units = after({"units": [text for text, _ in tree], "parents": parents, "steps": steps}, default_policy)
    kept = pack(units, str, 1000, len, default_policy.settings["packer"], gap=5).kept
    assert units.dropped.isdisjoint(kept)


@pytest.mark.parametrize("indent", [None, 2])
def test_a_dropped_json_field_is_gone_with_all_that_it_holds(engine_with, indent):
    engine = engine_with("""
        rules:
          - {id: mine, when: {tool: api}, split: json, steps: [{drop: {match: '^"(debug|meta|secret)":'}}]}
    """)
    value = {
        "id": 1,
        "meta": {"trace": "t1", "host": "h" * 120},
        "small": {"a": 1, "secret": "zz"},
        "debug": "spam " * 6000,
    }
    view = engine.distill(json.dumps(value, indent=indent), "api")
    assert json.loads(view.text)["id"] == 1
    assert [word for word in ("t1", "hhh", "spam", "zz") if word in view.text] == []
