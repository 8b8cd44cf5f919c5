"""A diff as its files with their counts, and some whole hunks, and an outline of the others."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, groupby, pairwise
from operator import eq
from typing import Any

from stillroom import spec
from stillroom.evaluator.units import Units
from stillroom.formats.lines import omitted, split_lines
from stillroom.formats.parts import unified
from stillroom.formats.parts.changes import Change, HunkStretch, changes, sides
from stillroom.formats.parts.document import FORMATS, Content, Document
from stillroom.formats.parts.names import NAMES, NameIndex, Notes
from stillroom.formats.parts.unified import File
from stillroom.formats.paths import common_folder
from stillroom.text.patterns import patterns

_PARAMETERS = re.compile(r"(?<=[\w>\]])\(.*")
# A merge has two columns of signs. The normal and the context format of `diff` have no unified hunks to count.
_OTHER_FORMS = re.compile(r"\n(?:@@@ |\*{15}\r?\n\*\*\* [0-9]|[0-9,]++[acd][0-9,]++\r?\n[<>] )")
_CONTEXT = spec.integer("Lines.", 0, 100)


@FORMATS.declare(
    spec.record(
        "A unified diff. A unit is a file's name with its counts (label `file`), a hunk with less "
        "context (`change`), or a line around the diff (`other`). A file and its changes may also be `generated` or "
        "`deleted`.",
        required=["context", "block_lines"],
        context=spec.record(
            "The unchanged lines shown around a change, for each aggressiveness.",
            required=["conservative", "moderate", "aggressive"],
            conservative=_CONTEXT,
            moderate=_CONTEXT,
            aggressive=_CONTEXT,
        ),
        block_lines=spec.integer(
            "A longer hunk is split, as is one of half the budget. Parts have both sides.", 1, 1000
        ),
        outline=spec.integer("How many of the functions or sections that a gap changes are named.", 0, 100),
        generated=spec.some(spec.pattern("The path of a file to show last.")),
        names=NAMES,
    ),
    "split: {patch: {context: {conservative: 3, moderate: 2, aggressive: 1}, block_lines: 20}}",
    labels="file change other generated deleted",
)
def patch(content: Content, options: Mapping[str, Any]) -> Document | None:
    facts = content.facts
    parts = split_lines(facts.plain if "\x1b[" in facts.text else facts.text)
    items = unified.read([part.removesuffix("\r").removeprefix("\ufeff") for part in parts])
    if not any(isinstance(item, File) for item in items) or _OTHER_FORMS.search(facts.text):
        return None
    view = _Patch(parts, items, content, options)
    gap = 0 if view.terse else content.count(omitted(content.say, len(parts) // 2, len(parts)) + "\n")
    return Document(view.units, view.render, gap)


class _Patch:
    def __init__(self, parts: list[str], items: list[File | int], content: Content, options: Mapping[str, Any]) -> None:
        self._parts, self._signs, self._say = parts, [part[:1] for part in parts], content.say
        files = [item for item in items if isinstance(item, File)]
        late = patterns(options.get("generated"))
        generated = {f.name for f in files if any(each.search(f.name, content.facts.deadline) for each in late)}
        context = options["context"][content.facts.settings["distill"]["aggressiveness"]]
        most_chars = content.budget * content.facts.settings["packer"]["chars_per_token"] // 2
        self._folder, self._outline = common_folder([file.name for file in files]), options.get("outline", 0)
        self._top = [
            self._say("header", notice=content.notice, lines=len(parts)),
            self._say("patch_totals", context=context, **_totals(files)),
            *[self._say("under_folder", folder=self._folder)] * bool(self._folder),
        ]

        self._items: list[File | Change | int] = []
        labels: dict[str, list[int]] = defaultdict(list)
        parents: dict[int, int] = {}
        for _, run in groupby(items, type):  # a commit's files stay under its message
            for item in sorted(run, key=lambda each: isinstance(each, File) and each.name in generated):
                first = len(self._items)
                self._items.append(item)
                labels["file" if isinstance(item, File) else "other"].append(first)
                if isinstance(item, File):
                    for hunk in item.hunks:
                        self._items += changes(parts, hunk, context, options["block_lines"], most_chars)
                    parents |= dict.fromkeys(range(first + 1, len(self._items)), first)
                    labels["generated"] += range(first, len(self._items)) if item.name in generated else ()
                    labels["deleted"] += range(first, len(self._items)) if "deleted" in item.notes else ()
        labels["change"] = list(parents)

        texts = list(map(self._text, self._items))
        self.units = Units(texts, labels, parents, lines=[_lines(item)[0] + 1 for item in self._items])
        self._index: NameIndex | None = None
        self.terse = False
        # With many files, a marker under each would take the room of the names themselves.
        outlined = self._outline and content.count(self.render(labels["file"])) <= content.budget / 2
        self._outline = self._outline if outlined else 0
        self.terse = not outlined and content.count(self.render(labels["file"])) > content.budget / 2
        self._index = NameIndex(self.units, content, options["names"]) if "names" in options else None
        if self.terse:
            self._top.append(self._say("patch_terse"))

    def _text(self, item: File | Change | int) -> str:
        if isinstance(item, int):
            return self._parts[item]
        if isinstance(item, Change):
            return "\n".join([f"@@{item.stretches[0].section}", *map(self._parts.__getitem__, item.lines)])
        notes = item.notes + [self._say("patch_cut")] * item.cut + self._blank_changes(item)
        name = item.name.removeprefix(self._folder) or self._say("patch_unnamed")
        heading = self._say("patch_file", name=name, added=item.added, removed=item.removed)
        return f"{heading} ({', '.join(notes)})" if notes else heading

    def _blank_changes(self, file: File) -> list[str]:
        """Such a change cannot be seen in its lines."""
        if not file.added or file.added != file.removed:
            return []

        def without(sign: str) -> Iterator[str]:
            lines = (self._parts[at] for hunk in file.hunks for at in hunk.body)
            return (line[1:].rstrip() for line in lines if line[:1] not in (sign, "\\"))

        return [self._say("patch_line_ends")] * all(map(eq, without("+"), without("-")))

    def render(self, kept: list[int]) -> str:
        notes = self._index.notes(kept) if self._index else None
        rows, chosen = list(self._top), set(kept)
        for shown, group in groupby(range(len(self._items)), chosen.__contains__):
            run = list(group)
            rows += self._shown(run) if shown else self._gap(range(run[0], run[-1] + 1), notes)
        return "\n".join(rows)

    def _shown(self, run: list[int]) -> Iterator[str]:
        for is_change, group in groupby(run, lambda at: isinstance(self._items[at], Change)):
            if not is_change:
                yield from map(self.units.texts.__getitem__, group)
                continue
            for stretch in self._joined([self._items[at] for at in group]):
                old, new = sides(self._parts, stretch.lines)
                yield f"@@ -{stretch.old - (not old)},{old} +{stretch.new - (not new)},{new} @@{stretch.section}"
                yield from map(self._parts.__getitem__, sorted(stretch.lines))

    def _joined(self, items: Sequence[File | Change | int]) -> list[HunkStretch]:
        joined, following = list[HunkStretch](), (-1, -1)
        for stretch in (each for item in items if isinstance(item, Change) for each in item.stretches):
            if following == (stretch.old, stretch.new):
                joined[-1] = joined[-1]._replace(lines=[*joined[-1].lines, *stretch.lines])
            else:
                joined.append(stretch)
            old, new = sides(self._parts, stretch.lines)
            following = stretch.old + old, stretch.new + new
        return joined

    def _gap(self, gap: range, notes: Notes | None) -> Iterator[str]:
        items = self._items[gap.start : gap.stop]
        own = next((at for at, item in enumerate(items) if not isinstance(item, Change)), len(items))
        if own and not (self.terse and own == self._count_after(gap.start - 1)):
            yield self._outlined([item for item in items[:own] if isinstance(item, Change)])
        if files := [item for item in items if isinstance(item, File)]:
            is_named = self.terse and len(files) == 1 and int not in map(type, items)  # as short as a marker
            yield self._text(files[0]) if is_named else self._say("patch_files_omitted", **_totals(files))
        elif any(self.units.texts[gap.start + own : gap.stop]):
            yield omitted(self._say, _lines(items[own])[0] + 1, _lines(items[-1])[-1] + 1)
        if notes and not self.terse:
            yield from notes(gap.start, gap.stop)

    def _count_after(self, unit: int) -> int:
        """How many changes belong to this unit; none unless it is a file."""
        end = unit + 1
        while self.units.parents.get(end) == unit:
            end += 1
        return end - unit - 1

    def _outlined(self, gap: Sequence[Change]) -> str:
        """The lines that these changes take, and what they change."""
        lines = sorted(chain.from_iterable(change.lines for change in gap))
        # Of a replacement that was cut across, some lines between the two sides are shown.
        jumps = [(last, first) for last, first in pairwise(lines) if first > last + 1]
        cuts = [(last, first) for last, first in jumps if {"+", "-"}.intersection(self._signs[last + 1 : first])]
        ends = [lines[0], *chain.from_iterable(cuts), lines[-1]]
        spans = zip(ends[::2], ends[1::2], strict=True)
        marker = " ".join(omitted(self._say, first + 1, last + 1) for first, last in spans)
        if not self._outline:
            return marker
        signs = list(map(self._signs.__getitem__, lines))
        counts = {"marker": marker, "added": signs.count("+"), "removed": signs.count("-")}
        sections = list(filter(None, dict.fromkeys(_named(change.hunk.section) for change in gap)))
        named, more = sections[: self._outline], len(sections) - self._outline
        listed = ", ".join(named + [self._say("and_more", count=more)] * (more > 0))
        return self._say("patch_outline", sections=listed, **counts) if listed else self._say("patch_gap", **counts)


def _named(section: str) -> str:
    """A function without its parameters."""
    return _PARAMETERS.sub("", section).strip(" {:")


def _lines(item: File | Change | int) -> Sequence[int]:
    if isinstance(item, int):
        return [item]
    return range(item.start, item.stop) if isinstance(item, File) else item.lines


def _totals(files: Sequence[File]) -> dict[str, int]:
    return {"files": len(files), "added": sum(f.added for f in files), "removed": sum(f.removed for f in files)}
