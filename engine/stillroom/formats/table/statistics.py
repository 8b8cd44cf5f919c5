"""Says in one line what a column holds."""

import re
from collections import Counter
from itertools import filterfalse
from math import fsum

from stillroom.formats.parts.document import Content
from stillroom.text.column import Column

_UNIT = re.compile(r"(?![eE][-+0-9])[^\W\d_]++|%")
_PLAIN = "0123456789.-"  # without these, most values are the same
_GROUPED = re.compile(r"[-+]?[0-9]{1,3}(?:([.,])[0-9]{3})*+")


def described(name: str, column: Column, content: Content) -> str:
    say, tuning, counts = content.say, content.facts.settings["data"], column.counts.copy()
    empty = counts.pop("", 0)
    filled, parts = len(column.values) - empty, []
    if column.numeric > filled / 2:
        parts.append(_range(column, content))
        counts = Counter({value: counts[value] for value in filterfalse(column.sizes.__contains__, counts)})

    def clipped(value: str) -> str:
        return repr(value if len(value) <= tuning["cell_chars"] else value[: tuning["cell_chars"]] + "…")

    if len(counts) > filled / 2:
        parts.append(say("column_range", count=len(counts), low=clipped(min(counts)), high=clipped(max(counts))))
    elif counts:
        common = counts.most_common(None if len(counts) <= 2 * tuning["samples"] else tuning["samples"])
        listed = [f"{clipped(value)} ×{count}" for value, count in common]
        listed += [say("and_more", count=len(counts) - len(common))] * (len(counts) > len(common))
        parts.append(say("column_values", count=len(counts), values=", ".join(listed)))
    if empty:
        parts.append(say("column_empty", count=empty))
    return say("column", name=" ".join(name.split()), facts="; ".join(parts))


def _range(column: Column, content: Content) -> str:
    sizes, counts, ordered, numeric = column.sizes, column.counts, column.ordered, column.numeric
    ends = {"low": ordered[0], "high": ordered[-1], "median": column.ranked((numeric - 1) // 2)}
    units = set(_UNIT.findall(" ".join({each.lstrip(_PLAIN) for each in ordered})))
    if len(units) > 1:
        return content.say("column_sizes", **ends)
    mean = fsum([size / numeric * counts[value] for value, size in sizes.items()])
    spelled = f"{mean:.0f}" if 1e5 <= abs(mean) < 1e15 else f"{mean:.6g}"
    # 12,345 may also be a fraction. Written in the same way, the mean is right in either case.
    if abs(sizes[ordered[-1]]) >= 1000 and (grouped := _GROUPED.fullmatch(ordered[-1])) and grouped[1]:
        spelled = f"{mean:,.0f}".replace(",", grouped[1])
    return content.say("column_numbers", **ends, mean=spelled + "".join(units))
