"""Finds the secrets that a policy's entries describe: by their own shape, or by the name that they stand under."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from importlib import import_module
from itertools import accumulate, chain, pairwise
from math import log2
from operator import itemgetter
from string import ascii_letters, digits
from typing import NamedTuple

from stillroom.policy.model import Entry, Policy
from stillroom.spec import listed
from stillroom.text.literals import folded
from stillroom.text.patterns import Deadline, Gate, Match, Pattern, framed, pattern, patterns

_BLOCK_CHARS = 2**16
_KEYWORD_CHARS = 256  # blocks overlap by so much
_MATCH_CHARS = 2**14  # or else, at every keyword, the library scans all the rest for a character that it needs
_JUDGED_CHARS = 4000  # of a longer value, since an `allow` may take quadratic time
_DOCUMENT_CHARS = 8000
_NAME_CHARS = 100
_NAME_LETTERS = ascii_letters + digits + "_./-"
_REST_OF_NAME = re.compile(rf"[{_NAME_LETTERS}]{{0,{_NAME_CHARS}}}+")
_BETWEEN_WORDS = re.compile(r"[- ]+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ANY_WORD = re.compile(r"\w+")
_BY_NAME = -1
"""Stands for all entries with a `name`, which share one search."""


class Finding(NamedTuple):
    start: int
    end: int
    kind: str


def is_document(text: str) -> bool:
    """No name gives one away."""
    return len(text) > _DOCUMENT_CHARS and " " in text


def entropy(value: str) -> float:
    return -sum(count / len(value) * log2(count / len(value)) for count in Counter(value).values())


def passes_luhn(value: str) -> bool:
    figures = [int(char) for char in reversed(value) if char.isdecimal()]
    return (sum(figures[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in figures[1::2])) % 10 == 0


@lru_cache(maxsize=1024)
def _gated(source: str, *keywords: str) -> Pattern:
    own = Pattern(source)
    own.keywords = frozenset(map(folded, keywords)) if keywords and all(keywords) else None
    return own


def _wanted(entry: Entry) -> Pattern:
    source = entry.get("match", entry.get("name"))
    if "keywords" in entry:
        return _gated(source, *listed(entry["keywords"]))
    if "match" in entry:
        return pattern(source)
    # A name's words may be joined in any way, so only one of them can be looked for.
    words = [max(re.split(rb"[_\n]", each), key=len).decode() for each in pattern(source).keywords or ()]
    return _gated(source, *words)


def _in_characters(found: dict[bytes, list[int]], encoded: bytes) -> dict[bytes, list[int]]:
    """Turns positions in UTF-8 into positions in the text."""
    if encoded.isascii():
        return found
    places = sorted({*chain(*found.values())})
    sizes = (len(encoded[start:end].decode(errors="surrogatepass")) for start, end in pairwise([0, *places]))
    moved = dict(zip(places, accumulate(sizes), strict=True))
    return {word: list(map(moved.__getitem__, starts)) for word, starts in found.items()}


def _lines_around(text: str, positions: list[int], done: int) -> Iterator[tuple[int, int]]:
    for position in positions:
        if position >= done:
            start, end = text.rfind("\n", 0, position) + 1, text.find("\n", position)
            done = len(text) + 1 if end < 0 else end + 1
            yield start, done - 1


def _name_around(text: str, position: int) -> tuple[int, int, str]:
    """Where the name is, and how it reads. The word before a single word belongs to it, as in `API key`."""
    end = _REST_OF_NAME.match(text, position + 1).end()  # type: ignore[union-attr]
    window = text[end - _NAME_CHARS if end > _NAME_CHARS else 0 : end]
    lead = window.rstrip(_NAME_LETTERS)
    name = window[len(lead) + lead.endswith("\\") :]
    start = end - len(name)
    if lead.endswith(" ") and name.isalpha():
        name = window[len(lead[:-1].rstrip(ascii_letters)) :]
    return start, end, name


class Search:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        entries = policy.entries("redactions") if policy.settings["redact"]["enabled"] else []
        self._kinds = [(_wanted(entry), entry) for entry in entries]
        self._ungated: set[int] = set()
        self._kinds_with: dict[bytes, set[int]] = defaultdict(set)
        for position, (wanted, entry) in enumerate(self._kinds):
            kind = position if "match" in entry else _BY_NAME
            for kinds in [self._kinds_with[word] for word in wanted.keywords or ()] or [self._ungated]:
                kinds.add(kind)
        self._claiming = lru_cache(maxsize=4096)(self._entries_for)
        self._allowed: dict[tuple[str, str], list[Pattern]] = {}

    @cached_property
    def _gate(self) -> Gate:
        return Gate(wanted for wanted, _ in self._kinds)

    @cached_property
    def _named(self) -> list[tuple[Pattern, Entry, Pattern]]:
        """The entries with a `name`, each with a gate of what of its keywords can be part of one."""
        return [
            (wanted, entry, _gated("", *(word.strip(b"\"':=( ").decode() for word in wanted.keywords or ())))
            for wanted, entry in self._kinds
            if "match" not in entry
        ]

    def warm(self) -> Iterator[object]:
        """Compiles one thing after another that a search may need."""
        yield self._gate.scan(b"")
        yield self._entries_for("name")
        yield import_module(f"{__package__}.surroundings")
        for wanted, _ in reversed(self._kinds):
            yield wanted.compiled
        for _, entry in reversed(self._kinds):
            for sources in (entry.get("allow"), entry.get("allow_after"), *entry.get("allow_in", {}).values()):
                yield from (each.compiled for each in patterns(sources))

    def __call__(self, text: str) -> list[Finding]:
        """In the text's order. Keywords are found a block at a time, since a text may have one at every character."""
        found: list[Finding] = []
        named: list[int] = []
        done: dict[str, int] = defaultdict(int)
        deadline = None
        for offset in range(0, len(text), _BLOCK_CHARS):
            hits = self._hits(text, offset)
            named += sorted(hits.pop(_BY_NAME, ()))
            for kind in sorted(hits):
                wanted, entry = self._kinds[kind]
                deadline = deadline or self._policy.deadline(len(text))
                if done[entry.id] < len(text):
                    found += self._by_shape(wanted, entry, text, sorted(hits[kind]), done, deadline)
        if _BY_NAME in self._ungated:
            named = [word.start() for word in _ANY_WORD.finditer(text)]
        if named:
            found += self._by_name(text, named, self._policy.deadline(len(text) + _NAME_CHARS * len(named)))
        return sorted(found, key=itemgetter(0))

    def _hits(self, text: str, offset: int) -> dict[int, list[int]]:
        hits: dict[int, list[int]] = {kind: [] for kind in self._ungated}
        found = self._gate.scan(block := framed(text[offset : offset + _BLOCK_CHARS + _KEYWORD_CHARS]))
        for word, starts in _in_characters(found, block).items():
            shift = offset - (not word.startswith(b"\n"))  # a line feed belongs to the line after it
            own = [at + shift for at in starts[: bisect_left(starts, offset + _BLOCK_CHARS - shift)]]
            for kind in self._kinds_with[word]:
                last_word = max(0, word.decode().rstrip(" =").rfind(" ")) if kind == _BY_NAME else 0
                hits.setdefault(kind, []).extend([at + last_word for at in own] if last_word else own)
        return hits

    def _by_shape(
        self, wanted: Pattern, entry: Entry, text: str, hits: list[int], done: dict[str, int], deadline: Deadline
    ) -> Iterator[Finding]:
        """Advances `done`, the position up to which each entry has nothing more to find."""
        if entry.get("anchored") and "keywords" in entry and wanted.keywords:
            match_at, start = wanted.compiled.match, done[entry.id]
            reach = len(text) if entry.get("multiline") else _MATCH_CHARS
            for hit in hits:
                if hit >= start and (match := match_at(text, hit, hit + reach, False, False, deadline())):
                    if match.end() > hit + reach - _KEYWORD_CHARS:  # the value may go on
                        match = match_at(text, hit, len(text), False, False, deadline()) or match
                    start = done[entry.id] = match.end() - _KEYWORD_CHARS  # a value may end in the next one's name
                    yield from self._secrets_in(match, entry, deadline)
            return
        whole = wanted.keywords is None or entry.get("multiline")
        for start, end in [(0, len(text))] if whole else _lines_around(text, hits, done[entry.id]):
            done[entry.id] = end + 1
            for match in wanted.finditer(text, deadline, start, end):
                yield from self._secrets_in(match, entry, deadline)

    def _secrets_in(self, match: Match, entry: Entry, deadline: Deadline) -> Iterator[Finding]:
        for start, end in match.spans("secret" if "secret" in match.re.groupindex else 0):
            if start < end and self._is_secret(match.string[start:end], entry, deadline):
                yield Finding(start, end, entry.id)

    def _by_name(self, text: str, hits: list[int], deadline: Deadline) -> Iterator[Finding]:
        from stillroom.systems.redaction import pairs, surroundings

        done, kinds, columns = 0, dict[tuple[str, str, str, str], str | None](), surroundings.Columns(text)

        def secrets(values: Iterable[tuple[pairs.Value, str]]) -> Iterator[Finding]:
            for (first, last, form), between in values:
                if (pair := (name, value := text[first:last], form, between)) not in kinds:
                    kinds[pair] = self._kind_of(value, form, between, entries, deadline)
                if kind := kinds[pair]:
                    yield Finding(first, last, kind)

        for hit in hits:
            if hit < done:
                continue
            start, done, name = _name_around(text, hit)
            if start < done and (entries := self._claiming(name)):
                deadline()
                yield from (found := list(secrets((value, "") for value in pairs.values(text, start, done))))
                if not found or "[" in text[done : found[0].start]:  # a list may go on
                    yield from secrets((value, "") for value in columns.below(start, done))
                    yield from secrets(surroundings.nearby(text, start, done))

    def _entries_for(self, name: str) -> list[Entry]:
        words, deadline = _BETWEEN_WORDS.sub("_", name).strip("_"), self._policy.deadline()
        spelled = folded(name)
        possible = ((wanted, entry) for wanted, entry, gate in self._named if gate.most_matches(spelled))
        return [entry for wanted, entry in possible if wanted.search(words, deadline)]

    def _kind_of(self, value: str, form: str, between: str, entries: list[Entry], deadline: Deadline) -> str | None:
        for entry in entries if value and not is_document(value) else ():
            if (
                (form in entry["forms"] if "forms" in entry else form != "nearby")
                and self._is_secret(value, entry, deadline, form)
                and not (between and any(each.search(between, deadline) for each in patterns(entry.get("allow_after"))))
            ):
                return entry.id
        return None

    def _is_secret(self, value: str, entry: Entry, deadline: Deadline, form: str = "") -> bool:
        if (key := (entry.id, form)) not in self._allowed:
            lists = entry.get("allow"), entry.get("allow_in", {}).get(form), self._policy.settings["redact"]["allow"]
            # The shortest first, since it is the quickest to compile and to try.
            self._allowed[key] = patterns(sorted(dict.fromkeys(chain(*map(listed, lists))), key=len))
        value = value[:_JUDGED_CHARS]
        for each in self._allowed[key]:
            if each.search(value, deadline):
                return False
        return ("checksum" not in entry or passes_luhn(value)) and (
            "entropy" not in entry or entropy(value) >= entry["entropy"]
        )
