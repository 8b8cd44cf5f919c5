"""CSV and its relatives: what each column holds, then some rows as they are written."""

import csv
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from math import fsum
from typing import Any

from stillroom import spec
from stillroom.evaluator.patterns import pattern
from stillroom.evaluator.units import Units
from stillroom.formats.blocks import Blocks
from stillroom.formats.column import Column
from stillroom.formats.document import FORMATS, Content, Document
from stillroom.formats.lines import lines_of

_SNIFFED_LINES = 60
_AGREEING = 0.8  # the share of rows that must have the same number of fields


def _records(lines: Sequence[str], separator: str) -> tuple[list[int], list[list[str]]]:
    """The line at which each record starts, and its fields."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    starts, records = [0], []
    try:
        for record in reader:
            starts.append(reader.line_num)
            records.append(record)
    except csv.Error:
        return [], []
    return starts[:-1], records


def _layout(lines: Sequence[str], separators: Sequence[str]) -> tuple[str, int] | None:
    """The separator that most rows agree on, and their number of fields. Of equals, the one named first."""
    best, layout = 0.0, None
    for separator in separators:
        widths = [len(record) for record in _records(lines[:_SNIFFED_LINES], separator)[1] if any(record)]
        for width, rows in Counter(widths).most_common(1):
            if width > 1 and rows > max(best, 2) and rows >= _AGREEING * len(widths):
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
        required=["separators"],
        separators=spec.array("The separators to try.", spec.text("One character.") | {"minLength": 1, "maxLength": 1}),
        totals=spec.pattern("The first field of a last row that sums up the others."),
    ),
    "split: {table: {separators: [';', ',']}}",
)
def table(content: Content, options: Mapping[str, Any]) -> Document | None:
    say, tuning = content.say, content.facts.settings["data"]
    lines = lines_of(content, {"max_chars": len(content.facts.text)})
    source = [lines.units.texts[0].removeprefix("\ufeff"), *lines.units.texts[1:]]
    if not (layout := _layout(source, options["separators"])):
        return None
    separator, width = layout
    starts, records = _records(source, separator)
    rows = [index for index, record in enumerate(records) if len(record) == width and any(record)]
    if len(rows) < 3:
        return None
    # A spreadsheet pads a title line with empty fields.
    top = next((at for at, index in enumerate(rows[:_SNIFFED_LINES]) if sum(map(bool, records[index])) > 1), 0)
    names = records[rows[top]]
    if named := _is_header(names, [records[index] for index in rows[top + 1 : top + _SNIFFED_LINES]], tuning):
        top += 1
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
        say("header", notice=content.notice, lines=lines.count),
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


def _is_header(names: Sequence[str], rows: Sequence[Sequence[str]], tuning: Mapping[str, Any]) -> bool:
    """A first row is data only if some columns hold numbers, and it has a number in each of them."""
    columns = zip(names, zip(*rows, strict=True), strict=False)
    numeric = [name for name, values in columns if Column(values, tuning).numeric > len(values) / 2]
    return bool(rows) and not (numeric and Column(numeric, tuning).numeric == len(numeric))
