"""Searches texts for a policy's regexes. Keywords rule out most places first, and no caller needs to know that."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, compress, islice, repeat, tee
from math import ceil
from operator import not_

from stillroom.text.literals import enclosed, encoded, fold
from stillroom.text.patterns import Deadline, Gate, Pattern, framed


class Searchable:
    """One text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._answers: dict[object, bool] = {}

    @cached_property
    def _folded(self) -> bytes:
        return framed(self.text)

    @cached_property
    def lines(self) -> list[str]:
        """Those that are not blank."""
        return list(filter(str.strip, self.text.split("\n")))

    def holds(self, wanted: Iterable[Pattern], deadline: Deadline) -> bool:
        possible = (each for each in wanted if any(map(self._folded.__contains__, each.keywords or [b""])))
        return any(each.search(self.text, deadline) for each in possible)

    def starts_with(self, wanted: Iterable[Pattern], deadline: Deadline) -> bool:
        return any(each.most_matches(self._folded) and each.match(self.text, deadline) for each in wanted)

    def has_lines(self, wanted: Sequence[Pattern], count: int, share: float, deadline: Deadline) -> bool:
        """Whether at least so many of the lines match, and at least this share of them. Rules often ask the same."""
        if (question := (*wanted, count, share)) not in self._answers:
            self._answers[question] = self._has_lines(wanted, count, share, deadline)
        return self._answers[question]

    def _has_lines(self, wanted: Iterable[Pattern], count: int, share: float, deadline: Deadline) -> bool:
        most = {each: each.most_matches(self._folded) for each in wanted}
        needed = ceil(max(count, share * len(self.lines)))
        if needed > min(sum(most.values()), len(self.lines)):
            return False
        # The lines that no pattern finds are looked for one at a time, until there are too many.
        missed: Iterable[str] = self.lines
        for each in filter(most.get, most):
            tried, missed = tee(missed)
            missed = compress(missed, map(not_, each.in_each(tried, deadline)))
        return next(islice(missed, len(self.lines) - needed, None), None) is None


class Batches(dict[Pattern, Gate]):
    """Patterns that are asked for together, so that one pass over the texts serves all of a batch."""

    def __init__(self, *batches: Collection[Pattern]) -> None:
        for batch in reversed(batches):
            self.update(dict.fromkeys(batch, Gate(batch)))

    def __missing__(self, wanted: Pattern) -> Gate:
        return self.setdefault(wanted, Gate([wanted]))


@dataclass(eq=False)
class Texts:
    texts: Sequence[str]

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def joined(self) -> str:
        return "\n".join(self.texts)

    @cached_property
    def enclosed(self) -> bytes:
        return enclosed(self.joined)

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate([len(text if text.isascii() else encoded(text)) + 1 for text in self.texts]))

    def at(self, positions: Iterable[int]) -> set[int]:
        """The texts that hold these positions of `enclosed`. A text holds the line feed before it."""
        return set(map(bisect_right, repeat(self._ends), positions))

    def search(self, wanted: Pattern, among: Collection[int], deadline: Deadline) -> set[int]:
        """Those of `among` that match. Where there are none, nothing is compiled."""
        if not among:
            return set()
        texts = list(map(self.texts.__getitem__, among))
        distinct = set(texts)
        found = set(compress(distinct, wanted.in_each(distinct, deadline, are_lines="\n" not in "".join(distinct))))
        return set(compress(among, map(found.__contains__, texts))) if found else set()


class Pool:
    """Some of the texts, by their indexes, and what has been found among them."""

    def __init__(self, whole: Texts, indexes: Sequence[int], batches: Batches) -> None:
        self.indexes, self._whole, self._batches = indexes, whole, batches
        self.part = whole if len(indexes) == len(whole) else Texts([whole.texts[index] for index in indexes])
        self._found: dict[Pattern, set[int]] = {}
        self._holders: dict[Gate, dict[bytes, set[int]]] = {}

    def narrowed(self, indexes: Sequence[int]) -> "Pool":
        """Some of these texts. What has been found already is not searched for again."""
        pool, inside = Pool(self._whole, indexes, self._batches), set(indexes)
        pool._found = {wanted: found & inside for wanted, found in self._found.items()}
        return pool

    def matching(self, wanted: Sequence[Pattern], deadline: Deadline) -> set[int]:
        """The indexes of the texts that match one of the patterns."""
        for each in wanted:
            if each not in self._found:
                self._found[each] = self._whole.search(each, self._candidates(each), deadline)
        return set[int]().union(*map(self._found.__getitem__, wanted))

    @cached_property
    def _folded(self) -> bytes:
        return fold(self.part.enclosed)

    def _candidates(self, wanted: Pattern) -> Collection[int]:
        if wanted.keywords is None:
            return self.indexes
        if (gate := self._batches[wanted]) not in self._holders:
            self._holders[gate] = {word: self.part.at(starts) for word, starts in gate.scan(self._folded).items()}
        holders = self._holders[gate]
        places = set[int]().union(*map(holders.__getitem__, holders.keys() & wanted.keywords))
        return places if self.part is self._whole else list(map(self.indexes.__getitem__, places))
