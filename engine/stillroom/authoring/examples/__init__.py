"""Runs the `tests` inside a policy's entries.

The tests of the top-level list `kind` are run by the module of that name in this package, which exposes

    def run(example: Example) -> Outcome

It goes through `example.engine`, as production does, and passes `example.trace` on where the engine takes one, so
that steps count towards coverage. An exception fails that one test. A test with `matches: false` is a near miss.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import prod
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from stillroom.authoring.yamltext import inline
from stillroom.engine import Engine
from stillroom.errors import InputError
from stillroom.evaluator.trace import Trace
from stillroom.policy.model import Entry
from stillroom.results import Distilled
from stillroom.spec import listed


class Outcome(NamedTuple):
    faults: Sequence[str]
    """One sentence for each expectation that does not hold. None means that the test passed."""
    output: str = ""
    """What came out, to be shown with a failure."""
    winner: str | None = None
    """The id of the entry that won."""


@dataclass
class Example:
    entry: Entry
    test: Mapping[str, Any]
    engine: Engine
    """On a throwaway store, which the other tests share."""
    session: str
    """A session that no other test uses."""
    folder: Path | None = None
    """Where fixtures are. None for a policy that is not a file."""
    trace: Trace = field(default_factory=lambda: Trace(perf_counter))

    @property
    def should_match(self) -> bool:
        return bool(self.test.get("matches", True))

    def text(self) -> str:
        """The test's `input`, or the content of its `file`, `repeat` times."""
        return input_of(self.test, self.folder, self.engine.results.max_chars)

    def fixture(self, name: str) -> str:
        return input_of({"file": name}, self.folder, self.engine.results.max_chars)

    def call(self) -> dict[str, Any]:
        return call_of(self.test)

    def contest(self, winner: str | None) -> Iterator[str]:
        """The fault, if this entry should have won and did not, or won a near miss."""
        if self.should_match and winner != self.entry.id:
            miss = next((each.miss for each in self.trace.attempts if each.entry == self.entry.key), None)
            reason = why_not(self.entry, miss) if miss else "the winner is tried first" if winner else ""
            won = f"'{winner}' won" if winner else "nothing won"
            yield f"{won}, not '{self.entry.id}'" + (f": {reason}" if reason else "")
        elif not self.should_match and winner == self.entry.id:
            yield f"'{winner}' won, but this is a near miss (matches: false)"

    def content(self, output: str, source: str | None = None) -> Iterator[str]:
        """The faults against `keeps` and `drops`. Given the `source`, it notices a `drops` that could never fail."""
        for text in listed(self.test.get("keeps")):
            if text not in output:
                absent = "" if source is None or text in source else ", and so does the input"
                yield f"keeps: the output lacks {text!r}{absent}"
        for text in listed(self.test.get("drops")):
            if text in output:
                yield f"drops: the output still holds {text!r}"
            elif source is not None and text not in source:
                yield f"drops: {text!r} is not in the input, so this checks nothing"


def input_of(test: Mapping[str, Any], folder: Path | None, max_chars: int) -> str:
    if "file" not in test:
        text = "".join(listed(test.get("input")))
    elif "input" in test:
        raise InputError("a test takes 'input' or 'file', not both")
    elif folder is None:
        raise InputError("a policy that is not saved cannot read fixtures")
    else:
        with (folder / test["file"]).open(encoding="utf-8", errors="surrogateescape", newline="") as file:
            text = file.read(max_chars + 1)
    if len(text) * (repeat := int(test.get("repeat", 1))) > max_chars:
        raise InputError(f"the input has more than {max_chars:,} characters (settings.distill.max_input_mb)")
    return text * repeat


def distill(engine: Engine, text: str, test: Mapping[str, Any], session: str, trace: Trace | None) -> Distilled:
    """Makes the call that a test describes."""
    if test.get("repeated"):
        engine.distill(text, **call_of({**test, "budget": 1}), session=session)
    return engine.distill(text, **call_of(test), session=session, trace=trace)


def call_of(test: Mapping[str, Any]) -> dict[str, Any]:
    """A test's keywords for `Engine.distill`."""
    command = {"command": test["command"]} if "command" in test else {}
    return {name: test.get(name) for name in ("exit_code", "intent", "budget")} | {
        "tool": test.get("tool", "exec" if command else None),
        "args": {**test.get("args", {}), **command},
    }


def why_not(entry: Entry, miss: str) -> str:
    """Words for the `miss` of an attempt in a trace."""
    if miss == "split":
        return f"the content is not in its format, {inline(entry.get('split'))}"
    if miss == "budget":
        return "it passes content whole, which a hard budget rules out"
    return f"{inline({miss: entry.get('when', {}).get(miss)}, 100)} does not hold"


def budget_in(trace: Trace) -> int:
    return round(prod(trace.factors.values()))
