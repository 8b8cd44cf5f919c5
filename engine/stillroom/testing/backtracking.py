"""Hunts for text on which a regex backtracks catastrophically."""

import re
from collections.abc import Iterator
from contextlib import suppress
from random import Random
from time import process_time
from typing import NamedTuple

import regex

from stillroom.evaluator.patterns import pattern
from stillroom.testing.samples import Node, parse, sample

# On 2,000 characters, quadratic work takes under a tenth of a second and cubic work seconds.
CHARS, SECONDS = 2000, 0.5
# A shorter probe comes first, since nearly every attack is harmless.
_PROBE_CHARS, _PROBE_SECONDS = 160, 0.001
_PUMPS = 5
_SHRUNK_TIMES = (40, 160, 640)


class Attack(NamedTuple):
    """The text is `prefix + pump * times + suffix`."""

    prefix: str
    pump: str
    suffix: str
    times: int = 0

    @property
    def text(self) -> str:
        return self.prefix + self.pump * self.times + self.suffix

    def __str__(self) -> str:
        return f"{self.prefix!r} + {self.pump!r} * {self.times} + {self.suffix!r}".removeprefix("'' + ")


def attack_on(source: str, chars: int = CHARS, seconds: float = SECONDS) -> Attack | None:
    """A text of about `chars` characters at most, on which the regex needs more than `seconds` of processor time."""
    compiled = pattern(source).compiled
    for attack in dict.fromkeys(_attacks(source)):
        probe = attack._replace(times=max(_SHRUNK_TIMES[0], _PROBE_CHARS // len(attack.pump)))
        full = attack._replace(times=max(probe.times, chars // len(attack.pump)))
        if _outlasts(compiled, probe.text, _PROBE_SECONDS) and _outlasts(compiled, full.text, seconds):
            shorter = (attack._replace(times=times) for times in _SHRUNK_TIMES if times < full.times)
            return next((each for each in shorter if _outlasts(compiled, each.text, seconds)), full)
    return None


def _outlasts(compiled: regex.Pattern[str], text: str, seconds: float) -> bool:
    """Processor time decides, so that a busy machine gives the same answer whichever clock the timeout reads."""
    timeout = seconds * 1.1
    while True:
        started, finished = process_time(), False
        with suppress(TimeoutError):
            compiled.search(text, concurrent=False, timeout=timeout)
            finished = True
        if (outlasted := process_time() - started > seconds) or finished:
            return outlasted
        timeout *= 2


def _attacks(source: str) -> Iterator[Attack]:
    """Reach a loop, go round it many times, then fail. A whole match at the end defeats the engine's shortcuts."""
    if (tree := parse(source)) is None:
        words = re.findall(r"\w+", source)
        yield from (Attack("", pump, "\x01" + "".join(words)) for pump in [*words, *sorted(set(source)), " ", "0"])
        return
    random, whole = Random(0), sample(tree, None)
    stoppers = ["!", "\n", *(found[-1] for found in re.findall(r"\[\^\\?[^\w\\]", source)[:2])]
    for prefix, body in _loops(tree, ""):
        for pump in filter(None, [sample(body, None), *(sample(body, random) for _ in range(_PUMPS))]):
            yield from (Attack(prefix, pump, stopper + end) for stopper in stoppers for end in ("", whole + stopper))


def _loops(nodes: list[Node], prefix: str) -> Iterator[tuple[str, list[Node]]]:
    """The body of each loop, with a text that leads up to it."""
    for op, argument in nodes:
        if op.name.endswith("_REPEAT") and argument[1] > 1:
            yield prefix, argument[2]
        if op.name == "BRANCH":
            parts = argument[1]
        elif op.name == "ATOMIC_GROUP":
            parts = [argument]
        else:
            parts = [argument[-1]] if op.name.endswith(("_REPEAT", "SUBPATTERN", "ASSERT", "ASSERT_NOT")) else []
        for part in parts:
            yield from _loops(part, prefix)
        prefix += sample([(op, argument)], None)
