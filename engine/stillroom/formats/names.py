"""Says what omitted lines define and mention. A name takes a fraction of its line, and tells where to recall."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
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
"""The rows to print for the omitted units from one up to another."""


class _Name(NamedTuple):
    unit: int
    text: str
    defined: bool


class NameIndex:
    """`defined` says how to list the units that are definitions."""

    def __init__(
        self, units: Units, content: Content, options: Mapping[str, Any], defined: Mapping[int, str] | None = None
    ) -> None:
        self._units, self._content, self._defined = units, content, defined or {}
        self._tuning = content.facts.settings["names"]
        share = options["share"] * (content.budget - self._tuning["reserve_tokens"])
        self._tokens = min(share, options.get("max_tokens", share))

    @cached_property
    def _ranked(self) -> list[_Name]:
        """Worked out at the first rendering, when the steps have scored the units."""
        units, tuning, scores = self._units, self._tuning, self._units.scores
        wanted, deadline = pattern(tuning["match"]), self._content.facts.deadline
        usable = [unit for unit, score in enumerate(scores) if score > 0 and unit not in units.dropped]
        usable.sort(key=scores.__getitem__, reverse=True)
        del usable[bisect_left(list(accumulate(len(units.texts[unit]) for unit in usable)), tuning["scan_chars"]) + 1 :]
        ends = list(accumulate(len(units.texts[unit]) + 1 for unit in usable))
        totals: dict[str, float] = defaultdict(float)
        homes: dict[str, int] = {}
        for found in wanted.finditer("\n".join(map(units.texts.__getitem__, usable)), deadline):
            name, unit = found[0], usable[bisect_right(ends, found.start())]
            totals[name] += scores[unit]
            homes.setdefault(name, unit)
        worth = {_Name(homes[name], self._short(name), False): total for name, total in totals.items()}
        for unit in self._defined.keys() & usable:
            worth[_Name(unit, self._defined[unit], True)] = scores[unit] * tuning["definition_weight"]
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

    def notes(self, kept: Sequence[int], closing: bool = False) -> Notes:
        """The best names that the kept units do not show. `closing` is for one list at the end of a view."""
        shown = "\n".join(map(self._units.texts.__getitem__, kept))
        chosen: list[_Name] = []
        room, taken, opened = self._room, set(kept), set[tuple[int, bool]]()
        mentioned = "names_closing" if closing else "names_mentioned"
        opening = len(self._content.say(mentioned, names=""))
        for name in self._ranked:
            if name.unit in taken or (not name.defined and name.text in shown):
                continue
            row = 0 if closing else bisect_right(kept, name.unit), name.defined
            room -= len(name.text) + 1 + opening * (row not in opened)
            if room < 0:
                break
            opened.add(row)
            chosen.append(name)
            shown += " " + name.text
        chosen.sort(key=lambda name: name.unit)
        homes = [name.unit for name in chosen]

        def rows(start: int, stop: int) -> Iterator[str]:
            inside = chosen[bisect_left(homes, start) : bisect_left(homes, stop)]
            for phrase, defined in (("names_defined", True), (mentioned, False)):
                if names := [name.text for name in inside if name.defined == defined]:
                    yield self._content.say(phrase, names=" ".join(names))

        return rows
