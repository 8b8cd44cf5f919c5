"""What `Engine.distill` promises, and what rules declare. Each check takes a run and raises Broken."""

import json
import re
from collections.abc import Iterator
from string import Formatter

from stillroom.authoring.examples import call_of
from stillroom.distill.call import Call
from stillroom.evaluator.patterns import pattern, patterns
from stillroom.formats import noise
from stillroom.formats.lines import split_lines
from stillroom.testing.bench import Broken, Check, Run

_LEAST_SECRET_CHARS = 8
# The packer chooses by estimates, so lines that fit only just are not held against a rule.
_SURELY_FITS = 0.8


def no_rule_fails(run: Run) -> None:
    if run.view.error:
        raise Broken(run.view.error)


def within_budget(run: Run) -> None:
    """Content within its threshold passes byte for byte, and no view exceeds its budget or its input."""
    view, count = run.view, run.policy.tokenizer.count
    if not view.ref:
        if view.text != run.whole:
            raise Broken("the content was changed, though it has no ref")
        excused = view.error or not run.trace.factors or (view.rule and not run.case.budget) or _is_exempt(run)
        if not excused and count(view.text) > run.budget:
            raise Broken(f"{count(view.text):,} tokens passed whole, over a budget of {run.budget:,}")
    elif count(run.whole) <= run.budget:
        raise Broken(f"content within its threshold of {run.budget:,} tokens was distilled")
    elif count(view.text) > (run.case.budget or run.budget):
        raise Broken(f"the view has {count(view.text):,} tokens, over its budget of {run.budget:,}")


def deterministic(run: Run) -> None:
    if run.bench.distill(run.bench.twin, run.case).text != run.view.text:
        raise Broken("a second engine gave other bytes for the same input")


def recallable(run: Run) -> None:
    """A view names its ref, and the ref gives the original back. Without a store, the content passes whole."""
    if not (ref := run.view.ref):
        return
    if run.bench.engine.original(ref) != run.original:
        raise Broken("the stored original differs from the input")
    if ref not in run.view.text and not (_is_stub(run) or _is_complete(run)):
        raise Broken("the view does not name its ref")
    if (view := run.bench.distill(run.bench.storeless, run.case)).text != run.whole or view.ref:
        raise Broken("the original could not be stored, yet the content did not pass whole")


def gaps_marked(run: Run) -> None:
    """In a view of lines or of a file, each line is shown as it was, or covered by a marker in its place."""
    units, kept, gaps = run.trace.units, set(run.trace.kept), list(_gaps(run))
    if not (run.rule and run.view.ref and units) or _is_stub(run):
        return
    split = run.rule.get("split", "lines")
    if "lines" not in ([split] if isinstance(split, str) else split) and not (gaps and _is_file(run)):
        return  # other formats rewrite what they show
    text, lines = run.view.text, split_lines(_as_read(run))
    cut = {number for index, number in enumerate(units.lines or ()) if index not in kept}
    position, number = 0, 1
    for start, end, first, last in [*gaps, (len(text), len(text), len(lines) + 1, 0)]:
        for shown in range(number, first):
            if shown in cut and run.policy.say("line_part_omitted", line=shown) in text:
                continue
            if shown > len(lines) or (position := text.find(lines[shown - 1], position, start)) < 0:
                raise Broken(f"line {shown} is neither shown as it was nor marked as omitted")
        position, number = end, last + 1


def shape_kept(run: Run) -> None:
    """A file's view says that it is partial, and shortened JSON still parses. `gaps_marked` compares the lines."""
    if not run.view.ref or _is_stub(run):
        return
    if not (run.bench.engine.check_write(run.view.text) or _is_complete(run)):
        raise Broken("the view holds no marker that says it is partial")
    if _is_json(run.whole) and not _is_file(run) and not _is_json(run.view.text):
        raise Broken("the input is JSON, and its view does not parse")


def failure_visible(run: Run) -> None:
    """A failed command never reads as a success."""
    if (code := run.case.exit_code) and run.view.ref and not _is_stub(run):
        said = run.policy.say("failed", exit_code=code, notice="\0").split("\0")
        if str(code) not in "".join(said) or not all(part in run.view.text for part in said):
            raise Broken(f"the view does not say that the command failed with exit code {code}")


def fails_open(run: Run) -> None:
    """Out of time, a rule passes the content whole and says so; redaction withholds it."""
    view = run.bench.distill(run.bench.hurried, run.case)
    if view.error and "withheld" in view.error:
        notice = run.policy.say("withheld")
        notice = run.policy.say("failed", exit_code=run.case.exit_code, notice=notice) if run.case.exit_code else notice
        if not notice.startswith(view.text):
            raise Broken("redaction failed, yet content was shown")
    elif view.text != (run.whole if view.error else run.view.text):
        raise Broken("a rule ran out of time, and the content neither passed whole nor was reported")


