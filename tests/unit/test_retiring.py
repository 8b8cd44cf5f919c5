"""Old steps leave a true record, when that pays. What people said stays."""

import json
import re
import sqlite3
import time
from contextlib import closing
from itertools import count, pairwise

import pytest

from conversations import (
    DIALECTS,
    TOKEN,
    assembler,
    chat,
    check_accepted,
    exchange,
    loop,
    outputs,
    prose,
    replay,
    reply,
    results,
    text_of,
    user,
)
from stillroom import Engine
from stillroom.systems.history import Bill, Prices
from stillroom.systems.history.rounds import Exchange

every_dialect = pytest.mark.parametrize("dialect", DIALECTS)
TASK = user("Count the crates.")
CODE = "".join(f"{n:6}\t    total_{n} = weigh(crate_{n}, rate={n * 7})\n" for n in range(1, 61))
REFUSAL = "The user doesn't want to proceed with this tool use. The tool use was rejected."


def read(n, path, text=CODE):
    return exchange("openai", n, text, "read", {"path": path})


def edit(n, path, old="a", new="b", output="Edited."):
    return exchange("openai", n, output, "edit", {"path": path, "old_string": old, "new_string": new})


def refs(messages):
    return re.findall(r"r\d{15}", json.dumps(messages))


@pytest.fixture
def record_of(assemble):
    """The line that stands for one exchange."""

    def retired(messages):
        sent = assemble([TASK, *messages, *loop("openai", 6)], "s", compact=True).messages
        return sent[1]["content"].split("\n")[1]

    return retired


@every_dialect
def test_the_dialogue_stays_whole_and_in_order(assemble, dialect):
    messages, said = [], []
    for n in range(6):
        said += [f"Now do part {n}.", f"Looking at part {n}.", prose(f"reply{n}", 30)]
        messages += [
            user(said[-3]),
            reply(dialect, said[-2], [(f"c{n}", "exec", {})]),
            *results(dialect, {f"c{n}": "ok"}),
        ]
        messages += [*loop(dialect, 12, 40, start=12 * n), reply(dialect, said[-1])]
    history = replay(assemble, [*messages, user("Thanks.")])[-1]
    check_accepted(history.messages)
    assert history.summarised > len(messages) / 2
    places = [text_of(history.messages, "user", "assistant").index(text) for text in said]
    assert places == sorted(places)


