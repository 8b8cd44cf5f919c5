import gc
import json
import re

import pytest

from stillroom.formats.json.runs import runs_in
from stillroom.systems.results.facts import ToolResult

LIMITS = """
    extends: [default]
    settings:
      data: {max_values: 100, max_lines: 2000, max_parsed_chars: 50000, skim: {end_chars: 500, places: 5}}
"""


@pytest.fixture
def limited(engine_with):
    return engine_with(LIMITS)


def numbered(view):
    """Each shown line with the number that the markers give it, then the number after the last."""
    number = 1
    for row in view.split("\n")[2:]:
        if gap := re.fullmatch(r"\[lines? ([0-9]+)-?([0-9]*) omitted\]", row):
            assert int(gap[1]) == number
            number = int(gap[2] or gap[1]) + 1
        elif not row.startswith("["):
            yield number, row
            number += 1
    yield number, None


@pytest.mark.parametrize("policy", ["", "    rules: [{id: all, steps: [{pin: {}}]}]"])
def test_too_many_lines_are_skimmed_and_keep_their_numbers(engine_with, policy):
    lines = [f"step {number}" for number in range(1, 9001)]
    lines[4321] = "fatal: the disk is full"
    result = engine_with(LIMITS + policy).distill("\n".join(lines) + "\n", exit_code=1, budget=3000)
    assert "too many lines to examine" in result.text
    *shown, (end, _) = numbered(result.text)
    assert all(lines[number - 1] == row for number, row in shown)
    assert {4322, 9000} <= dict(shown).keys()
    assert end == 9001


@pytest.mark.parametrize(
    ("command", "row"),
    [
        ("cat a.csv", "north,{},a fairly long remark about this row\n"),
        ("cat a.py", "def step_{}(items): return sorted(set(items))\n"),
        ("grep -rn step .", "src/a.py:{}:def step(items): return items\n"),
        ("curl example.org", "<html><p>Paragraph {} of a page on one line.</p>"),
    ],
)
def test_a_text_too_large_to_parse_is_shown_as_lines(limited, command, row):
    result = limited.distill("".join(map(row.format, range(1900))), "exec", {"command": command}, budget=400)
    assert (result.rule, result.error) == ("text", None)
    assert "too large to parse" in result.text
    assert result.tokens_out <= 400


@pytest.mark.parametrize(
    "value",
    [
        [[]] * 5000,
        ["a, b", 'c"]', None, {"d": [1]}] * 1250,
        {f"key {number}": "x\\" * (number % 300) for number in range(5000)},
        [["],[", [], [number / 7]] for number in range(5000)],
        [[*range(40_000)] if number == 2500 else 1.5e-9 for number in range(5000)],
    ],
    ids=["empty", "mixed", "wide", "misleading", "lopsided"],
)
@pytest.mark.parametrize("indent", [None, 1])
def test_json_past_every_limit_still_parses_and_counts_its_members(limited, value, indent):
    view = json.loads(limited.distill(json.dumps(value, indent=indent), budget=500).text)
    members = list(view.values() if isinstance(view, dict) else view)[1:]
    gaps = [re.match(r"\[…([0-9]+) (?:items|keys)", str(member)) for member in members]
    assert sum(int(gap[1]) if gap else 1 for gap in gaps) == 5000


@pytest.mark.parametrize("count", [900, 9000])
@pytest.mark.parametrize("between", ["", "\r\n"])
def test_documents_past_the_limit_are_counted_and_found(limited, count, between):
    text = between.join(json.dumps({"name": f"job{number}"}) for number in range(count))
    view = limited.distill(text, intent=f"job{count - 123}", budget=3000).text
    assert f'"job{count - 123}"' in view
    assert view.count('"name"') + sum(map(int, re.findall(r"…([0-9]+) items", view))) == count


def test_failed_records_do_not_crowd_out_a_run_that_is_asked_about(engine_with):
    engine = engine_with("extends: [default]\nsettings: {data: {max_values: 5000}}")
    rows = [{"id": 10_000 + n, "state": "done" if n % 9 else "error", "note": "A routine job."} for n in range(9000)]
    view = json.loads(engine.distill(json.dumps(rows), intent="Look up 18765", budget=1200).text)
    assert rows[8765] in view
    assert rows[9] in view


