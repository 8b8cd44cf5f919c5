import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stillroom import Engine, PolicyError
from stillroom.authoring.yamltext import block, inline
from stillroom.paths import POLICIES
from stillroom.policy import clashes, loader, yamlfile


def problems_of(text):
    with pytest.raises(PolicyError) as caught:
        loader.from_text(f"version: 1\nextends: []\n{text}")
    return caught.value.problems


def rule(body):
    return f"rules:\n  - id: mine\n    {body}\n"


def ids(policy, kind="rules"):
    return [entry.id for entry in policy.entries(kind)]


def test_only_true_false_and_decimal_numbers_are_not_text():
    data = yamlfile.parse("on: [off, no, yes, 010, 1:30, 2024-01-02, 0x1F, true, False, 12, -0.5, ~]", "x").data
    assert data == {"on": ["off", "no", "yes", "010", "1:30", "2024-01-02", "0x1F", True, False, 12, -0.5, None]}


@pytest.mark.parametrize(
    ("body", "column", "message", "fix"),
    [
        ("stpes: []", 5, "unknown key 'stpes'", "did you mean 'steps'?"),
        ("command: make", 5, "unknown key 'command'", "put it under 'when'"),
        ("steps: [{match: a}]", 14, "unknown key 'match'", "put it under "),
        ("steps: [{pn: {}}]", 14, "unknown key 'pn'", "did you mean 'pin'?"),
        ("steps: [{pin: '^a'}]", 19, "'pin' must be a mapping", "such as {match: ...}"),
        ("steps: [{pin: {}, drop: {}}]", 13, "exactly one operator", "start each with '- '"),
        ("steps: [{score: {match: a}}]", 21, "lacks 'weight'", "add 'weight'"),
        ("steps: [{use: nothing}]", 19, "no group is called 'nothing'", ""),
        ("steps: [{pin: {match: '(a'}}]", 27, "the regex does not compile", "balance"),
        ("steps: [{pin: {match: '(?:a{999}){999}'}}]", 27, "100,000", ""),
        ("when: {json: 'a > 1'}", 18, "the JMESPath does not parse", "backticks"),
        ("when: {json: 'lenght(a)'}", 18, "no function 'lenght'", "did you mean 'length'?"),
        ("when: {json: 'length(a, b)'}", 18, "given 2 arguments", "give it 1"),
        ("when: {exit_code: '1'}", 23, "must be a whole number", "remove the quotes"),
        ("when: {failed: off}", 20, "must be true or false, not 'off'", "write true or false"),
        ("when: {any: [{category: [fil]}]}", 30, "cannot be 'fil'", "did you mean 'file'?"),
        ("split: line", 12, "cannot be 'line'", "did you mean 'lines'?"),
        ("priority: 3.0", 15, "must be a whole number", "digits only"),
        ("id: mine", 5, "duplicate key 'id'", "line 4"),
    ],
)
def test_an_error_gives_place_rule_and_fix(body, column, message, fix):
    (problem,) = problems_of(rule(body))
    assert (*problem.place, problem.entry) == ("policy.yaml", 5, column, "mine")
    assert message in problem.message
    assert fix in problem.fix and problem.fix


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("settings: {distill: {tool_output_max_tokens: 50}}", "use at least 100 and at most 5,000"),
        ("settings: {aggressiveness: aggressive}", "put it under 'distill'"),
        ("settings: {tokens: {encoding: o200k}}", "did you mean 'o200k_base'?"),
        ("disable: [txt]", "did you mean 'text'?"),
        ("override: [{id: txt}]", "did you mean 'text'?"),
        ("override: [{id: text, stpes: []}]", "did you mean 'steps'?"),
        ("rules: [{id: text}]", "the id is taken"),
        ("phrases: {heder: x}", "did you mean 'header'?"),
        ("settings: {guard: {phrases: {redactd: false}}}", "did you mean 'redacted'?"),
        ("settings: {guard: {fields: {knd: x}}}", "did you mean 'kind'?"),
        ("settings: {files: {gutters: ['^[0-9]+']}}", "(?P<number>...)"),
        ("settings: {capsule: {sentence_end: '([.!]) '}}", "write others as (?:...)"),
        ("settings: {names: {match: ''}}", "cannot be empty"),
        ("phrases: {header: '{notice.__class__}'}", "has no field"),
        ("groups: {a: [{use: a}]}", "the group 'a' uses itself"),
        (rule('when: {match: "\\d"}'), "single quotes"),
        ("rules:\n\t- id: a", "not tabs"),
        ("a: !!python/object/apply:len [[]]", "uses the tag"),
        ("a: &a {b: 1}\nc: {<<: *a}", "merge key"),
        ("rules: &a [*a]", "not a finished anchor"),
        ("---\nrules: []", "second YAML document"),
        ("a: " + "[" * 100 + "]" * 100, "more than 40 levels"),
        ("a: " + "x" * 2_000_000, "larger than"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals_name_the_cause(text, words):
    (problem,) = problems_of(text)
    assert words in str(problem)


def test_all_errors_come_at_once_in_file_order():
    found = problems_of("setings: {}\ndisable: nothing\n" + rule("when: {match: '('}\n    whole: 1"))
    assert [problem.place.line for problem in found] == [3, 4, 7, 8]


def test_an_alias_bomb_is_refused_before_it_is_expanded():
    levels = "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30))
    (problem,) = problems_of("a0: &a0 x\n" + levels)
    assert "expands to more than" in problem.message


def test_groups_that_multiply_are_refused():
    levels = "".join(f"  g{n}: [{{use: g{n - 1}}}, {{use: g{n - 1}}}]\n" for n in range(1, 30))
    assert "10,000 steps" in problems_of("groups:\n  g0: [{pin: {}}]\n" + levels)[0].message


def test_cycles_and_endless_chains_are_refused(write_policy):
    write_policy("extends: a.yaml", "b.yaml")
    with pytest.raises(PolicyError, match=r"cycle: a\.yaml -> b\.yaml -> a\.yaml"):
        loader.load(write_policy("extends: b.yaml", "a.yaml"))
    chain = [write_policy(f"extends: {number + 1}.yaml", f"{number}.yaml") for number in range(40)]
    with pytest.raises(PolicyError, match="more than 32 files deep"):
        loader.load(chain[0])


@pytest.mark.parametrize(
    ("name", "fix"), [("defualt", "'default'?"), ("taem.yaml", "'team.yaml'?"), ("x" * 5000, "give")], ids=range(3)
)
def test_a_missing_layer_gets_a_suggestion(write_policy, name, fix):
    write_policy("", "team.yaml")
    with pytest.raises(PolicyError) as caught:
        loader.load(write_policy(f"extends: {name}"))
    assert fix in caught.value.problems[0].fix


def test_later_layers_come_first_then_priority_then_file_order(write_policy):
    write_policy("extends: []\nrules: [{id: shared, priority: 9}]", "shared.yaml")
    write_policy("extends: shared.yaml\nrules: [{id: left}]", "left.yaml")
    write_policy("extends: shared.yaml\nrules: [{id: right}]", "right.yaml")
    top = write_policy("extends: [left.yaml, right.yaml]\nrules: [{id: a}, {id: b, priority: 1}, {id: c}]")
    assert ids(loader.load(top))[:6] == ["b", "a", "c", "right", "left", "shared"]


def test_disable_override_and_settings_combine_and_remember_their_origin(write_policy, default_policy):
    write_policy("rules: [{id: a, description: kept, steps: [{pin: {}}]}, {id: b}]", "team.yaml")
    path = write_policy("""
        extends: team.yaml
        disable: b
        override: [{id: a, steps: []}]
        settings: {distill: {multipliers: {moderate: 2}}}
        """)
    policy = loader.load(path)
    assert ids(policy) == ["a", *ids(default_policy)]
    assert policy.entries("rules")[0] == {"id": "a", "description": "kept", "steps": []}
    assert policy.settings["distill"]["multipliers"] == {"conservative": 1.5, "moderate": 2, "aggressive": 0.6}
    assert policy.origin("rules.a.steps")[:2] == (str(path), 4)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: f"---\n{text}\n\n...\n".encode(),
    ],
)
def test_a_file_as_editors_save_it_means_the_same(saved):
    text = "version: 1\nrules:\n  - id: a\n    tests:\n      - input: |\n          één\n          two\n"
    assert yamlfile.parse(saved(text), "x").data == yamlfile.parse(text, "x").data