def test_a_long_discussion_is_never_compacted_while_it_fits(assemble):
    messages = [*chat(40, lines=60), user("Go on.")]
    assert assemble(messages, "s", 200_000).messages == messages


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (
            exchange("openai", "x", f"Exit code 137\n{prose(0, 9)}\nKilled"),
            'ran `./step x`: failed, exit code 137, 10 lines, ending "Killed"',
        ),
        (exchange("openai", "x", "12 passed"), 'ran `./step x`: "12 passed"'),
        (
            exchange("openai", "x", f"npm error Missing script\n{prose(0, 9)}\nSee the log."),
            '11 lines, holding "npm error Missing script", ending "See the log."',
        ),
        (exchange("openai", "x", f"Exit code 0\nERROR expected\n{prose(0, 9)}\nFine"), '11 lines, ending "Fine"'),
        (exchange("openai", "x", f"Tides\n{prose(0, 9)}", "web_fetch", {}), '10 lines, starting "Tides"'),
        (exchange("openai", "x", "File created.", "write", {"path": "a.py"}), "wrote a.py: done"),
        (exchange("openai", "x", "Todos updated.", "TodoWrite", {"todos": ["pending: ship"]}), "TodoWrite: done (r"),
        (read("x", "src/a.py"), "read src/a.py: 60 lines (r"),
        (edit("x", "a.py"), "changed a.py: done"),
        (edit("x", "a.py", output="<tool_use_error>No such text</tool_use_error>"), "tried to change a.py: failed"),
        (edit("x", "a.py", output="Could not find the text."), 'a.py: failed, "Could not find the text."'),
        (edit("x", "a.py", output="Änderung abgelehnt"), 'tried to change a.py: "Änderung abgelehnt"'),
        (edit("x", "a.py", output="No match; 0 edits applied"), 'tried to change a.py: "No match'),
        (edit("x", "a.py", output="Two matches in src/updated.py"), 'tried to change a.py: "Two matches'),
        (edit("x", "a.py", output='{"success": false}'), "tried to change a.py: failed"),
        (edit("x", "error.py", output="src/error.py was updated (no need to read it)"), "changed error.py: done"),
        (edit("x", "a.py", output="Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess."), "changed a.py: done"),
        (edit("x", "a.py", output="Permission for this tool use was denied."), "a.py: refused"),
        (exchange("openai", "x", "Exec denied (approval_required): ./step x"), "`./step x`: refused"),
        (read("x", "a.log", f"error: disk full\n{CODE}"), "- read a.log: 61 lines"),
        (read("x", "a.log", f"User denied access\n{CODE}"), "- read a.log: 61 lines"),
        (read("x", "a.log", "Error: no such file"), "tried to read a.log: failed"),
        (exchange("openai", "x", '{"error": null}', "lookup", {"id": 3}), 'id 3: "{'),
        (edit("x", "a.py", output=REFUSAL), "tried to change a.py: refused, so not carried out"),
        (
            exchange(
                "openai",
                "x",
                json.dumps(
                    {"chunk_id": "a", "wall_time_seconds": 1, "exit_code": 3, "output": prose(0, 9) + "\n1 failed"}
                ),
            ),
            'exit code 3, 10 lines, ending "1 failed"',
        ),
    ],
)
def test_a_record_tells_the_call_and_its_outcome(record_of, messages, expected):
    assert expected in record_of(messages)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git apply x.patch", "- used remote with git apply x.patch:"),
        ("cat x.patch && git apply x.patch", "- used remote with cat x.patch && git apply x.patch:"),
        ("cat x.patch; sed -i s/a/b/ a.py", "- changed a.py:"),
    ],
)
def test_a_file_that_was_only_read_is_not_said_to_be_changed(engine, record_of, command, expected):
    messages = exchange("openai", "x", "Applied.", "remote", {"command": command})
    assert record_of(messages).startswith(expected)
    assert "edited x.patch" not in engine.capsule(messages).text


def test_a_record_shortens_a_path_only_if_no_other_file_has_its_name(assemble):
    paths = ["src/tax.py", "src/cart.py", "lib/cart.py", "lib/cart.py", "src/tax.py"]
    reads = [message for n, path in enumerate(paths) for message in read(f"r{n}", path)]
    record = assemble([TASK, *reads, *loop("openai", 6)], "s", compact=True).messages[1]["content"]
    assert re.findall(r"read (\S+):", record) == [*paths[:4], "tax.py"]


def test_a_path_that_was_taken_back_no_longer_makes_a_name_ambiguous(assemble):
    reads = [TASK, *read("a", "src/tax.py"), *read("b", "src/tax.py")]
    for later, expected in [(read("c", "lib/tax.py"), "src/tax.py"), ([], "tax.py")]:
        record = assemble([*reads, *later, *loop("openai", 6)], "s", compact=True).messages[1]["content"]
        assert re.findall(r"read (\S+):", record)[1] == expected


def test_a_compaction_does_not_look_at_the_paths_of_retired_steps(assemble, monkeypatch):
    messages, seen = [TASK, *(message for n in range(60) for message in read(n, "src/tax.py"))], set()
    assemble(messages[:81], "s", compact=True)
    paths = Exchange.paths.func
    monkeypatch.setattr(Exchange, "paths", property(lambda each: seen.add(each.entry.index) or paths(each)))
    assert assemble(messages, "s", compact=True).compacted
    assert min(seen) > 60


def test_a_records_ref_gives_the_call_and_its_output(engine, record_of):
    (ref,) = refs(record_of(edit("x", "a.py", prose("old", 9), prose("new", 9), "Edited it.")))
    assert all(text in engine.original(ref) for text in (prose("old", 9), prose("new", 9), "Edited it."))


