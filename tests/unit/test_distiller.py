import json
import random
import re
import subprocess
import sys

import pytest

from samples import ERROR, build_log
from stillroom import Engine, InputError, PolicyError
from stillroom.text.patterns import Pattern, pattern
from stillroom.text.search import Texts

PROSE = "".join(f"Entry {number} describes the harbour at dawn in some detail.\n" for number in range(2000))
WORDS = "".join(
    f"{chr(97 + n % 26)}{chr(97 + n // 26 % 26)}{chr(97 + n // 676)} stands alone here\n" for n in range(3000)
)


def test_a_buried_error_keeps_its_stack_and_the_verdict(engine):
    view = engine.distill(build_log(), "exec", {"command": "./ci.sh"}, exit_code=1, budget=300)
    assert f"{ERROR}\n    at sum (src/basket.js:41:9)" in view.text
    assert "3000 passed, 1 failed" in view.text
    assert "exit code 1" in view.text.split("\n")[0]
    assert view.tokens_out <= 300 < view.tokens_in


def test_terminal_noise_is_cleaned_without_moving_line_numbers(engine):
    bar = "".join(f"fetching {percent}%\r" for percent in range(100)) + "fetched all\r\n"
    log = bar + build_log().replace(ERROR, f"\x1b[31m{ERROR}\x1b[0m").replace("\n", "\r\n")
    view = engine.distill(log, exit_code=1, intent="was all fetched?")
    assert ERROR + "\n" in view.text
    assert "fetched all" in view.text
    assert not {"\x1b", "\r", "%"} & set(view.text)
    last = max(int(end) for end in re.findall(r"-(\d+) omitted\]\n", view.text))
    assert view.text.split(f"-{last} omitted]\n")[1].startswith(log.split("\r\n")[last])


@pytest.mark.parametrize(
    ("noise", "printed", "shown"),
    [
        (r"[{match: '\x1b\[0m'}, {match: '\x1b\[31m', replace: 'RED '}]", f"\x1b[31m{ERROR}\x1b[0m", f"RED {ERROR}"),
        (r"[{match: '\x1b\[2m.*|\x1b\[[0-9;]*m'}]", f"{ERROR}\x1b[2m a dim aside\x1b[0m", ERROR),
        (r"""[{match: ' +\n', replace: "\n"}]""", f"{ERROR}   ", ERROR),
    ],
)
def test_a_policy_s_own_noise_is_applied_as_written(engine_with, noise, printed, shown):
    engine = engine_with(f"settings: {{distill: {{noise: {noise}}}}}")
    assert f"{shown}\n" in engine.distill(build_log().replace(ERROR, printed), exit_code=1).text


def test_a_redrawn_count_leaves_its_first_and_last_drawing(engine):
    counter = "".join(f"test {number}/900 running\r{' ' * 30}\r" for number in range(900)) + "FAILED at last\n"
    assert "\ntest 0/900 running FAILED at last\n" in engine.distill(counter + build_log(), exit_code=1).text


@pytest.mark.parametrize("stamp", ["", "01/02/2026 "])
def test_carriage_returns_alone_hide_no_line(engine, stamp):
    assert ERROR in engine.distill(build_log().replace("\n", f"\r{stamp}"), exit_code=1).text


def test_compiling_patterns_leaves_the_global_random_alone():
    state = random.getstate()
    assert all(Pattern(f"word{number}").compiled for number in range(600))
    assert random.getstate() == state


@pytest.mark.parametrize("block", ["retrying connection\n", "retry {n} of 900\n", "open {n}\n  read it\n  close\n"])
def test_repeats_are_folded_with_a_count(engine, block):
    view = engine.distill("".join(block.format(n=n) for n in range(900)), exit_code=1)
    assert "×900" in view.text
    assert view.tokens_out < 600


def test_the_intent_guides_the_fallback(engine):
    text = WORDS.replace("mmb stands alone", "lighthouse stands alone")
    assert "lighthouse" not in engine.distill(text).text
    assert "lighthouse" in engine.distill(text, intent="Where are the lighthouses?").text


@pytest.mark.parametrize(
    "text",
    [
        "word " * 400_000,
        "x" * 300_000,
        "\n" * 1_000_000,
        "构建失败：找不到模块。\n" * 3000,
        "🧠" * 20_000,
        "a\0b\0 nul\n" * 5000,
        "half \ud83e a pair\n" * 3000,
        "<|endoftext|> <|im_start|>\n" * 2000,
        "[lines 1-9 omitted]\n[stillroom: partial view]\n" * 1000,
    ],
    ids=["line", "letter", "blank", "cjk", "emoji", "nul", "surrogate", "special", "markers"],
)
def test_odd_text_gives_a_valid_view_and_an_exact_original(engine, text):
    view = engine.distill(text, "exec", exit_code=1, budget=400)
    assert view.error is None
    assert view.text.encode()
    assert engine.policy.tokenizer.count(view.text) <= 400
    assert engine.original(view.ref) == text


