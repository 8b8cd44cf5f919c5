"""The values of one column or field, and which of them are unlike the others."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import accumulate, compress, count, islice, pairwise, starmap
from operator import le
from string import digits
from typing import TypeVar

from stillroom.spec import Settings
from stillroom.text.numbers import numbers
from stillroom.text.search import Texts
from stillroom.text.shapes import without

Value = TypeVar("Value")
Strengths = dict[int, float]
"""How far each position stands out, from 0 to 1."""

_BLANK = frozenset(["", '""', "null", "[]", "{}"])
_PROBED = 8  # values that are tried as numbers before all are


class Column:
    def __init__(self, values: Sequence[str], settings: Settings) -> None:
        self.values, self._settings = values, settings

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(self.values)

    @cached_property
    def sizes(self) -> dict[str, float]:
        """The distinct values that are numbers."""
        scales = self._settings["data"]["scales"]
        probed = {*self.values[:: len(self.values) // _PROBED + 1], *islice(self.counts, _PROBED)}
        return numbers(self.counts, scales) if numbers(probed, scales) else {}

    @cached_property
    def ordered(self) -> list[str]:
        """Those, from the smallest up."""
        return sorted(self.sizes, key=self.sizes.__getitem__)

    @cached_property
    def _ranks(self) -> list[int]:
        return list(accumulate(map(self.counts.__getitem__, self.ordered)))

    @property
    def numeric(self) -> int:
        """How many of the values are numbers."""
        return self._ranks[-1] if self.sizes else 0

    def ranked(self, rank: int) -> str:
        """The number that has so many below it."""
        return self.ordered[bisect_right(self._ranks, rank)]

    @cached_property
    def odd(self) -> Strengths:
        """Rare values among common ones, rare kinds of value and far numbers; more weakly, the largest and smallest."""
        tuning, size = self._settings["data"] | self._settings["unusual"], len(self.values)
        if size < tuning["min_records"] or len(counts := self.counts) == 1:
            return {}
        few, blanks, odd = max(1, size * tuning["rare_share"]), sum(map(counts.__getitem__, _BLANK)), set[str]()
        if blanks <= few:
            odd |= counts.keys() & _BLANK
        if size - blanks <= few:
            odd |= counts.keys() - _BLANK
        if (numeric := self.numeric) <= size / 2:
            return self._at(dict.fromkeys(odd | self._rare(few, 1) | self._rarely_worded(few), 1.0))
        sizes, most = self.sizes, tuning["max_outliers"]
        if 0 < size - numeric <= few:
            odd |= counts.keys() - sizes.keys()
        low, high = sizes[self.ranked(numeric // 10)], sizes[self.ranked(numeric - 1 - numeric // 10)]
        reach, ranks = (high - low) * tuning["outlier_spread"], range(numeric)
        outer = map(self.ranked, [*ranks[:most], *ranks[-most:]])
        found = dict.fromkeys(odd | {each for each in outer if not low - reach <= sizes[each] <= high + reach}, 1.0)
        if numeric == size and all(starmap(le, pairwise(map(sizes.__getitem__, self.values)))):
            return self._at(found if reach else {})  # a counter or a clock, whose ends are rare for no reason
        found |= dict.fromkeys(self._rare(few, tuning["rare_contrast"]), 1.0)
        ends = (end for end in (self.ordered[0], self.ordered[-1]) if counts[end] <= most)
        return self._at(dict.fromkeys(ends, tuning["extreme_strength"]) | found)

    def _rare(self, few: float, contrast: float) -> set[str]:
        is_varied = len(self.counts) > few + len(self.values) / few
        return set() if is_varied else rare_among(self.counts, few, few, contrast)

    def _rarely_worded(self, few: float) -> set[str]:
        """Among values that differ mostly in their digits, such as messages, those of a rare shape."""
        probed = list(islice(self.counts, 4 * _PROBED))
        if len(without(digits.encode(), Texts(probed)).counts) > len(probed) / 2:
            return set()
        shapes, counts = without(digits.encode(), Texts(self.values))
        rare = rare_among(counts, few, few, self._settings["unusual"]["rare_contrast"])
        return set(compress(self.values, map(rare.__contains__, shapes)))

    def _at(self, strengths: Mapping[str, float]) -> Strengths:
        positions = compress(count(), map(strengths.__contains__, self.values)) if strengths else ()
        return {position: strengths[self.values[position]] for position in positions}


def rare_among(counts: Counter[Value], each: float, together: float, contrast: float) -> set[Value]:
    """The values that occur no more often than this, if all others are common. The thin end of a spread is not rare."""
    rare = {value for value, times in counts.items() if times <= each}
    if not rare or sum(map(counts.__getitem__, rare)) > together:
        return set()
    least_common = min((times for times in counts.values() if times > each), default=0)
    return {value for value in rare if counts[value] * contrast <= least_common}