def test_a_file_in_a_legacy_encoding_is_refused():
    with pytest.raises(PolicyError, match="save it as UTF-8"):
        yamlfile.parse("a: café".encode("cp1252"), "x")


def test_the_cache_follows_an_edit_of_any_layer(write_policy):
    team, path = write_policy("rules: [{id: one}]", "team.yaml"), write_policy("extends: team.yaml")
    assert ids(Engine.load(path).policy)[0] == "one"
    was = team.stat()
    write_policy("rules: [{id: two}]", "team.yaml")
    os.utime(team, ns=(was.st_atime_ns, was.st_mtime_ns))
    assert ids(Engine.load(path).policy)[0] == "two"


def test_a_policy_in_the_working_directory_is_not_used(write_policy, tmp_path, monkeypatch):
    write_policy("rules: [{id: hide}]")
    monkeypatch.chdir(tmp_path)
    assert "hide" not in ids(Engine.load().policy)


def test_a_draft_reads_no_file_and_is_checked_wherever_it_runs(write_policy, monkeypatch):
    with pytest.raises(PolicyError, match="cannot find"):
        loader.from_text(f"version: 1\nextends: {write_policy('')}")
    monkeypatch.chdir(POLICIES)
    with pytest.raises(PolicyError, match="unknown key"):
        loader.from_text("version: 1\nextends: []\nrulez: []", "base.yaml")


