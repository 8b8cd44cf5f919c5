"""What a replay found."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, Self


class Unmatched(NamedTuple):
    """An output that only a general rule took."""

    tokens: int
    tokens_out: int
    rule: str | None
    call: str
    where: str


@dataclass
class Tally:
    def __add__(self, other: Self) -> Self:
        return type(self)(*(getattr(self, each.name) + getattr(other, each.name) for each in fields(self)))


@dataclass
class Saving(Tally):
    results: int = 0
    tokens_in: int = 0
    tokens_out: int = 0

    @property
    def saved(self) -> int:
        return self.tokens_in - self.tokens_out


@dataclass
class Totals(Tally):
    calls: int = 0
    tokens: int = 0
    cost: float = 0
    facts: int = 0
    facts_in_view: int = 0
    edits: int = 0
    edits_in_view: int = 0
    compactions: int = 0
    over_budget: int = 0
    """Requests that did not fit the token budget."""
    withheld_calls: int = 0
    """Calls of a tool that the request did not offer."""
    failures: int = 0


@dataclass
class Outcome:
    """Of one transcript, as recorded or under one policy."""

    totals: Totals = field(default_factory=Totals)
    sizes: list[int] = field(default_factory=list)
    """The tokens of each request."""
    compacted_at: list[int] = field(default_factory=list)
    """Positions in `sizes`."""
    rules: dict[str, Saving] = field(default_factory=dict)
    unmatched: list[Unmatched] = field(default_factory=list)


class Replayed(NamedTuple):
    name: str
    format: str
    outcomes: list[Outcome]
    """As recorded, and then under each policy."""


def combined(outcomes: Iterable[Outcome], listed_outputs: int) -> Outcome:
    whole = Outcome()
    for outcome in outcomes:
        whole.totals += outcome.totals
        whole.unmatched += outcome.unmatched
        whole.rules |= {rule: whole.rules.get(rule, Saving()) + saving for rule, saving in outcome.rules.items()}
    whole.rules = dict(sorted(whole.rules.items(), key=lambda row: -row[1].saved))
    whole.unmatched = sorted(whole.unmatched, key=lambda each: -each.tokens)[:listed_outputs]
    return whole


def totals_json(outcome: Outcome, recorded: Outcome) -> dict[str, Any]:
    totals, before = outcome.totals, recorded.totals
    saved = {"tokens_saved": before.tokens - totals.tokens, "cost_saved": round(before.cost - totals.cost, 1)}
    return vars(totals) | {"cost": round(totals.cost, 1)} | saved