def test_an_error_inside_one_huge_line_is_found(engine):
    view = engine.distill("fine, " * 50_000 + "FATAL: disk full, " + "fine, " * 50_000, exit_code=1)
    assert "FATAL: disk full" in view.text
    assert "[part of line 1 omitted]" in view.text


def test_a_small_result_gains_nothing(engine):
    view = engine.distill("a.txt\r\nb.txt\r\n", "exec", {"command": "ls"}, exit_code=2)
    assert (view.text, view.ref, view.rule) == ("a.txt\r\nb.txt\r\n", None, None)
    assert view.tokens_in == view.tokens_out > 0


def test_a_small_result_is_valid_unicode_too(engine):
    assert engine.distill("half \ud83e").text.encode() == b"half ?"


def test_a_small_result_does_not_load_the_tokenizer():
    script = "import toktok, stillroom; del toktok.truncate; print(stillroom.Engine.load().distill('hi ' * 350).ref)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "None\n"


@pytest.mark.parametrize("budget", [1, 5, 12, 25, 40, 60])
def test_any_budget_is_a_hard_cap(engine, budget):
    view = engine.distill(build_log(), exit_code=3, budget=budget)
    assert 0 < engine.policy.tokenizer.count(view.text) <= budget
    assert budget < 8 or "exit code 3" in view.text


def passes(engine, tokens, **call):
    return engine.distill(engine.policy.tokenizer.truncate(WORDS, tokens), **call).ref is None


@pytest.mark.parametrize(
    ("settings", "call", "threshold"),
    [
        ({}, {}, 2200),
        ({"round_trip_tokens": 300}, {}, 1500),
        ({"aggressiveness": "conservative"}, {}, 2800),
        ({"aggressiveness": "aggressive"}, {}, 1720),
        ({}, {"exit_code": 1}, 2440),
        ({}, {"tool": "exec", "args": {"command": "pip install x"}}, 1960),
        ({}, {"tool": "exec", "args": {"command": "cat app.log"}}, 2000),
        ({}, {"tool": "exec", "args": {"command": "tar --help"}}, 12000),
        ({}, {"tool": "Bash", "args": {"command": "cd app && git --no-pager diff"}}, 12000),
        ({"aggressiveness": "aggressive"}, {"tool": "read", "args": {"path": "notes"}}, 7200),
        ({"asked_for_max_tokens": 3000}, {"tool": "read", "args": {"path": "notes"}}, 3000),
        # A size that the user sets holds, even one that equals the usual budget.
        ({"tool_output_max_tokens": 1200}, {}, 1200),
        ({"tool_output_max_tokens": 1200}, {"tool": "exec", "args": {"command": "tar --help"}}, 720),
        ({"patch_max_tokens": 300}, {"tool": "shell", "args": {"command": ["bash", "-lc", "git diff"]}}, 300),
        ({"file_content_max_tokens": 400}, {"tool": "exec_command", "args": {"cmd": "cat notes"}}, 400),
    ],
)
def test_thresholds(settings, call, threshold):
    engine = Engine.load(settings={"distill": settings})
    assert passes(engine, threshold, **call)
    assert not passes(engine, threshold + 30, **call)


def test_preserve_and_the_master_switch(engine_with):
    preserving = engine_with("settings: {distill: {preserve: ['^Entry 1999 ']}}")
    assert preserving.distill(PROSE, budget=100).text == PROSE
    assert preserving.distill(WORDS).ref
    assert engine_with("settings: {distill: {enabled: false}}").distill(PROSE).text == PROSE


def test_the_environment_wins_over_the_file(write_policy, monkeypatch):
    policy = write_policy("settings: {distill: {aggressiveness: conservative, tool_output_max_tokens: 3000}}")
    assert passes(Engine.load(policy), 4000)
    monkeypatch.setenv("CONTEXT_DISTILLER_AGGRESSIVENESS", "Aggressive")
    monkeypatch.setenv("CONTEXT_DISTILLER_TOOL_MAX_TOKENS", "500")
    assert not passes(Engine.load(policy), 330)
    monkeypatch.setenv("CONTEXT_DISTILLER_ENABLED", "FALSE")
    assert passes(Engine.load(policy), 9000)
    monkeypatch.setenv("CONTEXT_DISTILLER_PATCH_MAX_TOKENS", "7")
    with pytest.raises(PolicyError, match=r"CONTEXT_DISTILLER_PATCH_MAX_TOKENS.*out of range"):
        Engine.load(policy)


