from itertools import count

from conversations import exchange, loop, prose, reply, results, user
from samples import ERROR
from scenes import IMAGE, LOG, NUMBERED, SOURCE, UNSEEN, VALUES, assembled, scene, words

VALUES["history.never_retired"] = {"tool": "none"}
VALUES["history.worth.milestones"] = {"tests": {"when": {"family": "shell"}, "by": 0}}
VALUES["history.worth.weights"] = {"other": 10**6}
VALUES["history.steps_at_once"] = 1
VALUES["capsule.refers_back"] = {"match": "(?!)"}
UNSEEN["history.sessions_in_memory"] = "only speed: a conversation that leaves the memory is read from the store"


def work():
    """A short history with one of each thing that a capsule takes notes on."""
    calls = [
        ("read", {"path": "shop/basket.py"}, SOURCE[:300]),
        ("grep", {"path": "shop/tests", "pattern": "vat_rate"}, "vat_rate is set in tax_table and price_list"),
        ("edit", {"path": "shop/tax.py", "old_string": "vat_rate", "new_string": "vat_share"}, "done"),
        ("change", {"path": "shop/till.py", "new_str": "till_total"}, "done"),
        ("exec", {"command": "cat shop/notes.txt"}, " ".join(f"item_{n}" for n in range(30))),
        ("exec", {"command": "echo 1 > shop/flag.txt"}, "done"),
        ("TaskCreate", {"subject": "Round the totals"}, "Task #1 created"),
        ("TaskCreate", {"subject": "Print the receipt"}, "Task #2 created"),
        ("TaskUpdate", {"taskId": "1", "status": "completed"}, "done"),
        ("exec", {"command": "pytest shop/tests --maxfail 3"}, f"{ERROR}\nFAILED test_basket.py::test_sum\n1 failed"),
    ]
    return [
        user("Hi"),
        reply("openai", "Hello."),
        user("Fix the basket's total so that it has the tax in it. Never push to main. The port is 8123."),
        *(
            message
            for n, (tool, args, output) in enumerate(calls)
            for message in exchange("openai", n, output, tool, args)
        ),
        reply("openai", "I decided to use half_even rounding in vat_share. The cause is a float."),
        user("<system-reminder>Always use tabs.</system-reminder> Keep the old receipts as they are now."),
        user("[stillroom: notes on 3 messages]\nNever use spaces.\n[end of notes]"),
    ]


@scene()
def capsule_of_work(engine, _):
    yield engine.capsule(work())
    yield engine.capsule(work(), budget=200)


@scene()
def capsule_of_one_folder(engine, _):
    reads = [exchange("openai", name, "pass", "read", {"path": f"/srv/shop/{name}.py"}) for name in "abc"]
    yield engine.capsule([message for pair in reads for message in pair])


@scene()
def capsule_with_focus(engine, _):
    yield engine.capsule([user("Count the crates."), *loop("openai", 3)], focus="crate c0x7 or c1x14", budget=200)


@scene()
def capsule_of_outcomes(engine, _):
    outputs = [
        "Error: no text",
        "User rejected this",
        "User rejected this\n",
        "User rejected this. Reason: keep it",
        "Updated.",
    ]
    edits = [
        each for n, text in enumerate(outputs) for each in exchange("openai", n, text, "edit", {"path": f"{n}.py"})
    ]
    typed = user("<system-reminder>The user sent a new message: Never use tabs.</system-reminder>")
    choice = [reply("openai", f"1. A flag\n2. A string\n{prose(0, 9)} Which?"), user("the second")]
    yield engine.capsule([*edits, *exchange("openai", "q", "Frankfurt", "ask_user"), typed, *choice])


@scene()
def capsule_of_many_names(engine, _):
    texts = [" ".join(f"lot_{size}_{n}" for n in range(size)) for size in (60, 3)]
    yield engine.capsule(
        [*(each for text in texts[::-1] for each in exchange("openai", text, text)), user("Go on.")], budget=150
    )


AT_ONCE = {"history.min_tokens": 0, "history.min_saving_tokens": 0}
EAGER = AT_ONCE | {
    "history.min_saving_tokens": 300,
    "history.unseen_tokens": 0,
    "history.worth.weights": {"shell": 100},
}


def requests(engine, messages, every=4, **options):
    for end in range(3, len(messages) + 1, every):
        yield assembled(engine, messages[:end], **options)


@scene(EAGER | {"history.sure_calls": 0})
def history_that_grows(engine, _):
    engine.assembly.history.clock = count(step=60).__next__
    yield from requests(engine, [user("Count the crates."), *loop("openai", 22, lines=8)])


@scene(EAGER | {"history.risk": 0, "history.lasting_share": 0.9})
def history_that_talks(engine, _):
    rounds = [
        [reply("openai", prose(n, 4), [(f"c{n}", "exec", {})]), *results("openai", {f"c{n}": prose(n, 9)})]
        for n in range(24)
    ]
    yield from requests(engine, [user("Count the crates."), *(each for pair in rounds for each in pair)])


@scene()
def history_with_long_reasoning(engine, _):
    thought = [reply("openai", prose(0, 30), [("t", "exec", {})]), *results("openai", {"t": prose(1, 40)})]
    yield assembled(engine, [user("Go."), *loop("openai", 1), *thought, *loop("openai", 12, start=1)], force=True)