def no_secrets(run: Run) -> None:
    """What is detected in a line on its own reaches neither the view nor the store when the line is among others."""
    redact, lines = run.bench.engine.results.redact, set(run.case.input.split("\n"))
    if not redact.findings(run.case.input) and run.original == run.case.input:
        return
    values = {line[found.start : found.end] for line in lines for found in redact.findings(line)}
    harmless = "\n".join(map(redact, lines))
    for value in sorted(values):
        if len(value) >= _LEAST_SECRET_CHARS and value not in harmless and value in run.view.text + run.original:
            raise Broken(f"the secret {value!r} got through", drops=[value])


def declared_properties(run: Run) -> None:
    """The winning rule's `properties`."""
    units, kept = run.trace.units, run.trace.kept
    if not (run.rule and run.view.ref and units):
        return
    shown, deadline = {units.texts[index] for index in kept}, run.policy.deadline(len(run.whole))
    for claim in run.rule.get("properties", []):
        for name, source in claim.items():
            found = [text for text in units.texts if pattern(source).search(text, deadline)]
            if name == "never_shown" and (leaked := next((text for text in found if text in shown), None)) is not None:
                raise Broken(f"never_shown: {leaked!r} matches '{source}', but is shown", drops=[leaked])
            lost = next((text for text in found if text not in shown), None)
            if name == "survives" and lost is not None and _fit(run, found):
                wanted = f"\n{lost}" if lost in run.view.text else lost  # it may be a part of a line that is shown
                raise Broken(f"survives: {lost!r} matches '{source}', but is left out", keeps=[wanted])


CHECKS: list[Check] = [
    no_rule_fails,
    declared_properties,
    within_budget,
    deterministic,
    recallable,
    gaps_marked,
    shape_kept,
    failure_visible,
    fails_open,
    no_secrets,
]


def _fit(run: Run, texts: list[str]) -> bool:
    marker = run.policy.say("lines_omitted", first=len(run.whole), last=len(run.whole))
    frame = run.policy.say("header", notice=_notice(run, "notice"), lines=len(run.whole))
    view = f"\n{marker}\n".join([frame, *texts, ""])
    return run.policy.tokenizer.count(view) <= run.budget * _SURELY_FITS


def _notice(run: Run, phrase: str) -> str:
    notice, code = run.policy.say(phrase, ref=run.view.ref), run.case.exit_code
    return run.policy.say("failed", exit_code=code, notice=notice) if code else notice


def _is_stub(run: Run) -> bool:
    """A budget too small for any view gets as much of one short notice as it holds."""
    return _notice(run, "nothing_shown").startswith(run.view.text)


def _is_complete(run: Run) -> bool:
    """A format may make room by layout alone, and then has nothing to mark."""
    shown = iter(run.view.text)
    return all(char in shown for char in re.sub(r"\\u[0-9a-fA-F]{4}|[^A-Za-z0-9]", "", _as_read(run)))


def _is_file(run: Run) -> bool:
    won = {attempt.entry for attempt in run.trace.attempts if attempt.miss is None}
    return any(each.key in won and each.get("category") == "file" for each in run.policy.entries("classifiers"))


def _cleaned(run: Run) -> str:
    return noise.cleaned(run.whole, run.policy.settings["distill"]["noise"], run.policy.deadline(len(run.whole)))


def _as_read(run: Run) -> str:
    """A file's lines are shown byte for byte; others lose their terminal noise, and any secret that it hid."""
    return run.whole if _is_file(run) else run.bench.engine.redact(_cleaned(run))


def _is_exempt(run: Run) -> bool:
    settings = run.policy.settings
    if Call(call_of(run.case.as_test())["tool"] or "").family(settings) in settings["distill"]["exempt_families"]:
        return True
    deadline, wanted = run.policy.deadline(len(run.whole)), patterns(settings["distill"]["preserve"])
    return any(each.search(text, deadline) for each in wanted for text in (run.whole, _cleaned(run)))


def _is_json(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict | list)
    except (ValueError, RecursionError):
        return False


def _gaps(run: Run) -> Iterator[tuple[int, int, int, int]]:
    """Where each line marker starts and ends in the view, and the first and last line that it stands for."""
    phrases = (Formatter().parse(run.policy.phrases[name]) for name in ("lines_omitted", "line_omitted"))
    shapes = ("".join(re.escape(text) + ("([0-9]+)" if name else "") for text, name, *_ in each) for each in phrases)
    for found in re.finditer(f"^(?:{'|'.join(shapes)})$", run.view.text, re.MULTILINE):
        if (numbers := [int(each) for each in found.groups() if each]) and found[0] not in run.whole:
            yield *found.span(), min(numbers), max(numbers)
