"""Records of several lines, each shown whole or not at all."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from stillroom.evaluator.units import Units
from stillroom.formats.parts.blocks import Blocks, Lined
from stillroom.formats.parts.document import Content, Document
from stillroom.formats.parts.names import NameIndex
from stillroom.text.patterns import pattern


def records(lines: Lined, content: Content, options: Mapping[str, Any]) -> Document:
    """Lines before the first record stay single. So do those of a record that no view could hold, under its first."""
    texts, numbers = lines.units.texts, lines.numbers
    found = lines.units.search(pattern(options["starts"]), range(len(texts)), content.facts.deadline)
    firsts = [*sorted(line for line in found if not line or numbers[line] != numbers[line - 1]), len(texts)]
    room = content.budget - content.count(lines.view(content, [])) - lines.gap_tokens(content)
    starts, parents = list(range(firsts[0])), dict[int, int]()
    for first, following in pairwise(firsts):
        text, head = "\n".join(texts[first:following]), len(starts)
        if len(text) > room and content.count(text) > room:
            starts += range(first, following)
            parents |= dict.fromkeys(range(head + 1, len(starts)), head)
        else:
            starts.append(first)
    blocks = Blocks(lines, starts)
    units = Units(blocks.texts, parents=parents, shown=blocks.shown, lines=[numbers[start] for start in starts])
    document = blocks.document(
        content, units, NameIndex(units, content, options["names"]) if "names" in options else None
    )
    ends = [start - 1 for start in [*starts[1:], len(texts)]]

    def render(kept: list[int]) -> str:
        lines.units.tallies = {what: set(blocks.lines(sorted(each))) for what, each in units.tallies.items()}
        lines.units.repeats = {
            ends[unit]: (range(starts[span[0]], starts[span[-1]] + 1), total)
            for unit in kept
            if unit in units.repeats
            for span, total in [units.repeats[unit]]
        }
        return document.render(kept)

    return document._replace(render=render)