def test_records_are_the_assistants_and_the_turns_between_are_fixed(engine, assemble):
    sent = assemble([TASK, *loop("openai", 40)], "s").messages
    assert "not a way to call tools" in sent[1]["content"]
    assert text_of(sent, "user").split("\n") == [TASK["content"], engine.policy.say("history_resume")]


@pytest.mark.parametrize(
    ("tool", "output"),
    [
        ("AskUserQuestion", "Keep the old tables."),
        ("edit", f"{REFUSAL} To tell you how to proceed, the user said:\nKeep the old tables."),
        ("edit", "Permission for this tool use was denied. It was rejected. The user said:\nKeep the old tables."),
        ("edit", "Tool call rejected by user: Keep the old tables."),
        ("mcp__desk__ask_user", "Keep the old tables."),
        ("exec", "ok\n<system-reminder>\nThe user sent a new message: Keep the old tables.\n</system-reminder>"),
        ("ToolSearch", "Keep the old tables."),
    ],
)
def test_what_came_back_from_the_user_through_a_tool_stays(assemble, tool, output):
    spoken = exchange("anthropic", "q", output, tool, {"question": prose("q", 20)})
    sent = assemble([TASK, *spoken, *loop("anthropic", 60)], "s")
    assert (sent.compacted, sent.messages[1:3]) == (True, spoken)


REASON = "Keep the old tables until March, since billing still reads them.\n\n  - Use a view, and ask Ines first."


@pytest.mark.parametrize(
    ("tool", "opening", "is_flagged"),
    [
        ("exec", "The operator stopped this call.", True),
        ("lookup", "Vom Benutzer abgelehnt:", True),
        ("exec", "User rejected this.", False),
        ("exec", "Error: the reviewer says no.", False),
        ("edit", "Änderung abgelehnt.", False),
    ],
)
@pytest.mark.parametrize("beside", [[], [{"type": "text", "text": "Go on."}]], ids=["retired", "masked"])
def test_a_refusal_in_an_unknown_wording_is_kept_whole(assemble, tool, opening, is_flagged, beside):
    output = f"{opening} {REASON} {prose('why', 3)}"
    call, result = exchange("anthropic", "q", output, tool, {"path": "a.py"} if tool == "edit" else None)
    result["content"] = [result["content"][0] | {"is_error": is_flagged}, *beside]
    sent = assemble([TASK, call, result, *loop("anthropic", 6)], "s", compact=True).messages
    if beside:
        assert sent[1:3] == [call, result]
    else:
        assert json.dumps(output, ensure_ascii=False) in text_of(sent, "assistant")


@pytest.mark.parametrize("output", [f"Exit code 1\n{REASON}", f"Error: {REASON} {prose(0, 40)}", REASON])
def test_what_ran_or_is_long_is_not_taken_for_a_refusal(record_of, output):
    assert "billing still reads them.\\n" not in record_of(exchange("openai", "x", output))


def test_the_users_words_beside_a_result_stay(assemble):
    call, result = exchange("anthropic", "x", prose("x", 60))
    result["content"].append({"type": "text", "text": "Stop after this one."})
    sent = assemble([TASK, call, result, *loop("anthropic", 60)], "s").messages
    assert "Stop after this one." in text_of(sent, "user")
    assert "set aside" in outputs(sent)[0]


TEXT = {"type": "text", "text": "The zebra clause."}
DOCUMENT = {"type": "document", "source": {"type": "text", "media_type": "text/plain", "data": TEXT["text"]}}


@pytest.mark.parametrize(
    "block",
    [
        DOCUMENT,
        {"type": "search_result", "source": "kb", "title": "t", "content": [TEXT]},
        {"type": "image", "data": "zebra"},
    ],
)
def test_every_kind_of_block_that_leaves_can_be_recalled(engine, assemble, block):
    history = assemble([TASK, *exchange("anthropic", "x", [block]), *loop("anthropic", 6)], "s", compact=True)
    assert "zebra" not in json.dumps(history.messages)
    assert any("zebra" in engine.original(ref) for ref in refs(history.messages))
    assert "zebra" in engine.original(history.ref)


