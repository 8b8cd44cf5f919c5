"""The one packer: fills a token budget with the best units."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from stillroom.evaluator.units import Units
from stillroom.tokens import Tokenizer

Render = Callable[[list[int]], str]


class Packed(NamedTuple):
    text: str
    tokens: int
    kept: list[int]


def pack(
    units: Units, render: Render, budget: int, tokenizer: Tokenizer, tuning: Mapping[str, Any], gap: int = 0
) -> Packed | None:
    """The best rendering within `budget`, or None if not even an empty one fits.

    Pinned units come first, then units by score over a power of their cost. `gap` is what the renderer spends
    on marking a run of omitted units. Costs only steer the choice: what is counted is the rendered text.
    """

    def rendered(kept: list[int]) -> Packed:
        text = render(kept)
        return Packed(text, tokenizer.count(text), kept)

    best = rendered([])
    if best.tokens > budget:
        return None
    shelf = _Shelf(units, budget, tokenizer, tuning, gap)
    frame, allowance = best.tokens, budget - best.tokens
    fitting, overflowing = 0, None
    for attempt in range(1, budget + 2):
        kept, spent = shelf.fill(allowance)
        if kept == best.kept:
            break
        trial = rendered(kept)
        if trial.tokens > budget:
            overflowing = allowance
        else:
            best, fitting = trial, allowance
            if attempt >= tuning["attempts"] or trial.tokens >= budget * tuning["full_enough"]:
                break
        target = budget * (1 + tuning["full_enough"]) / 2 - frame
        allowance = int(spent * target / max(trial.tokens - frame, 1))
        if overflowing is not None and (attempt > tuning["attempts"] or not fitting < allowance < overflowing):
            allowance = (fitting + overflowing) // 2
    return best


class _Shelf:
    """The units worth considering, best first. Only these are ever counted."""

    def __init__(self, units: Units, budget: int, tokenizer: Tokenizer, tuning: Mapping[str, Any], gap: int) -> None:
        self._units, self._gap = units, gap
        self._shown = shown = units.shown or units.texts
        scores, power = units.scores, tuning["cost_power"]
        padding, width = tuning["cost_padding"], tuning["chars_per_token"]
        room = budget * width * tuning["lookahead"]

        guesses = [score / (len(text) / width + padding) ** power for score, text in zip(scores, shown, strict=True)]
        by_guess = sorted(range(len(units)), key=guesses.__getitem__, reverse=True)
        decided = units.pinned | units.dropped
        free = self._first((index for index in by_guess if scores[index] > 0 and index not in decided), room)
        pinned = self._first(iter(self._distinct_first(sorted(units.pinned, key=lambda i: (-scores[i], i)))), room)

        needed = list({each for index in pinned + free for each in self._lineage(index)})
        counts = tokenizer.count_each([shown[index] + "\n" for index in needed])
        self._costs = costs = dict(zip(needed, counts, strict=True))
        self._order = pinned + sorted(free, key=lambda index: -scores[index] / (costs[index] + padding) ** power)
        self._bridge_chars = gap * tuning["bridge_chars_per_token"]

    def _first(self, indexes: Iterator[int], room: float) -> list[int]:
        taken, whole = [], room
        for index in indexes:
            # One oversized unit must not use up the room that the others are considered in.
            room -= min(len(self._shown[index]) + 1, whole / 16)
            taken.append(index)
            if room < 0:
                break
        return taken

    def _distinct_first(self, indexes: list[int]) -> list[int]:
        firsts: dict[str, int] = {}
        copies = [index for index in indexes if firsts.setdefault(self._shown[index], index) != index]
        return [*firsts.values(), *copies]

    def _lineage(self, index: int | None) -> Iterator[int]:
        while index is not None:
            yield index
            index = self._units.parents.get(index)

    def fill(self, allowance: int) -> tuple[list[int], int]:
        """The units that a greedy choice keeps, in their own order, and what they are expected to cost."""
        edges = {-1, len(self._units)}
        kept, spent, parents = set(edges), 0, self._units.parents
        for index in self._order:
            if index in kept or spent + self._costs[index] - self._gap > allowance:
                continue
            family = [each for each in self._lineage(index) if each not in kept] if index in parents else [index]
            cost = 0
            for each in family:
                cost += self._costs[each] + self._gap * (1 - (each - 1 in kept) - (each + 1 in kept))
                kept.add(each)
            if spent + cost > allowance:
                kept.difference_update(family)
            else:
                spent += cost
        return self._bridged(sorted(kept - edges)), spent

    def _bridged(self, kept: Sequence[int]) -> list[int]:
        """Adds the gaps that are shorter than the marker that would stand for them."""
        bridged: list[int] = []
        for index in kept:
            between = range(bridged[-1] + 1 if bridged else index, index)
            if (
                0 < len(between) <= self._bridge_chars
                and sum(len(self._shown[each]) + 1 for each in between) <= self._bridge_chars
                and self._units.dropped.isdisjoint(between)
            ):
                bridged += between
            bridged.append(index)
        return bridged
