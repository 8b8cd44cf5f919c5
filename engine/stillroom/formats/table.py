"""CSV and its relatives: what each column holds, then some rows as they are written."""

import csv
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from math import fsum
from typing import Any

from stillroom import spec
from stillroom.evaluator.patterns import pattern
from stillroom.evaluator.units import Units
from stillroom.formats.blocks import Blocks
from stillroom.formats.column import Column
from stillroom.formats.document import FORMATS, Content, Document
from stillroom.formats.lines import Lines, lines_of

_SNIFFED_LINES = 60


class _Returns(Lines):
    """Rows that end in a bare carriage return. To recall they are all one line, so gaps give their size."""

    def gap(self, start: int, stop: int) -> Iterator[str]:
        if start < stop:
            yield self._say("items_omitted", count=stop - start)


def _records(lines: Sequence[str], separator: str) -> tuple[list[int], list[list[str]]]:
    """The line at which each record starts, and its fields."""
    reader = csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True)
    starts, records = [0], []
    try:
        for record in reader:
            starts.append(reader.line_num)
            records.append(record)
    except csv.Error:
        return [], []
    return starts[:-1], records


def _layout(lines: Sequence[str], separators: Sequence[str], share: float) -> tuple[str, int] | None:
    """The separator that most rows agree on, and their number of fields. Of equals, the one named first."""
    best, layout = 0.0, None
    for separator in separators:
        widths = [len(record) for record in _records(lines[:_SNIFFED_LINES], separator)[1] if any(record)]
        for width, rows in Counter(widths).most_common(1):
            if width > 1 and rows > max(best, 2) and rows >= share * len(widths):
                best, layout = rows, (separator, width)
    return layout


def _described(name: str, column: Column, content: Content) -> str:
    say, counts, samples = content.say, column.counts, content.facts.settings["data"]["samples"]
    filled, parts = len(column.values) - counts[""], []
    described = {""}
    if column.numeric > filled / 2:
        mean = fsum(number / column.numeric * counts[spelling] for number, spelling in column.numbers)
        low, median, high = (column.quantile(share)[1] for share in (0, 0.5, 1))
        parts.append(say("column_numbers", low=low, high=high, median=median, mean=f"{mean:.6g}"))
        described.update(spelling for _, spelling in column.numbers)
    if others := Counter({value: count for value, count in counts.items() if value not in described}):
        width = content.facts.settings["data"]["cell_chars"]

        def clipped(value: str) -> str:
            return repr(value if len(value) <= width else value[:width] + "…")

        if len(others) > filled / 2:
            parts.append(say("column_range", count=len(others), low=clipped(min(others)), high=clipped(max(others))))
        else:
            common = others.most_common(len(others) if len(others) <= 2 * samples else samples)
            values = ", ".join(f"{clipped(value)} ×{count}" for value, count in common)
            parts.append(say("column_values", count=len(others), values=values))
    if counts[""]:
        parts.append(say("column_empty", count=counts[""]))
    return say("column", name=name, facts="; ".join(parts))


@FORMATS.declare(
    spec.record(
        "Separated values. Labels: `column` (its statistics), `header` (and the lines above it), `row`, `spaced` "
        "(rows spread evenly), `odd` (a rare or outlying value) and `apart` (totals, or another number of fields).",
        required=["separators", "share"],
        separators=spec.array("The separators to try.", spec.text("One character.") | {"minLength": 1, "maxLength": 1}),
        share=spec.number("The least share of the first rows that have the same number of fields.", 0, 1),
        units=spec.pattern("Each field of a second header row, such as one of units, that no later row has."),
        totals=spec.pattern("The first field of a last row that sums up the others."),
    ),
    "split: {table: {separators: [';', ','], share: 0.8}}",
    labels="column header row spaced odd apart",
)
def table(content: Content, options: Mapping[str, Any]) -> Document | None:
    say, tuning = content.say, content.facts.settings["data"]
    text = content.facts.text
    if text.count("\r") > tuning["max_lines"]:
        return None
    if "\n" in text.rstrip():
        lines = lines_of(content, {"max_chars": len(text)})
    else:
        lines = _Returns(text.replace("\r\n", "\n").replace("\r", "\n"), len(text), say)
    source = [lines.units.texts[0].removeprefix("\ufeff"), *lines.units.texts[1:]]
    if not (layout := _layout(source, options["separators"], options["share"])):
        return None
    separator, width = layout
    starts, records = _records(source, separator)
    rows = [index for index, record in enumerate(records) if len(record) == width and any(record)]
    if len(rows) < 3:
        return None
    # A spreadsheet pads a title line with empty fields.
    top = next((at for at, index in enumerate(rows[:_SNIFFED_LINES]) if sum(map(bool, records[index])) > 1), 0)
    names = records[rows[top]]
    named = _header_rows([records[index] for index in rows[top : top + _SNIFFED_LINES]], content, options)
    top += named
    header, rows = range(rows[top - 1] + 1 if named else rows[top]), rows[top:]
    summed = "totals" in options and pattern(options["totals"]).match(records[rows[-1]][0], content.facts.deadline)
    totals = [rows.pop()] if summed and len(rows) > 1 else []
    columns = [Column(values, tuning) for values in zip(*(records[index] for index in rows), strict=True)]
    blocks, size = Blocks(lines, starts), len(records)
    described = [_described((named and names[at]) or str(at + 1), each, content) for at, each in enumerate(columns)]
    ragged = [index for index in range(len(header), size) if len(records[index]) != width and any(records[index])]
    apart = ragged + totals
    labels = {
        "column": range(size, size + len(columns)),
        "header": header,
        "row": rows,
        "spaced": rows[:: max(1, len(rows) // (2 * tuning["samples"]))],
        "odd": {rows[position] for column in columns for position in column.odd()},
        "apart": apart,
    }
    opening = [
        say("header", notice=content.notice, lines=text.count("\n", 0, -1) + 1),
        say("table_header", rows=len(rows), columns=width, separator=repr(separator)),
        *([say("table_apart", count=len(apart))] if apart else []),
    ]

    def render(kept: list[int]) -> str:
        shown, chosen = list(opening), set(kept)
        for is_kept, group in groupby(range(len(columns)), lambda at: size + at in chosen):
            run = [described[at] for at in group]
            shown += run if is_kept else [say("columns_omitted", count=len(run))]
        return "\n".join([*shown, *lines.rows(blocks.lines([index for index in kept if index < size]))])

    units = Units([*blocks.texts, *described], labels, shown=[*blocks.shown, *described])
    return Document(units, render, lines.gap_tokens(content))


def _above_numbers(records: Sequence[Sequence[str]], tuning: Mapping[str, Any]) -> Column:
    """The first record's fields in those columns where the others mostly hold numbers."""
    columns = zip(*records, strict=True)
    return Column([first for first, *rest in columns if Column(rest, tuning).numeric > len(rest) / 2], tuning)


def _header_rows(records: Sequence[Sequence[str]], content: Content, options: Mapping[str, Any]) -> int:
    """The first row is data only with a number in each column of numbers. The second may give their units."""
    first, second = (_above_numbers(records[top:], content.facts.settings["data"]) for top in (0, 1))
    if len(records) < 2 or (first.values and first.numeric == len(first.values)):
        return 0
    if "units" not in options or not any(second.values):
        return 1
    fields, below = set(records[1]) - {""}, {field for record in records[2:] for field in record}
    is_unit = partial(pattern(options["units"]).match, deadline=content.facts.deadline)
    return 2 if fields.isdisjoint(below) and all(map(is_unit, fields)) else 1
