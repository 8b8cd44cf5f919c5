"""A result that repeats lines of a file which are still in view points at them instead."""

from collections.abc import Iterator, Sequence
from itertools import compress, count
from typing import NamedTuple

from stillroom.policy.model import Policy
from stillroom.systems.history.entries import Swap
from stillroom.systems.history.rounds import Exchange
from stillroom.text.patterns import pattern
from stillroom.text.refs import ref_of
from stillroom.text.values import strings


class _Echo(NamedTuple):
    start: int
    stop: int
    source: Exchange


class Echoes:
    def __init__(self, policy: Policy) -> None:
        self._policy, self._settings = policy, policy.settings["history"]["echoes"]
        self._gutter = pattern(self._settings["gutter"])

    def pointing(self, exchange: Exchange, text: str, shown: Sequence[tuple[Exchange, str]]) -> Swap | None:
        """`shown` has the exchanges in view that may be pointed at, latest first, each with its output as sent."""
        lines = text.split("\n")
        if len(lines) < self._settings["min_lines"]:
            return None
        bare, ref, tokens = self._bare(text), ref_of(text), self._policy.tokenizer.count
        if bare != lines:  # then a line without a number is the tool's own remark, and must match nothing
            bare = [line if line != given else "\n" for line, given in zip(bare, lines, strict=True)]
        parts, needs, done = list[str](), set[str](), 0
        for start, stop, source in self._echoes(bare, [(exchange, ""), *shown]):
            # Its first and last line stay, so that the model can find the place.
            first, last = self._number(lines, start + 1), self._number(lines, stop - 2)
            phrase = "history_echo_of_call" if source is exchange else "history_echo"
            marker = self._policy.say(phrase, first=first, last=last, ref=ref)
            if tokens("\n".join(lines[start + 1 : stop - 1])) >= tokens(marker) + self._settings["min_saving"]:
                parts += [*lines[done : start + 1], marker]
                needs.update([] if source is exchange else [source.name])
                done = stop - 1
        return Swap("\n".join([*parts, *lines[done:]]), ref, None, tokens(text), sorted(needs)) if parts else None

    def _echoes(self, lines: list[str], shown: Sequence[tuple[Exchange, str]]) -> Iterator[_Echo]:
        """The longest run that starts at each line, from the top down."""
        least, places = self._settings["min_lines"], dict[tuple[str, ...], tuple[Exchange, list[str], int]]()
        wanted = set(_windows(lines, least))
        for source, output in shown:
            for text in (output * source.shows_files, *strings(source.call.args)):
                theirs = self._bare(text) if text.count("\n") >= least - 1 else []
                for at in compress(count(), map(wanted.__contains__, _windows(theirs, least))):
                    places.setdefault(tuple(theirs[at : at + least]), (source, theirs, at))
        start = 0
        while start < len(lines):
            size = 1
            if found := places.get(tuple(lines[start : start + least])):
                source, theirs, at = found
                most = min(len(lines) - start, len(theirs) - at)
                size = next((n for n in range(least, most) if lines[start + n] != theirs[at + n]), most)
                yield _Echo(start, start + size, source)
            start += size

    def _bare(self, text: str) -> list[str]:
        return self._gutter.sub("", text, self._policy.deadline(len(text))).split("\n")

    def _number(self, lines: list[str], at: int) -> int:
        """The line's number in its file, if the tool gave one."""
        found = self._gutter.match(lines[at], self._policy.deadline())
        return int("".join(filter(str.isdecimal, found[0])) or at + 1) if found else at + 1


def _windows(lines: list[str], size: int) -> Iterator[tuple[str, ...]]:
    return zip(*(lines[at:] for at in range(size)), strict=False)