def test_the_intent_finds_a_late_part_of_a_huge_string(limited):
    text = json.dumps({"log": "All is well on this line. " * 9000 + "The zebra has escaped. " + "All is well. " * 900})
    assert "zebra has escaped" in limited.distill(text, intent="Where is the zebra?", budget=400).text


@pytest.mark.parametrize("broken", ['{"a": 1} {"a": 1}', '{"a": 1},', '"a": 1', '{"a": 1]', "01", '{"\\x": 1}'])
def test_a_fault_in_the_middle_of_large_json_is_noticed(limited, broken):
    half = ", ".join(['{"a": 1}'] * 4000)
    assert limited.distill(f"[{half}, {broken}, {half}]", budget=300).rule == "text"


@pytest.mark.parametrize("unit", ["[", "[1] [2] [3] 4\n"])
def test_the_search_for_runs_gives_up_on_what_cannot_be_json(unit):
    text = unit * 5000
    assert runs_in(text, 0, len(text), 100) is None


def test_links_nested_around_a_paragraph_are_read_in_one_pass(engine):
    page = "<html><body>" + "<a href=/tides><object>" * 8000 + "<p>The tide turns twice a day.</p>"
    result = engine.distill(page, budget=200)
    assert (result.rule, result.error) == ("html", None)
    assert result.text.endswith("\nThe tide turns twice a day.")


def test_a_long_blank_stretch_of_a_string_is_a_gap(engine):
    view = json.loads(engine.distill(json.dumps({"log": "Started." + "\n" * 500_000})).text)
    assert view["log"].startswith("Started.")


def test_only_the_first_columns_of_a_wide_table_are_described(engine_with):
    engine = engine_with("extends: [default]\nsettings: {data: {max_columns: 3}}")
    view = engine.distill("a,b,c,d,e\n" + "1,2,3,4,5\n" * 900, "read", {"path": "wide.csv"}).text
    assert "[c: 3 to 3, median 3, mean 3]\n[…2 columns omitted]\na,b,c,d,e\n1,2,3,4,5" in view


def test_a_page_of_too_many_elements_is_shown_as_lines(limited):
    assert limited.distill("<html>" + "<p>Tides" * 900, budget=200).rule == "html"
    assert limited.distill("<html>" + "<p>Tides" * 1100, budget=200).rule == "text"


@pytest.mark.parametrize("unit", ["a@", "secret-", "1234567890", "token:", "cookie:a=", "\n"])
def test_a_keyword_at_every_step_is_not_withheld(engine, unit):
    result = engine.distill(unit * (100_000 // len(unit)), budget=200)
    assert result.error is None
    assert result.tokens_out <= 200


def test_a_secret_is_found_wherever_the_search_divides_the_text(engine):
    for line in ("github_pat_" + "aB3dE5gH7jK9mN1pQ3sT5v_" + "W7yZ9bC1" * 5, "DB_PASSWORD=" + "W7yZ9bC1"):
        for before in range(2**16 - 14, 2**16 + 1):
            assert "W7yZ9bC1" not in engine.distill(" " * before + f"\n{line}\n", budget=10**6).text


def test_of_a_very_long_line_only_the_ends_and_what_is_notable_are_shown(limited):
    cells = [f"cell{number}" for number in range(20_000)]
    cells[9_000] = "FATAL"
    result = limited.distill(",".join(cells), "exec", {"command": "cat wide.csv"}, intent="cell5000", budget=2500)
    assert result.error is None
    assert all(part in result.text for part in ("cell0,", "FATAL", "cell19999"))
    assert "cell5000," not in result.text


def test_a_result_is_freed_without_waiting_for_the_collector(engine):
    gc.collect()
    gc.disable()
    try:
        assert engine.distill("step 1 failed\n" * 3000, tool="exec", exit_code=1, session="s").ref
        assert not [each for each in gc.get_objects() if type(each) is ToolResult and each.text.startswith("step 1 f")]
    finally:
        gc.enable()
