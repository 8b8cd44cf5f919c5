"""A policy's regexes: compiled on first use, gated by keyword, and never run without a timeout."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import repeat
from typing import Any

import regex
from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

from stillroom.spec import listed
from stillroom.text.literals import Words, enclosed, fold, is_anchored, keywords

Deadline = Callable[[], float]
"""Returns the seconds that are left, or raises TimeoutError."""
Match = regex.Match[str]
Replacement = str | Callable[[Match], str]
MAX_REPEAT = 100_000
_STRUCTURE = re.compile(r"\\.|\[(?:\\.|[^]\\])*+\]|(\()|(\))?\{(\d{1,30})[,}]|(\))")


def _unrolled(source: str) -> int:
    """The largest product of the least counts of nested repeats."""
    widest = [1]
    for opens, repeats_group, count, closes in _STRUCTURE.findall(source):
        inner = widest.pop() if (repeats_group or closes) and len(widest) > 1 else 1
        widest[-1] = max(widest[-1], inner * int(count or 1))
        if opens:
            widest.append(1)
    return max(widest)


class Pattern:
    def __init__(self, source: str) -> None:
        self.source = source

    @cached_property
    def compiled(self) -> regex.Pattern[str]:
        """Raises regex.error. Compiling unrolls counted repeats, and no timeout covers that, so they are limited."""
        if _unrolled(self.source) > MAX_REPEAT:
            raise regex.error(f"it repeats something more than {MAX_REPEAT:,} times")
        # The library's own cache evicts by the global `random`, which would disturb a host that seeds it.
        return regex.compile(self.source, regex.MULTILINE, cache_pattern=False)

    @cached_property
    def keywords(self) -> Words | None:
        return keywords(self.source)

    def most_matches(self, text: bytes) -> int:
        """How many lines of a short folded text can match, as far as keywords tell."""
        return len(self._finder.find_matches_as_indexes(text, overlapping=True)) if self.keywords else len(text)

    @cached_property
    def _finder(self) -> BytesAhoCorasick:
        return _automaton(tuple(self.keywords or ()))

    @cached_property
    def _is_anchored(self) -> bool:
        return is_anchored(self.source)

    def search(self, text: str, deadline: Deadline) -> Match | None:
        # This runs once a line, and keywords would double its time: pos, endpos, concurrent, partial, timeout.
        return self.compiled.search(text, None, None, False, False, deadline())

    def in_each(self, texts: Iterable[str], deadline: Deadline, are_lines: bool = True) -> Iterator[Match | None]:
        """In a single line `^` holds only at the start, but the library would try it at every place."""
        find = self.compiled.match if are_lines and self._is_anchored else self.compiled.search
        return map(find, texts, *map(repeat, (None, None, False, False)), iter(deadline, None))

    def match(self, text: str, deadline: Deadline) -> Match | None:
        return self.compiled.match(text, concurrent=False, timeout=deadline())

    def finditer(self, text: str, deadline: Deadline, start: int = 0, end: int | None = None) -> Iterator[Match]:
        """The library's clock also runs while other threads work between matches, so the deadline decides."""
        found = None
        while True:
            seconds = deadline()
            try:
                for found in self.compiled.finditer(text, start, end, concurrent=False, timeout=seconds):
                    yield found
                return
            except TimeoutError:
                start = found.end() if found else start

    def findall(self, text: str, deadline: Deadline) -> list[Any]:
        return self.compiled.findall(text, None, None, False, False, deadline())

    def sub(self, replacement: Replacement, text: str, deadline: Deadline) -> str:
        return self.compiled.sub(replacement, text, concurrent=False, timeout=deadline())


pattern = lru_cache(maxsize=4096)(Pattern)


def patterns(sources: str | list[str] | None) -> list[Pattern]:
    return [pattern(source) for source in listed(sources)]


def framed(text: str) -> bytes:
    """The form in which keywords are looked for."""
    return fold(enclosed(text))


@lru_cache(maxsize=256)
def _automaton(words: tuple[bytes, ...]) -> BytesAhoCorasick:
    """Rules that use the same group of steps have the same keywords."""
    return BytesAhoCorasick(words, implementation=Implementation.DFA)


@lru_cache(maxsize=16)
def _finder(signs: tuple[str, ...]) -> BytesAhoCorasick:
    # Only for this kind of match does the library use vector instructions, which are forty times as fast.
    return BytesAhoCorasick(list(map(str.encode, signs)), matchkind=MatchKind.LeftmostFirst)


def surroundings(signs: tuple[str, ...], text: str, reach: int) -> Iterator[tuple[str, str]]:
    """Each of a few plain texts that occurs, with so many bytes around it."""
    encoded = text.encode()
    for sign, start, _ in _finder(signs).find_matches_as_indexes(encoded):
        yield signs[sign], encoded[max(0, start - reach) : start + reach].decode(errors="ignore")


class Gate:
    """Finds the keywords of many patterns in one pass over a text."""

    def __init__(self, gated: Iterable[Pattern]) -> None:
        self._gated = list(gated)

    @cached_property
    def _words(self) -> tuple[bytes, ...]:
        return tuple(sorted({word for each in self._gated for word in each.keywords or ()}))

    @cached_property
    def _automaton(self) -> BytesAhoCorasick:
        return _automaton(self._words)

    def scan(self, text: bytes) -> dict[bytes, list[int]]:
        """The keywords that a folded text holds, and where each starts."""
        found: dict[int, list[int]] = defaultdict(list)
        for word, start, _ in self._automaton.find_matches_as_indexes(text, overlapping=True):
            found[word].append(start)
        return {self._words[word]: starts for word, starts in found.items()}
