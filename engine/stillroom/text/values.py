"""The texts inside JSON-like data."""

from collections.abc import Iterator, Mapping
from typing import Any

Json = Mapping[str, Any]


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
