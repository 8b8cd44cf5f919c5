"""Cleans terminal noise from a text without changing its line numbers."""

from collections.abc import Mapping, Sequence

from stillroom.evaluator.patterns import Deadline, Match, framed, pattern


def cleaned(text: str, noise: Sequence[Mapping[str, str]], deadline: Deadline) -> str:
    folded, breaks = framed(text), text.count("\n")
    for entry in noise:
        wanted, replacement = pattern(entry["match"]), entry.get("replace", "")
        if not wanted.may_match(folded):
            continue

        def with_breaks(found: Match, replacement: str = replacement) -> str:
            return replacement.replace("\n", " ") + "\n" * found[0].count("\n")

        quick = wanted.sub(replacement.replace("\\", "\\\\"), text, deadline)
        if quick != text:
            text = quick if quick.count("\n") == breaks else wanted.sub(with_breaks, text, deadline)
            folded = framed(text)
    return text