@scene(EAGER | {"history.risk": 100, "history.payback_calls": 8})
def history_at_anthropic(engine, _):
    thought = exchange("anthropic", "t", "done", signature="signed")
    yield from requests(engine, [user("Count the crates."), *loop("anthropic", 20, lines=8)])
    yield assembled(engine, [user("Think."), *loop("anthropic", 20, lines=8), *thought])


@scene({"capsule.recent_messages": 30})
def history_over_budget(engine, _):
    said = [
        each
        for n in range(8)
        for each in (user(f"Port {n} is for {words(n, 30 * n)}."), reply("openai", prose(n, 3 * n)))
    ]
    messages = [
        user("Go."),
        *loop("openai", 12, lines=8),
        reply("openai", "Done."),
        *said,
        user("Go on."),
        *loop("openai", 4, 8, 20),
    ]
    for budget in (4000, 3300, 1200, 700):
        yield assembled(engine, messages, token_budget=budget)
    yield assembled(
        engine, [*messages, reply("openai", "Done."), user("Which port did we say earlier?")], token_budget=1500
    )
    yield assembled(engine, messages, force=True)


@scene()
def history_handed_back(engine, _):
    sent = engine.assemble([user("Go."), *loop("openai", 40, lines=4)], token_budget=900).messages
    yield assembled(engine, [*sent, *loop("openai", 40, lines=4, start=40)], token_budget=900)


@scene()
def history_in_one_turn(engine, _):
    thought = exchange("openclaw", 9, "done", signature="signed")
    messages = [user([IMAGE, {"type": "text", "text": prose(0, 12)}]), *loop("openclaw", 2, lines=40), *thought]
    yield assembled(engine, [*messages, user("Go on.")], token_budget=3000)


@scene()
def history_with_a_view(engine, _):
    view = engine.distill(LOG, budget=200, session="s").text
    yield assembled(engine, [user("Build."), *exchange("openai", 0, view, "web_fetch")])


def file_work():
    calls = [
        ("read", {"path": "old.py"}, SOURCE[:900]),
        ("write", {"path": "old.py", "content": "fresh = True"}, "File created."),
        ("TodoWrite", {"todos": [prose(0, 6)]}, "ok"),
        ("ToolSearch", {"query": "tax"}, prose(1, 6)),
        ("read", {"path": "a.py"}, NUMBERED[:1500]),
        ("exec", {"command": "make test", "description": "Run the tests"}, f"FAIL: tax\n{prose(2, 9)}"),
        ("exec", {"command": "cat a.py"}, SOURCE[:1200]),
    ]
    return [each for n, (tool, args, text) in enumerate(calls) for each in exchange("openai", n, text, tool, args)]


@scene(AT_ONCE | {"history.worth.weights": {"read": 900, "write": 900, "other": 100}})
def history_with_files(engine, _):
    reminder = {"role": "system", "content": "The user hasn't heard from you in a while."}
    messages = [user("Tidy up."), *file_work(), reminder, *loop("openai", 4, lines=8, start=10)]
    later = [reply("openai", "Done."), user("Now a.py."), *loop("openai", 4, lines=8, start=20)]
    yield assembled(engine, messages[:15])
    yield assembled(engine, messages)
    yield assembled(engine, [*messages, *later])
    yield assembled(engine, messages, compact=True)


@scene(AT_ONCE | {"capsule.early": True, "capsule.max_tokens": 120, "capsule.min_compress_tokens": 200})
def history_with_an_early_capsule(engine, _):
    yield assembled(engine, [user("Count the crates."), *loop("openai", 24, lines=8)])


@scene(EAGER | {"history.risk": 0, "history.sure_calls": 0, "history.payback_calls": 40, "history.calls_ahead": 9})
def history_with_nothing_to_spend(engine, _):
    yield from requests(engine, [user("Count the crates."), *loop("openai", 16, lines=8)], every=2)


@scene(EAGER | {"history.risk": 100, "history.payback_calls": 8, "cache.lookback": 1})
def history_past_the_lookback(engine, _):
    yield from requests(engine, [user("Count the crates."), *loop("anthropic", 20, lines=8)])


@scene(AT_ONCE | {"history.worth.weights": {"read": 9000, "other": 0}})
def history_with_stale_files(engine, _):
    work = [user("Tidy up."), *file_work(), *loop("openai", 6, lines=8, start=10)]
    yield engine.assemble(work, session="one turn").messages
    later = [reply("openai", "Done."), user("Now the crates."), *loop("openai", 6, lines=8, start=20)]
    yield engine.assemble([*work, *later], session="two turns").messages


@scene()
def history_that_was_refused(engine, _):
    yield assembled(engine, [user("Count the crates."), *loop("openai", 12, lines=8)], force=True)


@scene()
def history_with_a_users_refusal(engine, _):
    refused = exchange("openai", "no", f"User rejected this. {prose(0, 3)}")
    yield assembled(engine, [user("Count the crates."), *refused, *loop("openai", 6)], compact=True)


@scene()
def history_with_a_request_too_long(engine, _):
    yield assembled(engine, [user(prose(0, 100))], token_budget=600)


@scene()
def capsule_of_its_own_notes(engine, _):
    notes = engine.capsule(work(), session="s").text
    yield engine.capsule([reply("openai", notes), user("Go on.")], session="s")
