import json

import pytest

from conversations import exchange, loop, user
from samples import TOKEN
from stillroom import Engine
from stillroom.errors import InputError
from stillroom.systems.ledger import Ledger, MessageChange, Usage


@pytest.fixture
def ledger(engine):
    return Ledger(engine.context)


def shortened(message):
    return message | {"content": f"view of {message['tool_call_id']}"} if message["role"] == "tool" else message


def test_it_tells_what_was_changed_set_aside_and_inserted(ledger):
    given = [user("go"), *loop("openai", 3)]
    ledger.record("s", given, [given[0], user(f"notes {TOKEN}"), given[5], shortened(given[6])])
    ledger.record("s", given, [user("memory"), *given])
    ledger.record("s", given, json.loads(json.dumps(given)))
    notes, view = ledger.changes("s", 1)
    assert (notes[:2], notes.text.startswith("notes [REDACTED"), view) == ((1, 4), True, (6, 1, "view of call_2"))
    assert ledger.changes("s", 2) == [MessageChange(0, 0, "memory")]
    assert ledger.changes("s", 3) == []
    with pytest.raises(InputError, match="no request 4; it has 3"):
        ledger.changes("s", 4)


def test_a_request_stores_only_its_new_changes(ledger):
    given = [user("go"), *loop("openai", 30, lines=1)]
    for end in range(3, len(given) + 1, 2):
        ledger.record("s", given[:end], list(map(shortened, given[:end])))
        ledger.record("s", [title := user("A title?")], [title], mode="redacted")
    assert [(each.changes, each.new_changes) for each in ledger.requests("s")[::2]] == [(n + 1, 1) for n in range(30)]
    assert [change.text for change in ledger.changes("s", 59)] == [f"view of call_{n}" for n in range(30)]


def test_usage_adds_up_and_a_second_report_replaces_the_first(ledger):
    for number, usage in [(1, Usage(100, 0, 1)), (2, Usage(5, 5, 5))]:
        ledger.report("s", ledger.record("s", [], [], model="m"), usage)
        assert ledger.sessions()[0].requests == number
    ledger.report("s", 2, Usage(200, 90, 2))
    assert ledger.sessions()[0].usage == (300, 90, 3)


def test_stats_shows_sessions_requests_and_changes(ledger, cli):
    given = exchange("openai", 0, "long")
    for name in ("@key/first", "@key/second"):
        number = ledger.record(name, given, [given[0], given[1] | {"content": "\x1b[2J[bold]short"}], note="compacted")
        ledger.report(name, number, Usage(2000, 1500, 7))
    assert all(said in cli("stats").stdout for said in ("@key/first", "2,000", "1,500", "75%"))
    assert "1 compacted" in cli("stats", "--session", "sec").stdout
    assert "message 2, sent as:\n�[2J[bold]short" in cli("stats", "--session", "first", "--request", 1).stdout
    assert [cli("stats", *words).returncode for words in (["--session", "key"], ["--request", 1])] == [2, 2]
    assert json.loads(cli("stats", "--reset", "--json").stdout)["reported"] == []


def test_stats_says_that_nothing_is_recorded_for_an_unknown_session(cli):
    told = cli("stats", "--session", "nobody")
    assert (told.returncode, told.stdout) == (0, "Nothing is recorded for the session 'nobody'.\n")
    assert cli("stats", "--session", "nobody", "--json").stdout == cli("stats", "--json").stdout


def test_stats_lists_the_tenants_and_shows_one(engine, cli):
    theirs = Engine(engine.policy, store=engine.store.for_tenant("ana-0f3c"))
    Ledger(theirs.context).record("her-session", [], [])
    assert [word in cli("stats").stdout for word in ("ana-0f3c", "her-session")] == [True, False]
    assert "her-session" in cli("stats", "--tenant", "ana").stdout
    assert "no tenant 'anna'" in cli("stats", "--tenant", "anna").stderr
