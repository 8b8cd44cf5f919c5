"""Source code as signatures and the paragraphs of their bodies.

Reads are often cut short, numbered or wrapped by a host, so structure comes from indentation, not from a grammar.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from stillroom import spec
from stillroom.evaluator.patterns import patterns
from stillroom.evaluator.units import Units
from stillroom.formats.document import FORMATS, Content, Document
from stillroom.formats.lines import MAX_CHARS, Lines, lines_of
from stillroom.formats.names import NAMES, NameIndex

_BRACKETS = ("{", "}", ")", "]")  # a line that starts with one belongs to the definition before it


@FORMATS.declare(
    spec.record(
        "Source code, shown byte for byte. A unit is a signature (label `definition`), a paragraph of a body (`body`) "
        "or a paragraph outside any definition (`top`). A unit is shown only with the signatures around it.",
        required=["definitions", "block_lines"],
        definitions=spec.some(spec.pattern("A line that opens a definition, with a group `name`.")),
        block_lines=spec.integer("A longer paragraph or signature is split.", 1, 1000),
        max_chars=MAX_CHARS,
        names=NAMES,
    ),
    r"split: {source: {definitions: '^ *def (?P<name>\w+)', block_lines: 12}}",
)
def source(content: Content, options: Mapping[str, Any]) -> Document:
    lines = lines_of(content, options)
    texts = lines.units.texts
    defined = _definitions(lines, content, options)
    starts = _starts(texts, defined, options["block_lines"])
    spans = list(pairwise([*starts, len(texts)]))
    parents = _parents(texts, spans, defined)
    labels: dict[str, list[int]] = {"definition": [], "body": [], "top": []}
    for unit, start in enumerate(starts):
        labels["definition" if start in defined else "body" if unit in parents else "top"].append(unit)
    units = Units(
        ["\n".join(texts[start:stop]) for start, stop in spans],
        labels,
        parents,
        shown=["\n".join(lines.parts[start:stop]) for start, stop in spans],
        lines=[lines.numbers[start] for start in starts],
    )
    index = None
    if "names" in options:
        owners = [unit for unit, span in enumerate(spans) for _ in range(*span)]
        entries = {at: content.say("name_at", name=name, line=lines.numbers[at]) for at, name in defined.items()}
        index = NameIndex(units, content, options["names"], owners, entries)

    def render(kept: list[int]) -> str:
        return lines.view(content, [part for unit in kept for part in range(*spans[unit])], index)

    return Document(units, render, lines.gap_tokens(content))


def _definitions(lines: Lines, content: Content, options: Mapping[str, Any]) -> dict[int, str]:
    text, defined = lines.units.joined, dict[int, str]()
    for each in patterns(options["definitions"]):
        line = counted = 0
        for found in each.finditer(text, content.facts.deadline):
            line, counted = line + text.count("\n", counted, found.start()), found.start()
            defined.setdefault(line, found.groupdict().get("name") or found[0].strip())
    return defined


def _starts(texts: Sequence[str], defined: Mapping[int, str], limit: int) -> list[int]:
    """A unit starts at a signature, after it, and after blank lines."""
    filled = [bool(text.strip()) for text in texts]
    starts = {0, *defined, *(index for index in range(1, len(texts)) if filled[index] > filled[index - 1])}
    for index in defined:
        depth = 0
        for end in range(index, min(index + limit, len(texts) - 1)):
            depth += texts[end].count("(") - texts[end].count(")")
            if depth <= 0:
                starts.update([end + 1] * filled[end + 1])
                break
    cuts: list[int] = []
    for start, stop in pairwise([*sorted(starts), len(texts)]):
        pieces = -((start - stop) // limit)
        cuts += [start + (stop - start) * piece // pieces for piece in range(pieces)]
    return cuts


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _parents(texts: Sequence[str], spans: Sequence[tuple[int, int]], defined: Mapping[int, str]) -> dict[int, int]:
    """Each unit's definition: the one that it is indented under, or the one that it leads up to as a comment."""
    parents: dict[int, int] = {}
    enclosing: list[tuple[int, int]] = []
    for unit, (start, stop) in enumerate(spans):
        indent = _indent(texts[start]) + texts[start].lstrip().startswith(_BRACKETS)
        while enclosing and enclosing[-1][0] >= indent:
            enclosing.pop()
        if start not in defined and stop in defined and texts[stop - 1].strip() and _indent(texts[stop]) == indent:
            parents[unit] = unit + 1
        elif enclosing:
            parents[unit] = enclosing[-1][1]
        if start in defined:
            enclosing.append((indent, unit))
    return parents
