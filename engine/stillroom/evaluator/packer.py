"""The one packer: fills a token budget with the best units."""

from collections.abc import Callable, Iterable, Sequence
from heapq import heappop, heappush
from itertools import chain, compress, count, pairwise
from typing import NamedTuple

from stillroom.evaluator.units import Units
from stillroom.spec import Settings

Render = Callable[[list[int]], str]
Cost = Callable[[str], int]
_LEAST_CONSIDERED = 16  # a few oversized units must not fill the shortlist


class Packed(NamedTuple):
    text: str
    tokens: int
    kept: list[int]


def pack(units: Units, render: Render, budget: int, cost: Cost, tuning: Settings, gap: int = 0) -> Packed | None:
    """The best rendering within `budget`, or None if not even an empty one fits.

    Pinned units come first, then units by score over a power of their cost. `gap` is what the renderer spends
    on marking a run of omitted units. Costs only steer the choice: what is counted is the rendered text.
    """

    def rendered(kept: list[int]) -> Packed:
        text = render(kept)
        return Packed(text, cost(text), kept)

    best = rendered([])
    if best.tokens > budget:
        return None
    shelf = _Shelf(units, budget, cost, tuning, gap)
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


def _costs(texts: Sequence[str], cost: Cost, tuning: Settings) -> list[int]:
    """Where there is much to count, a sample gives the rate for all: errors even out over a large budget."""
    stride = sum(map(len, texts)) // tuning["counted_chars"]
    if stride < 2:
        return list(map(cost, texts))
    sample = texts[::stride]
    rate = sum(map(cost, sample)) / len("".join(sample).encode())
    return [round(len(text.encode()) * rate) or 1 for text in texts]


class _Shelf:
    """The units worth considering. Only these are ever counted."""

    def __init__(self, units: Units, budget: int, cost: Cost, tuning: Settings, gap: int) -> None:
        self._units, self._gap = units, gap
        self._shown = shown = units.shown or units.texts
        self._power, self._padding = power, padding = tuning["cost_power"], tuning["cost_padding"]
        self._bridge_chars = gap * tuning["bridge_chars_per_token"]
        scores, width = units.scores, tuning["chars_per_token"]
        room = budget * width * tuning["lookahead"]

        decided = units.pinned | units.dropped
        guesses = {
            index: score / (len(shown[index]) / width + padding) ** power
            for index in compress(count(), scores)
            if (score := scores[index]) > 0 and index not in decided
        }
        free = self._first(sorted(guesses, key=guesses.__getitem__, reverse=True), room)
        self._pinned = self._first(self._distinct_first(sorted(units.pinned, key=lambda i: (-scores[i], i))), room)
        self._free = set(free)

        wanted = units.with_ancestors([*self._pinned, *free])
        self._with = {index: set(units.companions[index]) - units.dropped for index in wanted & units.companions.keys()}
        order = sorted(units.with_ancestors(wanted.union(*self._with.values())))
        self._costs = dict(zip(order, _costs([shown[index] + "\n" for index in order], cost, tuning), strict=True))
        # Where gaps are marked, a blank unit is worth keeping only between two others.
        self._blank = {i for i in order if not shown[i].strip() and not units.texts[i].strip()} if gap else set()
        edges = {-1, len(units)}
        self._queue = sorted([self._ranked(index, edges) for index in self._free - self._blank])

    def _first(self, indexes: Iterable[int], room: float) -> list[int]:
        taken, most = [], room / _LEAST_CONSIDERED
        for index in indexes:
            room -= min(len(self._shown[index]) + 1, most)
            taken.append(index)
            if room < 0:
                break
        return taken

    def _distinct_first(self, indexes: list[int]) -> list[int]:
        firsts: dict[str, int] = {}
        copies = [index for index in indexes if firsts.setdefault(self._shown[index], index) != index]
        return [*firsts.values(), *copies]

    def _price(self, index: int, kept: set[int]) -> int:
        """A unit on its own splits a gap in two; one between kept neighbours closes a gap."""
        return self._costs[index] + self._gap * (1 - (index - 1 in kept) - (index + 1 in kept))

    def _ranked(self, index: int, kept: set[int]) -> tuple[float, int]:
        return -self._units.scores[index] / (max(self._price(index, kept), 0) + self._padding) ** self._power, index

    def fill(self, allowance: int) -> tuple[list[int], int]:
        """The units that a greedy choice keeps, in their own order, and what they are expected to cost."""
        edges = {-1, len(self._units)}
        kept, spent, parents = set(edges), 0, self._units.parents
        pinned, queue = self._pinned[::-1], list(self._queue)
        while pinned or (queue and spent < allowance - self._padding):
            index = pinned.pop() if pinned else heappop(queue)[1]
            if index in kept or spent + self._costs[index] - self._gap > allowance:
                continue
            family, cost, waiting = [], 0, [index]
            while waiting and spent + cost - 2 * self._gap <= allowance:  # the rest may close gaps on both sides
                if (member := waiting.pop()) not in kept:
                    cost += self._price(member, kept)
                    kept.add(member)
                    family.append(member)
                    waiting += [parents.get(member, member), *self._with.get(member, ())]
            if spent + cost > allowance or not self._units.dropped.isdisjoint(family):
                kept.difference_update(family)
                continue
            spent += cost
            for neighbour in (index - 1, index + 1) if self._gap else ():
                if neighbour in self._free and neighbour not in kept:
                    heappush(queue, self._ranked(neighbour, kept))
        return self._tidied(kept - edges), spent

    def _tidied(self, kept: set[int]) -> list[int]:
        """Leaves out blank units beside a gap, and closes the gaps that are shorter than their marker."""
        wanted = {*self._units.pinned, *self._units.parents.values()}
        filled = sorted(kept - (self._blank - wanted))
        gaps = [range(left + 1, right) for left, right in pairwise([-1, *filled, len(self._units)]) if right - left > 1]
        return sorted(chain(filled, *(gap for gap in gaps if kept.issuperset(gap) or self._is_short(gap))))

    def _is_short(self, gap: range) -> bool:
        return (
            len(gap) <= self._bridge_chars
            and sum(len(self._shown[index]) + 1 for index in gap) <= self._bridge_chars
            and self._units.dropped.isdisjoint(gap)
        )
