"""Recognises our own markers, so that a partial or redacted view is never saved over the real file."""

import re
from collections.abc import Iterator, Mapping
from string import Formatter

from stillroom.errors import in_time
from stillroom.evaluator.patterns import pattern
from stillroom.policy.model import Policy


def strings(value: object) -> Iterator[str]:
    """Every string inside JSON-like data."""
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            yield item
        elif isinstance(item, Mapping | list | tuple):
            pending += reversed(list(item.values() if isinstance(item, Mapping) else item))


def _as_regex(wording: str, fields: Mapping[str, str]) -> str:
    parts = Formatter().parse(wording)
    return "".join(
        re.escape(text) + (f"(?:{fields.get(name, fields['other'])})" if name else "") for text, name, *_ in parts
    )


class Markers:
    def __init__(self, policy: Policy) -> None:
        self._policy, guard = policy, policy.settings["guard"]
        # An empty wording would match first everywhere, and so hide every other marker.
        names = [name for name, guarded in guard["phrases"].items() if guarded and policy.phrases[name]]
        self._any = pattern("|".join(_as_regex(policy.phrases[name], guard["fields"]) for name in names) or "(?!)")

    def first_in(self, content: object) -> str | None:
        with in_time("the write guard"):
            for text in strings(content):
                if found := self._any.search(text, self._policy.deadline(len(text))):
                    return found[0]
        return None