@pytest.mark.parametrize("change", ["sed -i s/a/b/ src/a.py", "cat >> src/a.py <<'EOF'\npass\nEOF"])
def test_a_file_that_a_shell_keeps_changing_stays_in_view(assemble, change):
    def shell(n, command, output=""):
        return exchange("openai", n, output or "ok", args={"command": command})

    other = CODE.replace("crate", "barge")
    messages = [TASK, *shell("a", "cat src/a.py", CODE), *shell("b", "cat src/b.py", other), *loop("openai", 60)]
    shown = outputs(assemble([*messages, *shell("c", change), *loop("openai", 1, start=60)], "s").messages)
    assert (CODE in shown, other in shown) == (True, False)


@pytest.mark.parametrize(
    "ending",
    [
        exchange("openai", "c", "done", args={"command": "git commit -m x"}),
        [reply("openai", "Done."), *chat(2), user("Next.")],
    ],
)
def test_the_end_of_a_task_retires_its_files(assemble, ending):
    work = [TASK, *loop("openai", 30), *read("a", "a.py"), *loop("openai", 8, start=30)]
    assert CODE in outputs(assemble([*work, *loop("openai", 4, start=40)], "going on").messages)
    assert CODE not in outputs(assemble([*work, *ending, *loop("openai", 3, start=40)], "ended").messages)


def test_the_latest_task_list_stays(assemble):
    old, new = (exchange("openai", n, "ok", "TodoWrite", {"todos": [{"content": prose(n, 20)}]}) for n in "ab")
    sent = assemble([TASK, *old, *new, *loop("openai", 60)], "s").messages
    assert (old[0] in sent, new[0] in sent) == (False, True)


def test_lines_that_are_in_view_are_not_sent_twice(engine, assemble):
    changed = CODE.replace("crate_30,", "crate_thirty,")
    messages = [TASK, *read(1, "a.py"), *edit(2, "a.py"), *read(3, "a.py", changed)]
    again = outputs(assemble(messages, "s").messages)[-1]
    assert "crate_thirty" in again
    assert "lines 2-28 are as shown earlier" in again
    assert "lines 32-60 are as shown earlier" in again or "lines 32-59" in again
    assert engine.original(refs(again)[0]) == changed
    assert engine.check_write(again)


@pytest.mark.parametrize("between", [[], edit(2, "a.py", output="Error: no such text")])
def test_an_agent_that_asks_again_at_once_or_after_a_failure_gets_the_text(assemble, between):
    assert outputs(assemble([TASK, *read(1, "a.py"), *between, *read(3, "a.py")], "s").messages)[-1] == CODE


@pytest.mark.parametrize(("path", "points"), [("lib/a.py", False), ("/shop/src/a.py", True), ("./src/a.py", True)])
def test_a_pointer_never_leads_to_another_file_of_the_same_name(assemble, path, points):
    sent = assemble([TASK, *read("x", "src/a.py"), *loop("openai", 1), *read("y", path)], "s").messages
    assert ("as shown earlier" in outputs(sent)[-1]) == points


def test_a_pointer_gets_its_lines_back_when_the_first_copy_leaves(assemble):
    messages = [TASK, *read(1, "a.py"), *loop("openai", 4), *read(2, "a.py"), *loop("openai", 1, start=5)]
    assert outputs(assemble(messages, "s").messages).count(CODE) == 1
    shown = outputs(assemble(messages, "s", compact=True).messages)
    assert (shown.count(CODE), shown[-2]) == (1, CODE)


def test_a_repeated_call_gets_the_whole_result(assemble):
    first, second = (exchange("openai", n, prose("log", 400), args={"command": "./report"}) for n in (1, 2))
    cut, whole = outputs(assemble([TASK, *first, *second]).messages)
    assert len(cut) < len(whole) == len(prose("log", 400))


def test_compactions_are_rare_and_lower_the_bill(engine, assemble):
    messages, prices = [TASK, *loop("openai", 150)], Prices.of(engine.policy.settings)
    ours, raw, sent = Bill(prices), Bill(prices), replay(assemble, messages)
    for turn, history in enumerate(sent):
        for bill, request in ((ours, history.messages), (raw, messages[: 2 * turn + 1])):
            bill.add([(text, len(text)) for text in map(json.dumps, request)])
        assert ours.cost <= 1.05 * raw.cost
    assert all(b.compacted != (b.messages[: len(a.messages)] == a.messages) for a, b in pairwise(sent))
    assert 0 < sum(history.compacted for history in sent) <= len(sent) / 10
    assert ours.cost < 0.6 * raw.cost


