"""The values that one field has across many records."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from math import isfinite
from typing import Any

_NUMBER = re.compile(r"\s*[-+]?(?:[0-9]+[.,]?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?\s*")
_GROUPED = re.compile(r"\s*[-+]?[1-9][0-9]{0,2},[0-9]{3}\s*")
_BLANK = frozenset(["", '""', "null", "[]", "{}"])


class Column:
    def __init__(self, values: Sequence[str], tuning: Mapping[str, Any]) -> None:
        self.values, self.counts, self._tuning = values, Counter(values), tuning

    @cached_property
    def numbers(self) -> list[tuple[float, str]]:
        """The distinct numbers in order, each with its spelling. None if a comma might separate thousands."""
        spellings = list(filter(_NUMBER.fullmatch, self.counts))
        with_comma = [each for each in spellings if "," in each]
        if with_comma and all(map(_GROUPED.fullmatch, with_comma)):
            return []
        return sorted((number, each) for each in spellings if isfinite(number := float(each.replace(",", "."))))

    @cached_property
    def _ranks(self) -> list[int]:
        return list(accumulate([self.counts[spelling] for _, spelling in self.numbers], initial=0))

    @property
    def numeric(self) -> int:
        """How many of the values are numbers."""
        return self._ranks[-1]

    def quantile(self, share: float) -> tuple[float, str]:
        return self.numbers[bisect_right(self._ranks, share * (self.numeric - 1)) - 1]

    def odd(self) -> list[int]:
        """The positions of rare values among common ones, of rare kinds of value, and of numbers far from the rest."""
        counts, size = self.counts, len(self.values)
        if size < self._tuning["min_records"] or len(counts) == 1:
            return []
        few = max(1, size * self._tuning["rare_share"])
        rare = {value for value, count in counts.items() if count <= few}
        groups = [counts.keys() & _BLANK, counts.keys() - _BLANK]
        if self.numeric > size / 2:
            groups.append(counts.keys() - {spelling for _, spelling in self.numbers})
        if self.numeric <= size / 2 or len(counts) - len(rare) == 1:
            groups.append(rare)
        odd = self._outliers().union(*(group for group in groups if sum(map(counts.__getitem__, group)) <= few))
        return [position for position, value in enumerate(self.values) if value in odd] if odd else []

    def _outliers(self) -> set[str]:
        if self.numeric <= len(self.values) / 2:
            return set()
        (low, _), (high, _) = self.quantile(0.1), self.quantile(0.9)
        reach, most = (high - low) * self._tuning["outlier_spread"], self._tuning["max_outliers"]
        ends = self.numbers[:most] + self.numbers[-most:]
        return {spelling for number, spelling in ends if not low - reach <= number <= high + reach}
