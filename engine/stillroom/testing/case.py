from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass(frozen=True)
class Case:
    """A tool's output and its call. The fields are those of a test in a policy."""

    input: str
    command: str | None = None
    tool: str | None = None
    args: dict[str, Any] = field(default_factory=dict)
    exit_code: int | None = None
    intent: str | None = None
    budget: int | None = None
    repeated: bool | None = None

    def as_test(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value not in (None, {})}
