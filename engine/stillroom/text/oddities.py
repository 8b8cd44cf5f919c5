"""Finds the lines that are unlike their neighbours. Lines that differ only in their digits have one shape."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import compress, count, islice, pairwise, repeat, zip_longest
from operator import itemgetter, methodcaller
from string import ascii_letters, digits

from stillroom.spec import Settings
from stillroom.text.column import Column, Strengths, rare_among
from stillroom.text.search import Texts
from stillroom.text.shapes import without

_WORDS = bytes.maketrans(b'",{}|', b"     "), b".:-"  # so that JSON has words, and a time stamp has none
# With its sign, its separators and a short unit. The digits of a name or a hash are none.
_NUMBER = re.compile(r"[-0-9](?<![\w.].)(?:[-:.,]?+[0-9]++)*+(?<!-)(?:[a-zA-Zµ]{1,3}+(?!\w))?")
_ALL_BUT_PUNCTUATION = (ascii_letters + digits + " -_.,").encode() + bytes(range(128, 255))
_OPENING, _ENDING = itemgetter(slice(3)), itemgetter(slice(-2, None))
_OUTLINES = _OPENING, _ENDING, methodcaller("count", b" "), lambda text: text.rpartition(b" ")[2]

_SAMPLED, _SAMPLED_OF_ALL = 14, 60
_STRIDE = 11  # of a sample of lines; a prime, which few cycles of lines are in step with
_SAMPLING_ERROR = 0.8  # a kind may be so much rarer in that sample than among all lines


class Oddities:
    def __init__(self, source: Texts, settings: Settings) -> None:
        self._texts, self._settings, self._tuning = source.texts, settings, settings["data"] | settings["unusual"]
        self._shapes, self._counts = without(digits.encode(), source)
        self._damping: float = self._tuning["damping"]

    def found(self, share: float) -> Strengths:
        """Long lines count for less, so that a few of them never fill a view."""
        texts, short, power = self._texts, self._tuning["short_chars"], self._tuning["long_power"]
        return {line: each / max(1, len(texts[line]) / short) ** power for line, each in self._odd(share).items()}

    def _odd(self, share: float) -> Strengths:
        """With a `share`, numbers are compared only among so many of all lines, and words only in a uniform text."""
        least = max(self._tuning["min_records"], share * len(self._texts))
        if not share or self._is_uniform():
            found = _strongest(self._with_odd_numbers(least, 0), self._unlike_neighbours())
            return _strongest(self._without_rivals(found), self._interruptions())
        found = _strongest(
            self._without_rivals(self._with_odd_numbers(least, self._tuning["least_marks"])), self._interruptions()
        )
        return dict(nlargest(self._tuning["most_in_mixed"], sorted(found.items()), key=itemgetter(1)))

    def _is_uniform(self) -> bool:
        sample = list(filter(None, map(bytes.strip, self._shapes[:: len(self._shapes) // _SAMPLED_OF_ALL + 1])))
        counts = (Counter(map(part, sample)).most_common(self._tuning["uniform_ways"]) for part in (_OPENING, _ENDING))
        return any(sum(times for _, times in each) >= self._tuning["uniform_share"] * len(sample) for each in counts)

    def _interruptions(self) -> Strengths:
        """Lines that open as none near them does, by the length of the calm stretch that they interrupt."""
        openings = list(map(_OPENING, map(bytes.lstrip, self._shapes)))
        size, width, found = len(openings), self._tuning["block_lines"], Strengths()
        blocks = list(map(set, zip_longest(*[iter(openings)] * width, fillvalue=b"")))
        news = list(map(set.difference, blocks, [(), *blocks], [*blocks[1:], ()], repeat({b""})))
        stirred = [-1, *compress(count(), news), len(blocks)]
        enough = min(size, self._tuning["calm_lines"])
        for before, block, after in zip(stirred, stirred[1:], stirred[2:], strict=False):
            if before + 1 < block < after - 1 and after - before - 2 >= self._tuning["calm_blocks"]:
                span = range(block * width, min(size, (block + 1) * width))
                lines = [line for line in span if openings[line] in news[block]]
                calm = min(1, (after - before - 1) * width / enough) ** self._damping
                for line in lines if len(lines) <= self._tuning["message_lines"] else ():
                    found[line] = calm / (len(lines) * self._counts[self._shapes[line]]) ** self._tuning["copies_power"]
        return _one_of_each(found, openings)

    def _without_rivals(self, found: Strengths) -> Strengths:
        lines, size = sorted(found), len(self._shapes)
        enough, strengths = min(size, self._tuning["calm_lines"]), Strengths()
        for line in lines:
            # A line stands out less if others near it do about as much, unless they are one message with it.
            near = lines[bisect_left(lines, line - enough) : bisect_right(lines, line + enough)]
            rivals = [
                each
                for each in near
                if abs(each - line) > self._tuning["message_lines"]
                and found[each] >= self._tuning["rival_share"] * found[line]
            ]
            before, after = [0, *rivals, size][(at := bisect_left(rivals, line)) : at + 2]
            strengths[line] = found[line] * min(1, (after - before) / enough) ** self._damping
        return strengths

    def _unlike_neighbours(self) -> Strengths:
        """Lines of a rare shape that have other words than nearly all around them have in the same places."""
        shapes, tuning, found = self._shapes, self._tuning, Strengths()
        size, least = len(shapes), tuning["min_records"]
        most = max(least, size * tuning["rare_share"] / tuning["rare_contrast"])
        rare = {shape for shape, times in self._counts.items() if times < most} - {b""}
        lines, windows = list(compress(count(), map(rare.__contains__, shapes))), max(1, size // tuning["neighbours"])
        texts = _translated(map(shapes.__getitem__, lines), *_WORDS)
        ends = [bisect_left(lines, size * window // windows) for window in range(windows + 1)]
        for start, stop in pairwise(ends) if size >= least else ():
            places = list(self._odd_by_place(texts[start:stop], max(1, size / windows * tuning["rare_share"])))
            shares = defaultdict(list)
            for odd in places:
                for at in odd:
                    shares[lines[start + at]].append(len(odd) ** -self._damping)
            for line, each in shares.items():
                strength = (max(each) + sum(each) / len(places)) / 2
                found[line] = strength / self._counts[shapes[line]] ** tuning["copies_power"]
        return _one_of_each(found, shapes)

    def _odd_by_place(self, texts: list[bytes], few: float) -> Iterator[Sequence[int]]:
        """For each place in a line where few texts have a rare word: those texts."""
        if len(texts) <= few:
            yield range(len(texts))
            return
        least = self._tuning["min_records"]
        for words in _steady_places(texts, self._tuning["words_compared"]):
            is_steady = 1 < len(set(words)) <= few + len(texts) / least
            if is_steady and (odd := rare_among(Counter(words), least - 1, few, self._tuning["rare_contrast"])):
                yield list(compress(count(), map(odd.__contains__, words)))

    def _with_odd_numbers(self, least: float, marks: int) -> Strengths:
        """Lines with a number that stands out among at least so many lines of their kind."""
        found = Strengths()
        for lines in self._kinds(least, marks):
            for members, column in _number_columns(lines, self._texts):
                odd = Column(column, self._settings).odd
                outstanding = sum(strength == 1 for strength in odd.values())
                for position, strength in odd.items():
                    line = members[position]
                    found[line] = max(found.get(line, 0), strength / max(outstanding, 1) ** self._damping)
        return found

    def _kinds(self, least: float, marks: int) -> Iterator[list[int]]:
        """Lines of one shape, or with the same punctuation, as those have that each name something else."""
        shapes, stride = self._shapes, _STRIDE if least >= _STRIDE**2 else 1
        many = max(least, len(shapes) * self._tuning["own_kind_share"])
        common = {shape for shape, times in self._counts.items() if times >= many}
        yield from _grouped(shapes, common)
        if stride == 1 or any(
            _usual_count(lines, self._texts[::stride])
            for lines in _grouped(*_punctuation(shapes[::stride], common, least / stride * _SAMPLING_ERROR, marks))
        ):
            yield from _grouped(*_punctuation(shapes, common, least, marks))


def _strongest(some: Strengths, others: Strengths) -> Strengths:
    return some | {line: max(each, some.get(line, 0)) for line, each in others.items()}


def _one_of_each(found: Strengths, kinds: Sequence[bytes]) -> Strengths:
    """The strongest line of each kind, and of equals the first."""
    best = {kinds[line]: line for line in sorted(found, key=lambda line: (found[line], -line))}
    return {line: found[line] for line in best.values()}


def _steady_places(texts: list[bytes], most: int) -> Iterator[Sequence[bytes | None]]:
    """What each text has at either end, and as each of its first words, where a sample mostly has the same."""
    sample = texts[:: len(texts) // _SAMPLED + 1]
    few = max(len(sample) / 2, 2)
    for part in _OUTLINES:
        if len(set(map(part, sample))) <= few:
            yield list(map(part, texts))
    places = islice(zip_longest(*(text.split(None, most) for text in sample)), most)
    if steady := [len(set(words)) <= few and words.count(None) <= few for words in places]:
        depth = len(steady) - steady[::-1].index(True) if any(steady) else 0
        yield from compress(zip_longest(*[text.split(None, depth) for text in texts * (depth > 0)]), steady)


def _punctuation(shapes: Sequence[bytes], known: set[bytes], least: float, size: int) -> tuple[list[bytes], set[bytes]]:
    """That of each line, and those that so many lines have. Known shapes have one that is never among these."""
    marks = _translated(map(dict.fromkeys([b"", *known], b"\0").get, shapes, shapes), None, _ALL_BUT_PUNCTUATION)
    return marks, {each for each, times in Counter(marks).items() if times >= least and len(each) >= size} - {b"\0"}


def _translated(texts: Iterable[bytes], table: bytes | None, deleted: bytes) -> list[bytes]:
    return b"\xff".join(texts).translate(table, deleted).split(b"\xff")  # no UTF-8 holds it


def _grouped(kinds: Sequence[bytes], wanted: set[bytes]) -> Iterable[list[int]]:
    groups = defaultdict(list)
    for line in compress(count(), map(wanted.__contains__, kinds)) if wanted else ():
        groups[kinds[line]].append(line)
    return groups.values()


def _usual_count(lines: list[int], texts: Sequence[str]) -> int:
    """How many numbers most of the lines hold, or 0 if they do not agree."""
    sample = [len(_NUMBER.findall(texts[line])) for line in lines[:: len(lines) // _SAMPLED + 1]]
    ((usual, times),) = Counter(sample).most_common(1)
    return usual if times > len(sample) / 2 else 0


def _number_columns(lines: list[int], texts: Sequence[str]) -> Iterator[tuple[list[int], Sequence[str]]]:
    """The numbers in each place, if most of the lines hold as many."""
    if usual := _usual_count(lines, texts):
        rows = list(map(_NUMBER.findall, map(texts.__getitem__, lines)))
        fits = [len(row) == usual for row in rows]
        members = list(compress(lines, fits))
        yield from ((members, column) for column in zip(*compress(rows, fits), strict=True))