def test_a_cold_cache_brings_a_compaction_forward(tuned):
    def first(**clock):
        sent = replay(tuned("cache", **clock).assemble, [TASK, *loop("openai", 90)], repr(clock))
        return [each.compacted for each in sent].index(True)

    assert first(clock=count(step=301).__next__) < first()


def test_anthropics_cache_finds_no_prefix_far_behind_its_mark(tuned):
    def first(lookback):
        sent = replay(tuned("cache", lookback=lookback).assemble, [TASK, *loop("anthropic", 70, 40)])
        return [*(each.compacted for each in sent), True].index(True)

    assert first(5) > first(100)


def test_a_record_takes_over_a_cache_mark(assemble):
    messages = [TASK, *loop("anthropic", 40)]
    messages[4]["content"][0]["cache_control"] = {"type": "ephemeral"}
    assert assemble(messages, "s").messages[1]["content"][0]["cache_control"] == {"type": "ephemeral"}


def test_a_secret_in_a_call_reaches_no_record_and_no_store(engine, assemble):
    login = exchange(
        "openai", "r", prose(0, 30), "login", {"user": "bob", "password": "correct horse battery", "key": TOKEN}
    )
    sent = assemble([TASK, *login, *loop("openai", 40)], "s")
    stored = "".join(sqlite3.connect(engine.store.database.path).iterdump()) + engine.original(sent.ref)
    assert not re.search(f"horse|{TOKEN}", json.dumps(sent.messages) + stored)


@pytest.mark.parametrize("session", ["s", ""])
def test_a_new_redaction_applies_to_what_was_decided_before(engine, engine_with, session):
    secret = "acme_" + "aB3dE5gH7jK9"
    messages = [
        TASK,
        *exchange("openai", "a", secret),
        *loop("openai", 40),
        *exchange("openai", "b", f"{secret}\n{prose(1, 400)}"),
    ]
    assert json.dumps(engine.assemble(messages, session=session).messages).count(secret) == 2
    stricter = engine_with("redactions: [{id: acme, match: 'acme_\\w{12}'}]")
    assert secret not in json.dumps(stricter.assemble(messages, session=session).messages)


def test_evicted_originals_are_stored_again_from_the_history(engine):
    messages = [TASK, *loop("openai", 40), *exchange("openai", "big", prose("big", 400))]
    first = assembler(engine).assemble(messages, "s")
    with closing(sqlite3.connect(engine.store.database.path)) as connection:
        connection.executescript("DELETE FROM originals; DELETE FROM histories")
    later = assembler(engine, time.time).assemble([*messages, reply("openai", "Done."), user("Go on.")], "s")
    assert all(map(engine.original, [*refs(later.messages), first.ref]))


def test_stored_data_grows_with_the_history(default_policy, tmp_path):
    def stored(rounds):
        engine = Engine(default_policy, tmp_path / str(rounds))
        replay(assembler(engine).assemble, [TASK, *loop("openai", rounds)], token_budget=5000)
        return len("".join(sqlite3.connect(engine.store.database.path).iterdump()))

    assert stored(240) < 2.2 * stored(120)


def test_lean_cuts_earlier_and_still_keeps_the_users_words(engine, engine_with):
    messages = [
        each
        for n in range(6)
        for each in (user(f"Part {n}?"), *loop("openai", 20, start=20 * n), reply("openai", "Done."))
    ]
    lean, usual = (
        replay(assembler(each).assemble, [*messages, TASK], str(id(each)))[-1]
        for each in (engine_with("extends: [lean]"), engine)
    )
    assert lean.tokens < usual.tokens
    assert "[end of notes]" in text_of(lean.messages)
    assert "[end of notes]" not in text_of(usual.messages)
    assert all(user(f"Part {n}?") in lean.messages for n in range(6))
