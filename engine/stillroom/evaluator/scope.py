"""What a step works with, and how it selects units."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from stillroom import spec
from stillroom.evaluator.facts import Facts
from stillroom.evaluator.patterns import Gate, Pattern, framed, patterns
from stillroom.evaluator.units import Units
from stillroom.spec import listed

Options = Mapping[str, Any]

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
GATED = ("match", "since", "until")


def is_bounded(options: Options) -> bool:
    """Whether a selector names whole sections, whose ends must be found even among units that were narrowed away."""
    return "since" in options or "until" in options


class Scope:
    def __init__(self, units: Units, facts: Facts, gates: Mapping[Pattern, Gate]) -> None:
        self.units = units
        self.facts = facts
        self.tuning = facts.settings["evaluator"]
        self.active: Sequence[int] = range(len(units))
        """The units that steps still look at, in order."""
        self._gates = gates
        self._matching: dict[tuple[Pattern, int], set[int]] = {}
        self._scans: dict[tuple[Gate, int], tuple[Units, Mapping[Pattern, list[int]]]] = {}

    def look_at(self, active: Sequence[int]) -> None:
        self.active = active
        self._matching = {key: found for key, found in self._matching.items() if key[1] == len(self.units)}
        self._scans = {key: scan for key, scan in self._scans.items() if key[1] == len(self.units)}

    def matching(self, sources: str | list[str] | None, everywhere: bool = False) -> set[int]:
        """The active units, or all, that match patterns which the step gave under one of the GATED keys."""
        among = range(len(self.units)) if everywhere else self.active
        found: set[int] = set()
        for each in patterns(sources):
            key = each, len(among)
            if key not in self._matching:
                self._matching[key] = self._search(each, self._candidates(each, among))
            found |= self._matching[key]
        return found

    def _candidates(self, wanted: Pattern, among: Sequence[int]) -> Iterable[int]:
        if wanted.keywords is None:
            return among
        key = gate, size = self._gates[wanted], len(among)
        if key not in self._scans:
            part = self.units if size == len(self.units) else Units([self.units.texts[index] for index in among])
            self._scans[key] = part, gate.scan(framed(part.joined))
        part, positions = self._scans[key]
        return [among[position] for position in part.at(positions.get(wanted, ()))]

    def _search(self, wanted: Pattern, among: Iterable[int]) -> set[int]:
        texts = self.units.texts
        found = wanted.filter({texts[index] for index in among}, self.facts.deadline)
        return {index for index in among if texts[index] in found} if found else set()

    def select(self, options: Options) -> list[int]:
        """The units that a selector names, in order, without their neighbours."""
        chosen: Iterable[int] = self.active
        if "label" in options:
            chosen = {index for label in listed(options["label"]) for index in self.units.labels.get(label, ())}
            if "match" in options:
                chosen = set().union(*(self._search(each, chosen) for each in patterns(options["match"])))
        elif "match" in options:
            chosen = self.matching(options["match"], everywhere=is_bounded(options))
        for each in patterns(options.get("unless")):
            chosen = set(chosen) - self._search(each, chosen)
        ordered = self.active if chosen is self.active else sorted(chosen)
        if "first" in options or "last" in options:
            head = ordered[: options.get("first", 0)]
            return [*head, *ordered[max(len(head), len(ordered) - options.get("last", 0)) :]]
        return list(ordered)

    def reach(self, options: Options, decay: float = 1) -> dict[int, float]:
        """The selected units at strength 1, and their neighbours at `decay` times less for each unit of distance."""
        selected = self.select(options)
        strengths = dict.fromkeys(selected, 1.0)
        if not selected:
            return strengths
        size = len(self.units)
        for step, extent, limit, edge in ((1, "after", "until", size), (-1, "before", "since", -1)):
            distance = options.get(extent, size if limit in options else 0)
            if not distance:
                continue
            stops = self.matching(options.get(limit), everywhere=True)
            walk = selected[::step]
            for start, following in zip(walk, [*walk[1:], edge], strict=True):
                strength = 1.0
                for index in range(start + step, following, step)[:distance]:
                    strength *= decay
                    if step == 1 and index in stops:
                        break
                    if strength > strengths.get(index, 0):
                        strengths[index] = strength
                    if index in stops:
                        break
        return strengths
