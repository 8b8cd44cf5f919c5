"""What an id in a policy names."""

from typing import Any, NamedTuple


class Target(NamedTuple):
    """An entry, a group, or a step of either."""

    kind: str
    name: str
    holder: dict[str, Any]
    """The entry, or the mapping of all groups."""
    step: str = ""

    @property
    def field(self) -> str:
        """Where the holder has the steps."""
        return self.name if self.kind == "groups" else "steps"

    @property
    def prefix(self) -> str:
        """Of the origins of the holder's fields."""
        return "groups" if self.kind == "groups" else f"{self.kind}.{self.name}"
