"""One compaction: what stands for the messages before the boundary."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from stillroom.history.entries import Part, Parts


class Plan(NamedTuple):
    id: str = ""
    boundary: int = 0
    covers: str = ""
    """The chain of the last message before the boundary."""
    kept: Sequence[int] = ()
    """Messages before the boundary that are still shown."""
    notes: str = ""
    parts: Mapping[str, Parts] = {}
    """Texts that this compaction shrank or redacted, by their message's chain."""
    bare: Sequence[str] = ()
    """Recent messages whose passages had to go, by their chains."""
    names: Sequence[str] = ()
    """The journal's lists of the keys that the stored messages had before redaction."""
    shell: Mapping[str, Any] = {}
    """An empty assistant message in the conversation's format."""
    root: str = ""
    ref: str = ""

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"parts": {chain: list(parts.items()) for chain, parts in self.parts.items()}}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(**{**stored, "parts": {chain: parts_from(rows) for chain, rows in stored["parts"].items()}})


def parts_from(rows: Sequence[Any]) -> Parts:
    return {slot: Part(*part) for slot, part in rows}
