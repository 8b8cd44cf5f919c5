"""What stands around a name that no sign joins to its value: the words near it, and the column that it heads.

Nothing here knows a syntax, so the policy must judge these values by their looks. As in `pairs`, a value holds no
quote and no part of an escape.
"""

import re
import sys
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from stillroom.systems.redaction.pairs import BREAK, GUTTER, Value

Span = tuple[int, int]

_REACH = 160
_LINES_BELOW = 40
_ROW_CHARS = 4000
_IN_LINE = r"(?:[^\r\n\\]++|\\++[^nr\r\n\\])*+"
_LINE = rf"(?P<line>(?P<gutter>{GUTTER})?(?P<row>(?P<indent>[ \t]*+){_IN_LINE}))"
_REST, _OWN_LINE, _NEXT_LINE = re.compile(_IN_LINE), re.compile(_LINE), re.compile(BREAK + _LINE)
_REST_OF_WORD = re.compile(r"(?:[\w+/.-]*+=*+){8}", re.ASCII)
_IN_WORD = re.compile(r"[\w+/.-]", re.ASCII)
_MIXED = re.compile(r"[0-9]|[a-z][A-Z]")
# Quotes, tags, and whatever an escape, an entity or a URL makes of a sign.
_SIGNS = re.compile(
    r"""\\++(?:u\w{4}|[^/])?|&#?\w{2,4};|%(?:2[0267C]|3[ADF])|</?[a-z]\w*+/?>|[^!#-&(-_a-~]"""
    r"|[&;?](?=[a-z_]{3,}=|[a-z]=\w++(?!\S))"
)
_WORD = re.compile(
    r"(?<!\S)(?=\S{8})(?:[(\[{=:,>]|-*[a-z_]{3,20}+(?:I[Dd]|[A-Z][a-z]{2,}+)*+(?:=(?!=)|[:%]|/(?=\S{8,30}@)))*+"
    r"(?P<value>\S{8,}?)(?:@[a-z][a-z0-9.:/-]{1,80})?[.,;:)\]}]{0,4}(?!\S)"
)
_JSON = re.compile(r"(?:[-+.,:\[\]{}\deE]|true|false|null|NaN|Infinity)++")
_OPENS_BLOCK = re.compile(r"""[\\"'\]]*+ ?(?:[:=>]|=>)? ?[\[{(]? *+""")
_ANNOUNCES = re.compile(r"(?:[:>]|<<-?\w+|^\\*\"?) *\Z")
_LABEL = r"""[ \t-]*+[\\"']*+[\w.-]++[\\"']*+ ?[:=] ++"""
_LABELLED, _ITEM = re.compile(_LABEL), re.compile(rf"(?:{_LABEL}|[ \t-]*+)\S{{8,}}+ *+")

_RULER = re.compile(r"(?:[-+=|: \t─-╿]|\\++u25\w\w)++")
_CELL = r"""(?:\\*+"[^"]*+"(?= *+(?:{0}|\Z))|(?!{0}).)*+"""
_SEPARATORS = [r"[|│┃]|\\+u250[23]", r"\t|\\+t", ",(?! )", ";(?! )", "  +"]
_CELLS = [(re.compile(each), re.compile(rf"(?:\A|{each})({_CELL.format(each)})")) for each in _SEPARATORS]
_HEADING = re.compile(r"""[ \\"`*]*+(?:[^\W\d][\w ./()-]{0,60}+|#)?[ \\"`*]*+""")
_MAY_HEAD = re.compile(r"""[\\"`*]*+(?: ?[|│┃]|[\t;\r\n]|,(?! )|  |(?<=\\)[tnru]| ?\Z| \r?\n| \\)""")
_OPENED = re.compile(r'\A.*": ?\\*+"')
_CONTENT = re.compile(r"""(?: |\\*+["'`])*+([^\s"'`\\]++)(?: |\\*+["'`])*+""")
_STATEMENT = re.compile(r"(?i)(?P<names>[\w`\"\\, ]{0,1000}+)\)\s*+(?:values|(?P<copy>from stdin;))")
_END_OF_COPY = re.compile(r"(?i)\\\.\Z|from stdin;")
_ROW = re.compile(r"(?:\s|\\+[nr]|,)*+\(((?:'[^'\n]*+'|[^'()\n]|\(\))*+)\)")
_FIELDS = re.compile(r"(?:\A|,)((?:'[^']*+'|[^',])*+)")
# A row and its fields. A dump has escapes of its own, which end neither.
_COPIED = re.compile(r"\r?\n([^\r\n]++)"), re.compile(r"(?:\A|\t)([^\t]*+)")
_COPIED_IN_JSON = re.compile(r'(?:\\r)?\\n((?:[^\\"\n]|\\[^nr])++)'), re.compile(r"(?:\A|\\t)((?:[^\\]|\\[^t])*+)")


