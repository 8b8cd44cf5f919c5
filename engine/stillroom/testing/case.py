from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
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

    def thinned(self, still_fails: Callable[["Case"], bool]) -> "Case":
        """Without the lines that a failure does not need. Hypothesis alone leaves many: padding refills the size."""
        lines = self.input.splitlines(keepends=True)
        size = len(lines)
        while size := size // 2:
            for start in reversed(range(0, len(lines), size)):
                fewer = lines[:start] + lines[start + size :]
                if still_fails(replace(self, input="".join(fewer))):
                    lines = fewer
        return replace(self, input="".join(lines))
