from scenes import LOG, NUMBERED, PATCH, SOURCE, UNSEEN, VALUES, scene, shell, words

VALUES["tokens.encoding"] = "cl100k_base"
VALUES["relevance.language"] = "finnish"
for category in ("tool_output", "patch", "file_content"):
    VALUES[f"distill.{category}_max_tokens"] = 300
UNSEEN["evaluator.timeout_ms"] = "a time limit"
UNSEEN["distill.summary_timeout_ms"] = "a time limit"


@scene()
def distill_log(engine, _):
    yield engine.distill(LOG, exit_code=1, session="s")
    yield engine.call_tool("distill_status", session="s")
    yield engine.distill(LOG, "recall")


@scene({"distill.aggressiveness": "conservative"})
def distill_little(engine, _):
    yield engine.distill(LOG)


@scene({"distill.aggressiveness": "aggressive"})
def distill_much(engine, _):
    yield engine.distill(LOG)


@scene()
def shell_commands(engine, _):
    yield shell(engine, "bash -c 'cd app && sudo -u ci pytest | tail -500'", LOG, budget=150)


@scene({"distill.model": "local/small"})
def distill_by_model(engine, _):
    yield engine.distill(LOG * 2, exit_code=1)


@scene({"distill.asked_for_max_tokens": 0, "distill.round_trip_tokens": 0})
def distill_patch(engine, _):
    yield shell(engine, "git diff", PATCH)


@scene()
def names_and_files(engine, _):
    yield engine.distill(NUMBERED, "read", {"path": "basket.py"}, budget=400)
    yield engine.distill(SOURCE * 3, "read", {"path": "basket.py"})


@scene()
def evaluator_on_prose(engine, _):
    lines = [f"{words(n, 9)} shop/pricing/regional/tables/of/{n}/vat_rates.csv" for n in range(60)]
    yield engine.distill("\n".join([*lines[:30], "fatal: no barge", *lines[30:]]), budget=300)


@scene()
def relevance_and_packer(engine, _):
    lines = [words(n, 3 + n * 7 % 30) + (" load_cargo", " seaharbour", " tides", "", "")[n % 5] for n in range(70)]
    asked = {"query": "the harbour pilots are weighing it with load_cargo at tide"}
    yield engine.distill("\n".join(lines), "lookup", asked, budget=300)


@scene()
def recall_and_guard(engine, _):
    view = engine.distill(f"{LOG}{words(1, 60)} anchor\n", budget=100)
    for how in ({}, {"grep": "anchor"}, {"query": "module renders"}):
        yield engine.recall(view.ref or "", **how)
    yield engine.check_write(view.text)


@scene()
def asked_for_and_asked_again(engine, _):
    yield engine.distill(SOURCE * 9, "read", {"path": "basket.py"})
    yield engine.distill(LOG * 2, "read", {"path": "build.log"})
    for command, took in (("./ci.sh", 1), ("./ci.sh", 2), ("./ci.sh | tail -999", 3)):
        yield shell(engine, command, f"{LOG * 2}took {took} s\n")
    yield engine.call_tool("distill_status")


@scene()
def odd_lines_and_folds(engine, _):
    lines = [
        f"10:{n // 60:02}:{n % 60:02} moved {words(n, 2)} to bay {n % 3} in {n * n % 977} ms done" for n in range(600)
    ]
    for at in range(40, 600, 70):
        lines[at] = lines[at].replace("moved", ("lost", "sank", "dropped")[at % 3]).replace("bay", "sea" * (at % 4))
    lines[300:300] = ["[90 lines truncated]", *(f"10:05:00 code {7 if n == 9 else 5 + n % 2}" for n in range(24))]
    for exit_code in (0, 1):
        yield engine.distill("\n".join(lines), exit_code=exit_code, budget=600)
    steady = [f"moved {words(n, 2)} to bay in {5 + n % 2} ms" for n in range(400)]
    steady[150], steady[300] = "moved one crate to sea in 5 ms", "moved one crate to bay in 7 ms"
    yield engine.distill("\n".join(steady), exit_code=1, budget=300)
    yield engine.distill("\n".join([*steady[:90], f"sank: {words(0, 40)}", *steady[90:]]), exit_code=1, budget=300)
    steady[220] = "the key went overboard"
    yield engine.distill("\n".join([*steady, *(words(n, 3) for n in range(400))]), exit_code=1, budget=300)
    counted = [f"{words(n, 3)} [crane]: lifted={(4, 6, 6, 9)[n % 4]} {words(-n, 1)}" for n in range(400)]
    counted[200] = counted[204].replace("4", "500")
    mixed = [line for n, each in enumerate(counted) for line in (each, f"{words(n, 1)} {words(n + 1, 2)[::-1]}")]
    yield engine.distill("\n".join(mixed), exit_code=1, budget=300)
    yield engine.distill(
        "n,lifted\n" + "".join(f"{n},{5 if n == 200 else n % 2 * 9}\n" for n in range(400)), budget=200
    )
