"""Runs of lines that are shown whole or not at all, such as a paragraph or a record with a quoted line break."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from stillroom.formats.lines import Lines
from stillroom.formats.names import Notes


class Blocks:
    def __init__(self, lines: Lines, starts: Sequence[int]) -> None:
        """`starts` are the units of `lines` at which a block starts, from 0 on."""
        self._edges = [*starts, len(lines.parts)]
        self.texts, self.shown = self._joined(lines.units.texts), self._joined(lines.parts)

    def _joined(self, parts: Sequence[str]) -> Sequence[str]:
        if len(self._edges) > len(parts):
            return parts
        return ["\n".join(parts[start:stop]) for start, stop in pairwise(self._edges)]

    def lines(self, blocks: Sequence[int]) -> list[int]:
        return [line for index in blocks for line in range(self._edges[index], self._edges[index + 1])]

    def notes(self, notes: Notes) -> Notes:
        """Notes on blocks, for the gaps between lines."""
        return lambda start, stop: notes(bisect_left(self._edges, start), bisect_left(self._edges, stop))