def nearby(text: str, start: int, end: int) -> Iterator[tuple[Value, str]]:
    """Each long word that the name may announce, and what leads up to it: from the name, or else from a line feed."""
    reach = _end(_REST, text, end, end + _REACH)
    # One long word may hold any number of names, and must not be read to its end for each.
    rest = text[end : reach if _IN_WORD.match(text, end) else _end(_REST_OF_WORD, text, reach)]
    if len(rest) >= 8:
        yield from ((word, text[end : word.start]) for word in _words(rest, end))
    opens = _OPENS_BLOCK.fullmatch(rest)
    if not opens and not _ANNOUNCES.search(rest, len(rest) - 12):
        return
    depth, is_first = len(_line_of(text, start)["indent"]), True
    for line in islice(_lines_after(text, end + len(rest)), _LINES_BELOW):
        if (row := line["row"]).lstrip()[:1] in ("", "#"):
            continue
        is_inside = opens and (len(line["indent"]) > depth or row.startswith("- ", depth))
        if (is_inside and _ITEM.fullmatch(row)) or (is_first and len(row) < _REACH and not _LABELLED.match(row)):
            yield from ((word, "\n" + text[line.start("row") : word.start]) for word in _words(row, line.start("row")))
        if not is_inside:
            return
        is_first = False


def _end(optional: re.Pattern[str], text: str, start: int, most: int = sys.maxsize) -> int:
    return found.end() if (found := optional.match(text, start, most)) else start


def _words(part: str, offset: int) -> list[Value]:
    return [
        Value(offset + start, offset + end, "nearby") for start, end in (_spans(part) if _MIXED.search(part) else ())
    ]


@lru_cache(maxsize=256)
def _spans(part: str) -> list[Span]:
    words = _WORD.finditer(_SIGNS.sub(lambda sign: " " * len(sign[0]), part))
    return [word.span("value") for word in words if _MIXED.search(word["value"]) and not _JSON.fullmatch(word["value"])]


def _line_of(text: str, position: int) -> re.Match[str]:
    lead = text[max(0, position - _ROW_CHARS) : position].rpartition("\n")[2].rpartition("\\n")[2]
    return _OWN_LINE.match(text, position - len(lead), position + _ROW_CHARS)  # type: ignore[return-value]


def _lines_after(text: str, position: int) -> Iterator[re.Match[str]]:
    while line := _NEXT_LINE.match(text, position):
        position = line.end()
        yield line


class Columns:
    """Finds the cells below a heading, and the values of a column that an SQL statement names."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._table: list[list[Span]] = []
        self._read = 0
        """Where that table ends. No line is read twice, however many names it holds."""

    def below(self, start: int, end: int) -> Iterator[Value]:
        statement = _STATEMENT.match(self._text, end)
        for cell in self._column_in(statement) if statement else self._cells(start, end):
            if (content := _CONTENT.fullmatch(self._text, *cell)) and not _JSON.fullmatch(content[1]):
                yield Value(*content.span(1), "neighbour")

    def _column_in(self, statement: re.Match[str]) -> Iterator[Span]:
        read = self._copied if statement["copy"] else self._inserted
        return read(statement.end(), from_end=statement["names"].count(",") + 1)

    def _inserted(self, position: int, from_end: int) -> Iterator[Span]:
        while row := _ROW.match(self._text, position):
            position = row.end()
            yield from _split(_FIELDS, row[1], row.end(1))[-from_end:][:1]

    def _copied(self, position: int, from_end: int) -> Iterator[Span]:
        """A row with other fields than the first is the last: the dump may be cut off."""
        rows, fields = _COPIED_IN_JSON if self._text.startswith("\\", position) else _COPIED
        width = 0
        while (row := rows.match(self._text, position)) and not _END_OF_COPY.search(row[1]):
            found = _split(fields, row[1], position := row.end())
            width = width or len(found)
            yield from found[width - from_end :][:1]
            if len(found) != width:
                return

    def _cells(self, start: int, end: int) -> Iterator[Span]:
        if start >= self._read and _MAY_HEAD.match(self._text, end):
            self._table = list(self._rows(_line_of(self._text, start)))
        for column, (first, last) in enumerate(self._table[0] if self._table else ()):
            if first < end <= last:
                yield from (row[column] for row in self._table[1:])

    def _rows(self, head: re.Match[str]) -> Iterator[list[Span]]:
        """Where each cell is, the headings first."""
        self._read = _end(_REST, self._text, head.end())
        row = _OPENED.sub("", head["row"], 1)  # in a JSON string, the first line starts at a quote
        cells = next((cells for separator, cells in _CELLS if separator.search(row.strip(" "))), None)
        if not cells or row.endswith((",", ";")) or self._read > head.end():
            return
        headings = _split(cells, row, head.end())
        if not all(_HEADING.fullmatch(self._text, *each) for each in headings):
            return
        yield headings
        part = "row" if head["gutter"] else "line"  # else a row's first cell may look like a line number
        for line in _lines_after(self._text, head.end()):
            if not _RULER.fullmatch(line[part]):
                if len(found := _split(cells, line[part], line.end())) != len(headings):
                    return
                self._read = line.end()
                yield found


def _split(cells: re.Pattern[str], row: str, end: int) -> list[Span]:
    offset = end - len(row.lstrip(" "))
    return [(offset + cell.start(1), offset + cell.end(1)) for cell in cells.finditer(row.strip(" "))]
