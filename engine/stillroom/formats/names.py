"""Says what omitted lines define and mention. A name takes a fraction of its line, and tells where to recall."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from stillroom import spec
from stillroom.evaluator.patterns import pattern
from stillroom.evaluator.units import Units
from stillroom.formats.document import Content

NAMES = spec.record(
    "After each gap, list names that occur only in omitted lines, the best-scoring first.",
    required=["share"],
    share=spec.number("The largest share of the budget that the lists may take.", 0, 0.9),
    max_tokens=spec.integer("The most tokens that they may take, however large the budget.", 1),
)

Notes = Callable[[int, int], Iterator[str]]
"""The rows to print for the omitted lines from one position up to another."""


class _Name(NamedTuple):
    position: int
    text: str
    defined: bool


class NameIndex:
    """Positions count the lines of `units.joined`. `owners` gives each one's unit, if units have several lines."""

    def __init__(
        self,
        units: Units,
        content: Content,
        options: Mapping[str, Any],
        owners: Sequence[int] | None = None,
        defined: Mapping[int, str] | None = None,
    ) -> None:
        self._units, self._content, self._defined = units, content, defined or {}
        self._owners = owners or range(len(units))
        self._tuning = content.facts.settings["names"]
        share = options["share"] * (content.budget - self._tuning["reserve_tokens"])
        self._tokens = min(share, options.get("max_tokens", share))

    @cached_property
    def _ranked(self) -> list[_Name]:
        """Worked out at the first rendering, when the steps have scored the units."""
        units, tuning = self._units, self._tuning
        weights = [0 if unit in units.dropped else max(units.scores[unit], 0) for unit in self._owners]
        totals: dict[str, float] = defaultdict(float)
        firsts: dict[str, int] = {}
        position = 0
        for found in pattern(rf"\n|{tuning['match']}").finditer(units.joined, self._content.facts.deadline):
            if (name := found[0]) == "\n":
                position += 1
            elif weights[position]:
                totals[name] += weights[position]
                firsts.setdefault(name, position)
        worth = {_Name(firsts[name], self._short(name), False): total for name, total in totals.items()}
        for position, entry in self._defined.items():
            if weights[position]:
                worth[_Name(position, entry, True)] = weights[position] * tuning["definition_weight"]
        power = tuning["length_power"]
        return sorted(worth, key=lambda name: -worth[name] / len(name.text) ** power)

    def _short(self, name: str) -> str:
        """A long path goes by its last part."""
        if len(name) <= self._tuning["path_chars"] or "/" not in name or "://" in name:
            return name
        return self._content.say("path_end", name=name.rpartition("/")[2])

    @cached_property
    def _room(self) -> float:
        """In characters, at the rate that the best names are counted at."""
        sample = " ".join(name.text for name in self._ranked[: max(1, int(self._tokens) // 4)])
        return float(self._tokens * len(sample) / max(1, self._content.count(sample)))

    def notes(self, kept: Sequence[int], shown: str) -> Notes:
        """The best names that are not in `shown`, the text at the positions `kept`."""
        chosen: list[_Name] = []
        room, lines, opened = self._room, set(kept), set[tuple[int, bool]]()
        opening = len(self._content.say("names_mentioned", names=""))
        for name in self._ranked:
            if name.position in lines or (not name.defined and name.text in shown):
                continue
            row = bisect_right(kept, name.position), name.defined
            room -= len(name.text) + 1 + opening * (row not in opened)
            if room < 0:
                break
            opened.add(row)
            chosen.append(name)
            shown += " " + name.text
        chosen.sort(key=lambda name: name.position)
        positions = [name.position for name in chosen]

        def rows(start: int, stop: int) -> Iterator[str]:
            inside = chosen[bisect_left(positions, start) : bisect_left(positions, stop)]
            for phrase, defined in (("names_defined", True), ("names_mentioned", False)):
                if names := [name.text for name in inside if name.defined == defined]:
                    yield self._content.say(phrase, names=" ".join(names))

        return rows
