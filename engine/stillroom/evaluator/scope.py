"""What a step works with, and how it selects units."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import accumulate, chain, pairwise, repeat
from operator import mul
from typing import Any

from stillroom import spec
from stillroom.evaluator.facts import Facts
from stillroom.evaluator.units import Units
from stillroom.spec import listed
from stillroom.text.patterns import Pattern, patterns
from stillroom.text.relevance import Index, intent_terms
from stillroom.text.search import Batches, Pool

Options = Mapping[str, Any]
_BOUNDS = ("since", "until")  # a section is found whole, even among units that were narrowed away

SELECTOR = {
    "match": spec.some(spec.pattern("Select the units in which this regex is found. Without it, all are selected.")),
    "unless": spec.some(spec.pattern("Leave out the units in which this regex is found.")),
    "label": spec.some(spec.text("Select only units with this label from the splitter.")),
    "first": spec.integer("Only the first so many of the selected units.", 1),
    "last": spec.integer("Only the last so many of the selected units.", 1),
    "before": spec.integer("Also so many units before each selected one.", 0),
    "after": spec.integer("Also so many units after each selected one.", 0),
    "since": spec.some(spec.pattern("Reach back no further than a unit that matches this, which is included.")),
    "until": spec.some(spec.pattern("Reach forward up to a unit that matches this, which is left out.")),
}


def sought(options: Options, narrowed: bool = False) -> list[Pattern]:
    """What a step looks for among all units. A label, or a `narrow` before it, leaves few for its `match`."""
    few = "label" in options or (narrowed and not options.keys() & _BOUNDS)
    return [each for key in (_BOUNDS if few else [*_BOUNDS, "match"]) for each in patterns(options.get(key))]


class Scope:
    def __init__(self, units: Units, facts: Facts, batches: Batches) -> None:
        self.units, self.facts, self.tuning = units, facts, facts.settings["evaluator"]
        self._all = Pool(units, range(len(units)), batches)
        self._relevance: dict[Pool, Mapping[int, float]] = {}
        self.look_at(self._all.indexes)

    def look_at(self, active: Sequence[int]) -> None:
        """Sets the units that steps still look at, in order."""
        self._active = self._all if len(active) == len(self.units) else self._all.narrowed(active)
        self.active, self.active_texts = self._active.indexes, self._active.part.texts

    def relevance(self) -> Mapping[int, float]:
        """To the intent, by position among the active units."""
        if self._active not in self._relevance:
            wanted = intent_terms(self.facts.intent, tuning := self.facts.settings["relevance"])
            self._relevance[self._active] = Index(self.active_texts).scores(wanted, tuning) if wanted else {}
        return self._relevance[self._active]

    def matching(self, sources: str | list[str] | None, everywhere: bool = False) -> set[int]:
        """The active units, or all, that match one of the patterns."""
        return (self._all if everywhere else self._active).matching(patterns(sources), self.facts.deadline)

    def among(self, indexes: Collection[int], sources: str | list[str] | None) -> set[int]:
        return self._all.narrowed(sorted(indexes)).matching(patterns(sources), self.facts.deadline)

    def select(self, options: Options) -> list[int]:
        """The units that a selector names, in order, without their neighbours."""
        chosen: Collection[int] = self.active
        if "label" in options:
            chosen = {index for label in listed(options["label"]) for index in self.units.labels.get(label, ())}
            chosen = self.among(chosen, options["match"]) if "match" in options else chosen
        elif "match" in options:
            chosen = self.matching(options["match"], everywhere=bool(options.keys() & _BOUNDS))
        if options.get("unless"):
            chosen = set(chosen) - self.among(chosen, options["unless"])
        ordered = self.active if chosen is self.active else sorted(chosen)
        if "first" in options or "last" in options:
            head = ordered[: options.get("first", 0)]
            return [*head, *ordered[max(len(head), len(ordered) - options.get("last", 0)) :]]
        return list(ordered)

    def reach(self, options: Options) -> set[int]:
        """The selected units and their neighbours."""
        selected = self.select(options)
        return set(selected).union(*self._neighbours(selected, options))

    def strengths(self, selected: list[int], options: Options) -> Iterator[tuple[int, float]]:
        """The selected units at strength 1, and their neighbours at `decay` times less for each unit of distance."""
        decay = options.get("decay", self.tuning["decay"])
        spans = list(filter(None, self._neighbours(selected, options)))
        by_distance = list(accumulate(repeat(decay, max(map(len, spans), default=0)), mul))
        fading = map(zip, spans, repeat(by_distance))
        grades = self.units.grades.get(str(options.get("label")))
        own = map(grades.__getitem__, selected) if grades else repeat(1.0)
        return chain(zip(selected, own, strict=False), chain.from_iterable(fading))

    def _neighbours(self, selected: list[int], options: Options) -> Iterator[range]:
        """Runs that lead away from a selected unit. Where two would meet, each unit goes with the nearer."""
        size = len(self.units)
        after = options.get("after", size if "until" in options else 0)
        before = options.get("before", size if "since" in options else 0)
        if not (selected and (after or before)):
            return
        ends = [*sorted(self.matching(options.get("until"), everywhere=True)), size]
        starts = [0, *sorted(self.matching(options.get("since"), everywhere=True))]
        for left, right in pairwise([-1, *selected, size]):
            if between := right - left - 1:
                ahead = min(after, between, ends[bisect_right(ends, left)] - left - 1) if left >= 0 else 0
                behind = min(before, between, right - starts[bisect_left(starts, right) - 1]) if right < size else 0
                if ahead + behind > between:
                    behind = min(behind, max(between - ahead, between // 2))
                    ahead = between - behind
                yield range(left + 1, left + 1 + ahead)
                yield range(right - 1, right - 1 - behind, -1)