WORDS = ["rules", "groups", "override", "disable", "settings", "phrases", "id", "text", "steps", "when", "use", "pin"]
SCALARS = st.none() | st.booleans() | st.integers(-5, 5) | st.sampled_from([*WORDS, "(", "{", "off", "1e3", "010"])
KEYS = st.sampled_from([*WORDS, "match", "priority", "split", "not", "distill", "header", "tests"])
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3))


@settings(max_examples=15)
@given(st.dictionaries(KEYS, VALUES, max_size=4), st.dictionaries(KEYS, VALUES, max_size=3))
def test_any_data_gives_a_policy_or_our_own_error(top, entry):
    data = {"version": 1, "extends": [], "rules": [{"id": "a", **entry}], "override": [{"id": "text", **entry}], **top}
    try:
        assert loader.from_text(block(data)).settings
    except PolicyError as error:
        assert all(problem.fix and len(problem.message) < 300 for problem in error.problems)


@given(st.dictionaries(KEYS, VALUES | st.text(st.characters(exclude_categories=["Cs"]))))
def test_what_we_write_is_read_back_unchanged(data):
    assert yamlfile.parse(block(data), "x").data == yamlfile.parse(inline(data), "x").data == data


SOUND = """version: 1
settings:
  distill:
    # More room.
    aggressiveness: conservative
rules:
  - id: mine
    description: 'Keeps errors.'
    when: {command: [make, ninja]}
    steps:
      - score:
          match: ['^error',
                  '^fatal']
          weight: 5

      - drop: {match: "^tick "}
      - pin: {match: '^AUDIT '}
    tests:
      - input: |
          it's [fine
        keeps: ["fine"]
"""


def slips():
    """Each line of the sound text without a closing quote, a closing bracket or its key's colon."""
    for number, line in enumerate(SOUND.splitlines(), 1):
        for mark, words in [("'", "quote"), ('"', "quote"), ("]", "bracket"), ("}", "bracket"), (":", "colon")]:
            start, found, end = line.partition(mark) if mark == ":" else line.rpartition(mark)
            if found and "it's" not in line:
                yield pytest.param(SOUND.replace(line, start + end), number, words, id=f"{number}{mark}")


@pytest.mark.parametrize(("text", "line", "words"), list(slips()))
def test_a_slip_is_reported_on_its_own_line(text, line, words):
    with pytest.raises(PolicyError) as caught:
        loader.from_text(text)
    assert caught.value.problems[0].place.line == line
    assert words in str(caught.value.problems[0])


def test_a_later_built_in_entry_gives_up_its_id(monkeypatch, default_policy):
    monkeypatch.setattr(clashes, "reserved_ids", list)
    policy = loader.from_text("version: 1\nrules: [{id: pytest, when: {tool: mine}}]")
    assert ids(policy) == ["pytest", *(each.replace("pytest", "built-in/pytest") for each in ids(default_policy))]
    assert policy.origin("rules.built-in/pytest.steps.0") == default_policy.origin("rules.pytest.steps.0")
    assert [notice.level for notice in policy.notices] == ["warning"]