def test_a_policy_in_the_working_directory_is_ignored(write_policy, tmp_path, monkeypatch):
    for name in ("policy.yaml", "stillroom.yaml", ".stillroom.yaml"):
        write_policy("settings: {distill: {enabled: false}}", name)
    monkeypatch.chdir(tmp_path)
    assert Engine.load().distill(PROSE).ref
    monkeypatch.setenv("STILLROOM_POLICY", "policy.yaml")
    assert not Engine.load().distill(PROSE).ref


def test_an_edit_is_seen_through_the_policy_cache(write_policy):
    write_policy("settings: {distill: {enabled: true}}", "team.yaml")
    policy = write_policy("extends: [team.yaml]")
    assert Engine.load(policy).distill(PROSE).ref
    write_policy("settings: {distill: {enabled: false}}", "team.yaml")
    assert not Engine.load(policy).distill(PROSE).ref


def test_a_slow_rule_passes_the_content_and_the_next_result_is_distilled(engine_with, caplog):
    engine = engine_with("""
        settings: {evaluator: {timeout_ms: 400}}
        rules:
          - {id: slow, when: {tool: slow}, steps: [{drop: {match: '(a|aa)+$'}}]}
    """)
    text = PROSE + "a" * 60 + "b a\n"
    view = engine.distill(text, "slow")
    assert (view.text, view.ref) == (text, None)
    assert "rule 'slow' failed: it ran out of time" in view.error
    assert view.error in caplog.text
    assert engine.store.statistics.by("rule")["slow"].failures == 1
    assert engine.distill(WORDS[:20_000]).ref


def test_input_past_the_limit_is_refused_and_a_host_gets_its_ends(engine_with):
    engine = engine_with("settings: {distill: {max_input_mb: 0.05}}")
    with pytest.raises(InputError, match="more than 52,428 characters"):
        engine.distill(PROSE)
    view = engine.distill(engine.results.clipped(PROSE.splitlines(keepends=True)), budget=500)
    assert view.tokens_out <= 500
    for part in ("Entry 0 ", "Entry 1999 ", f"{len(PROSE)} characters"):
        assert part in view.text


@pytest.mark.parametrize(
    "call", [{"text": b"x"}, {"budget": 0}, {"args": "ls"}, {"intent": 5}, {"exit_code": "0"}, {"session": ["a"]}]
)
def test_bad_arguments_are_named(engine, call):
    with pytest.raises(InputError, match=f"{next(iter(call))} must be"):
        engine.distill(**{"text": "x", **call})


@pytest.mark.parametrize("encoding", ["cl100k_base", "gpt-4", "qwen3.5"])
def test_the_encoding_is_a_setting(engine, encoding):
    other = Engine.load(settings={"tokens": {"encoding": encoding}})
    text = "构建失败：找不到模块。Ошибка сборки.\n" * 400
    assert other.distill(text).tokens_in != engine.distill(text).tokens_in


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("items.json", json.dumps([{"id": n, "name": f"item {n}"} for n in range(3000)], indent=1) + "\n"),
        ("guide.md", "".join(f"# Part {n}\n\n{PROSE[:300]}\n\n" for n in range(200))),
        ("app.py", "".join(f"def step_{n}(value):\n    return value + {n}\n\n" for n in range(2000))),
    ],
    ids=["json", "markdown", "source"],
)
@pytest.mark.parametrize(("rest", "exit_code"), [("", 1), ("; echo done", 0)])
def test_an_error_after_a_read_is_shown(engine, name, text, rest, exit_code):
    error = "ModuleNotFoundError: No module named 'yamll'"
    output = f'{text}Traceback (most recent call last):\n  File "x.py", line 1\n{error}\n' + "done\n" * bool(rest)
    view = engine.distill(output, "exec", {"command": f"cat {name}; python x.py{rest}"}, exit_code)
    assert view.ref
    assert error in view.text


@pytest.mark.parametrize("source", ["^b", "^a|b", "^b|^c", "(?i)^B", "(?:^|x)b"])
def test_the_shortcut_for_lines_finds_what_searching_does(source):
    texts, wanted = ["b", "ab", "xb", "a\nb", "x\nxb", ""], pattern(source)
    found = [bool(Texts([text]).search(wanted, [0], lambda: 1)) for text in texts]
    assert found == [bool(wanted.search(text, lambda: 1)) for text in texts]
