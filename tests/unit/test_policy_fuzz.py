import json
import re
from dataclasses import replace
from textwrap import dedent, indent

import pytest
import regex
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from authoring_support import policy, subject_of
from stillroom.policy import loader
from stillroom.testing import Attack, Bench, Broken, Case, attack_on, cases, checks, fuzz, matching

RULE = """
extends: []
rules:
  - id: acme
    when: {command: acme}
    steps: %s
    properties: [%s]
    tests:
"""
LOG = "".join(f"step {number} went by\n" for number in range(200))


@pytest.mark.parametrize(
    "source",
    [r"(a|aa)+$", r"(a+)+$", r"(a|b|ab)*c", r"ok|^ERROR: (?=(?:x|xx)+y)", r'"([^"]|[a-z])*"x', r"(?<n>\p{L}|[a-z])+$"],
)
def test_catastrophic_regexes_are_found(source):
    assert attack_on(source, seconds=0.05)


@pytest.mark.parametrize(
    "source", [r"(?:a|aa)++$", r"\w+:", r".*error.*", r"^(?:\w+\.)+\w+\(", r"(?(DEFINE)(?<a>x))(?&a)"]
)
def test_linear_and_quadratic_regexes_pass(source):
    assert attack_on(source) is None


def test_regexes_are_hunted_in_every_position(monkeypatch):
    monkeypatch.setattr(fuzz, "attack_on", lambda _: Attack("", "a", "!", 40))
    subject = subject_of("""version: 1
extends: []
settings: {distill: {preserve: [one]}}
groups: {mine: [{pin: {until: two}}]}
override: [{id: text, when: {not: {lines: {match: three}}}}]
redactions: [{id: badge, match: four}]
""")
    failures = fuzz.Fuzzer([subject], "*", 0, 1, 600).run().failures
    assert [failure.place.line for failure in failures if failure.check == "backtracking"] == [3, 4, 6, 5]


def test_the_command_reports_a_catastrophic_regex(write_policy):
    path = write_policy("extends: []\nrules: [{id: a, when: {command: acme}, steps: [{pin: {match: '(a|aa)+$'}}]}]")
    result = policy("fuzz", path, "--examples", 1)
    assert result.exit_code == 1
    assert f"{path}:3: FAIL a: backtracking" in result.stdout and "'a' * 40 + '!'" in result.stdout


@pytest.mark.parametrize(
    ("steps", "claim"),
    [
        ("[{drop: {match: '^AUDIT [0-9]+'}}]", "survives: '^AUDIT [0-9]'"),
        ("[{pin: {match: '^AUDIT '}}, {drop: {match: debug}}]", "survives: '^AUDIT '"),
        ("[{drop: {match: '^tick'}}, {pin: {match: FAIL, after: 1}}]", "never_shown: '^tick'"),
    ],
)
def test_a_broken_property_is_shrunk_to_a_test_that_fails(write_policy, steps, claim):
    text = RULE % (steps, claim)
    result = policy("fuzz", write_policy(text + "      []"), "--only", "acme")
    assert result.exit_code == 1
    pasted = re.search(r"as a test:\n(.*?\n)\n", result.stdout, re.DOTALL)[1]
    assert len(pasted) < 800
    (test,) = json.loads(policy("test", write_policy(text + indent(dedent(pasted), " " * 6)), "--json").stdout)["tests"]
    assert [fault.split(":")[0] for fault in test["faults"]] == ["keeps" if "survives" in claim else "drops"]


def test_a_property_that_was_never_tried_is_a_failure(write_policy):
    text = (RULE % ("[]", "survives: a") + "      []").replace("command: acme", "json: nowhere")
    assert "never tried" in policy("fuzz", write_policy(text), "--only", "acme", "--examples", 1).stdout


def test_a_run_is_seeded_and_ends_at_its_time_limit(write_policy, monkeypatch):
    path, seen = write_policy("extends: []\nrules: [{id: a, steps: [{pin: {match: 'x[0-9]+'}}]}]"), []
    monkeypatch.setattr(fuzz, "CHECKS", [lambda run: seen[-1].append(run.case)])
    for seed in (1, 1, 2):
        seen.append([])
        assert policy("fuzz", path, "--seed", seed, "--examples", 10).exit_code == 0
    assert seen[0] == seen[1] != seen[2]
    assert not json.loads(policy("fuzz", path, "--time-limit", 0, "--json").stdout)["finished"]


@given(data=st.data())
def test_samples_match_their_regex(data):
    for source in (r"^\p{Lu}\w+: (?<n>\d{2,4})(?i) [^\s,]+$", r"(a|bc)-\1[[:digit:]]", r"(?x) a \s b  # note"):
        assert regex.search(source, data.draw(matching(source)))


@pytest.fixture(scope="module")
def bench():
    with Bench(loader.from_text("version: 1\nextends: []")) as bench:
        yield bench


@pytest.mark.parametrize("over", [0, 1])
def test_cases_lie_on_both_sides_of_the_threshold(bench, over):
    def is_at_the_edge(case):
        return bench.engine.policy.tokenizer.count(case.input) == (case.budget or 1200) + over

    no_shrinking = settings(max_examples=2000, phases=[Phase.generate])
    assert find(cases(bench.engine.policy, "text"), is_at_the_edge, settings=no_shrinking)


@pytest.mark.parametrize(
    ("check", "spoil"),
    [
        (checks.within_budget, lambda text: text + LOG),
        (checks.deterministic, lambda text: text + " "),
        (checks.recallable, lambda text: re.sub(r"r\d{15}", "it", text)),
        (checks.gaps_marked, lambda text: re.sub(r"\[lines .*\n", "", text)),
        (checks.gaps_marked, lambda text: text.replace("step 0 went", "step 0  went")),
        (checks.shape_kept, lambda text: "step 0 went by"),
        (checks.failure_visible, lambda text: text.replace("exit code 2; ", "")),
    ],
)
def test_each_check_notices_a_spoilt_view(bench, check, spoil):
    run = bench.check(Case(LOG, exit_code=2, budget=150))
    with pytest.raises(Broken):
        check(replace(run, view=replace(run.view, text=spoil(run.view.text))))


def test_a_leaked_secret_is_noticed(bench):
    secret = "ghp_" + "aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1dE3fG5"
    run = bench.check(Case(f"token {secret}\n{LOG}", budget=150))
    with pytest.raises(Broken, match="got through"):
        checks.no_secrets(replace(run, view=replace(run.view, text=secret)))
