"""A text of more lines than can be scored one by one."""

from collections.abc import Iterator, Sequence

from stillroom.evaluator.patterns import pattern
from stillroom.formats.document import Content
from stillroom.formats.gutter import Gutter
from stillroom.formats.lines import Lines
from stillroom.formats.names import Notes


class Skimmed(Lines):
    """One empty unit, which is never shown, stands for each run of lines that were passed over."""

    def __init__(self, text: str, limit: int, content: Content, gutter: Gutter | None) -> None:
        taken, numbers, holes = list[str](), list[int](), set[int]()
        for first, stretch in _stretches(text, content):
            if numbers:
                holes.add(numbers[-1] + 1)
                taken.append("")
                numbers.append(numbers[-1] + 1)
            taken.append(stretch)
            numbers += range(first, first + stretch.count("\n") + 1)
        super().__init__("\n".join([*taken, ""]), limit, content.say, gutter, numbers)
        self._holes = holes
        self.units.dropped = {unit for unit, number in enumerate(self.numbers) if number in holes}
        self.remarks.append(content.say("skimmed"))

    def rows(self, kept: Sequence[int], notes: Notes | None = None) -> Iterator[str]:
        return super().rows([unit for unit in kept if self.numbers[unit] not in self._holes], notes)


def _stretches(text: str, content: Content) -> Iterator[tuple[int, str]]:
    """Both ends, and the surroundings of one notable line from each part of the middle.

    Each is some whole lines without their last line feed, and comes with the number of the first.
    """
    text, tuning = text.removesuffix("\n"), content.facts.settings["data"]["skim"]
    notable, ends, around = pattern(tuning["match"]), tuning["end_chars"], tuning["around_chars"]
    spans, part = [(0, ends)], len(text) // tuning["places"] + 1
    for start in range(ends, len(text) - ends, part):
        if found := next(notable.finditer(text, content.facts.deadline, start, start + part + around), None):
            spans.append((found.start() - around, found.end() + around))
    number, done = 1, 0
    for start, stop in _whole_lines(text, [*spans, (len(text) - ends, len(text))]):
        number += text.count("\n", done, start)
        done = start
        yield number, text[start:stop]


def _whole_lines(text: str, spans: Sequence[tuple[int, int]]) -> list[list[int]]:
    """Widens spans to the ends of their lines, and joins those that meet."""
    joined = [[0, 0]]
    for start, stop in sorted(spans):
        last = joined[-1]
        if stop > last[1]:
            start, stop = text.rfind("\n", 0, max(start, 0)) + 1, text.find("\n", stop)
            if start > last[1] + 1:
                joined.append(last := [start, 0])
            last[1] = len(text) if stop < 0 else stop
    return joined
