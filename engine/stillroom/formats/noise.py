"""Cleans terminal noise from a text without changing its line numbers."""

from collections.abc import Mapping, Sequence

from stillroom.evaluator.patterns import Deadline, Match, framed, pattern


def cleaned(text: str, noise: Sequence[Mapping[str, str]], deadline: Deadline) -> str:
    """An entry is tried only if the text, as it came, holds one of its keywords."""
    folded, breaks = framed(text), text.count("\n")
    for entry in noise:
        wanted, replacement = pattern(entry["match"]), entry.get("replace", "")
        if not wanted.may_match(folded):
            continue

        def with_breaks(found: Match, replacement: str = replacement) -> str:
            return replacement.replace("\n", " ") + "\n" * found[0].count("\n")

        quick = wanted.sub(replacement.replace("\\", "\\\\"), text, deadline)
        intact = quick is text or quick.count("\n") == breaks
        text = quick if intact else wanted.sub(with_breaks, text, deadline)
    return text
