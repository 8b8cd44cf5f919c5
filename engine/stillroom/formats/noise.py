"""Cleans terminal noise from a text without changing its line numbers."""

from collections.abc import Mapping, Sequence
from typing import Any

from stillroom.evaluator.patterns import Deadline, Match, pattern
from stillroom.spec import listed

_BLOCK_CHARS = 16384


def cleaned(text: str, noise: Sequence[Mapping[str, Any]], deadline: Deadline) -> str:
    """Works on blocks of whole lines, since most kinds of noise are in only a few."""
    blocks, start = [], 0
    while start < len(text):
        end = text.find("\n", start + _BLOCK_CHARS) + 1 or len(text)
        blocks.append(_cleaned_block(text[start:end], noise, deadline))
        start = end
    return "".join(blocks)


def _cleaned_block(text: str, noise: Sequence[Mapping[str, Any]], deadline: Deadline) -> str:
    breaks = text.count("\n")
    for entry in noise:
        if not any(map(text.__contains__, listed(entry.get("sign", "")))):
            continue
        wanted, replacement = pattern(entry["match"]), entry.get("replace", "")

        def with_breaks(found: Match, replacement: str = replacement) -> str:
            return replacement.replace("\n", " ") + "\n" * found[0].count("\n")

        quick = wanted.sub(replacement.replace("\\", "\\\\"), text, deadline)
        intact = quick is text or quick.count("\n") == breaks
        text = quick if intact else wanted.sub(with_breaks, text, deadline)
    return text
