"""JSON-like data, and the texts inside it."""

from collections.abc import Iterator, Mapping
from typing import Any

Json = Mapping[str, Any]


class Parsed(dict[str, Any]):
    """A message that we parsed ourselves. It holds only JSON and nobody edits it, so it is never checked or copied."""


def as_parsed(value: Any) -> Any:
    return Parsed(value) if type(value) is dict else value


def strings(value: object) -> Iterator[str]:
    """Every string inside JSON-like data."""
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            yield item
        elif isinstance(item, Mapping | list | tuple):
            pending += reversed(list(item.values() if isinstance(item, Mapping) else item))


def value_at(value: Any, *path: str) -> Any:
    """None where the path leads nowhere."""
    for key in path:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value
