"""Replaces secrets with a marker."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from math import log2
from typing import NamedTuple

from stillroom.evaluator.literals import fold
from stillroom.evaluator.patterns import Deadline, Gate, Pattern, framed, pattern, patterns
from stillroom.policy.model import Entry, Policy
from stillroom.spec import listed


class Finding(NamedTuple):
    start: int
    end: int
    kind: str


def entropy(value: str) -> float:
    return -sum(count / len(value) * log2(count / len(value)) for count in Counter(value).values())


def passes_luhn(value: str) -> bool:
    digits = [int(char) for char in reversed(value) if char.isdecimal()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0


def _gated(entry: Entry) -> Pattern:
    if "keywords" not in entry:
        return pattern(entry["match"])
    own = Pattern(entry["match"])
    own.keywords = frozenset(fold(word) for word in listed(entry["keywords"]) if word) or None
    return own


def _lines_around(text: str, positions: list[int]) -> Iterator[tuple[int, int]]:
    end = -1
    for position in sorted(positions):
        if position > end:
            start, end = text.rfind("\n", 0, position) + 1, text.find("\n", position)
            end = len(text) if end < 0 else end
            yield start, end


class Redactor:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        entries = policy.entries("redactions") if policy.settings["redact"]["enabled"] else []
        self._kinds = [(_gated(entry), entry) for entry in entries]

    @cached_property
    def _gate(self) -> Gate:
        return Gate(wanted for wanted, _ in self._kinds)

    def __call__(self, text: str) -> str:
        """Keeps the text's line numbers. Raises TimeoutError, and the caller must then withhold the text."""
        parts, position = [], 0
        for start, end, kind in self.findings(text):
            if start >= position:
                parts += [text[position:start], self._policy.say("redacted", kind=kind)]
            parts.append("\n" * text.count("\n", max(start, position), end))
            position = max(position, end)
        return "".join([*parts, text[position:]]) if parts else text

    def findings(self, text: str) -> list[Finding]:
        """In the text's order. Of those that start together, the entry that is tried first comes first."""
        hits, deadline = self._gate.scan(framed(text)), self._policy.deadline(len(text))
        found: list[Finding] = []
        for wanted, entry in self._kinds:
            if wanted.keywords is None or wanted in hits:
                whole = wanted.keywords is None or entry.get("multiline")
                for start, end in [(0, len(text))] if whole else _lines_around(text, hits[wanted]):
                    for match in wanted.finditer(text, deadline, start, end):
                        group = "secret" if "secret" in match.re.groupindex else 0
                        if match[group] and self._is_secret(match[group], entry, deadline):
                            found.append(Finding(*match.span(group), entry.id))
        return sorted(found, key=lambda finding: finding.start)

    def _is_secret(self, value: str, entry: Entry, deadline: Deadline) -> bool:
        allowed = patterns(entry.get("allow")) + patterns(self._policy.settings["redact"]["allow"])
        return (
            ("checksum" not in entry or passes_luhn(value))
            and entropy(value) >= entry.get("entropy", 0)
            and not any(each.search(value, deadline) for each in allowed)
        )
