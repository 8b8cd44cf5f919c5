"""Keeps a host's markers around every excerpt of untrusted content."""

from collections.abc import Callable

from stillroom.evaluator.facts import Facts
from stillroom.evaluator.patterns import pattern
from stillroom.formats.document import Say


def fence(original: str, facts: Facts, say: Say) -> Callable[[str], str] | None:
    """What to pass an excerpt of `original` through, or None if the host did not mark it."""
    markers = pattern(facts.settings["distill"]["untrusted_markers"])
    if not (found := markers.search(original, facts.deadline)):
        return None
    name = found.groupdict().get("id") or ""
    # An excerpt may hold only one half of an inner pair, and a stray closing marker would end the fence early.
    return lambda excerpt: say("untrusted", id=name, text=markers.sub(" ", excerpt, facts.deadline))
