"""Finds the value that belongs to a name, whatever wraps the two. Whether it is a secret is for the policy to say.

A value may have any length. The work stays linear, since what is read without a bound ends at a sign that the next name
needs. A value never takes in half of an escape, or a quote that ends a string around it, so JSON still parses.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_LEAD_CHARS = 200
_DEFINITION_CHARS = 2000
_LONG = r"[\w+/.~%!#$*@^-]{200,}+=*+"
_QUOTE = r"""(?:\\{7}|\\{3}|\\)?["'`]"""
BREAK = r"(?:\r?\n|(?:\\+r)?\\+n)"
# What tools put before a line: a time, a container's name, a path, a line number or a diff's sign.
GUTTER = (
    r"\d{4}-\d\d-\d\d[T ][\d:.,]++Z?(?:[ ]\[[\w.-]{1,40}\])?[ ]|[\w./-]{1,120}[:-]\d++[:-]|[\w.-]{1,40}+[ ]++\|[ ]"
    r"|[ ]*+\d{1,6}+(?:[→\t:|-]|\\+t)|[-+>](?![ ]\S)"
)
_NEXT_LINE = rf"[ \t]*+{BREAK}(?:{GUTTER})?[ \t]*+"
_SPACE = rf"(?:{_NEXT_LINE}|[ \t]*+)"
_OPENS = rf"""(?:\[{_SPACE}|[bru@]|\[\]byte\()?(?:""(?=")|''(?='))?(?P<quote>{_QUOTE})"""
_BLANKS = r"(?:[ \t]|\\+t)*+"
_BAR = r"(?:[|│]|\\+u2502)"
_TYPE = rf"(?::[ ]?|(?<=[ ]))(?:&'\w++[ ])?[\w&\[\]|?]{{1,30}}+[ ](?==[ ]\w?{_QUOTE})"
_TAG = r"(?:!![a-z]+|&[a-z][\w-]*+(?=[ ][^\s=,])|string\(\d+\))[ ]"
# What may be said of a name before its sign: a remark, or a property's accessors.
_ASIDE = r"[ ](?:\([\w ,'-]{1,40}+\)|\{[ ]get;[\w; ]{0,30}+\})(?=:[ ]|[ ]=[ ])"
_LINK = re.compile(
    rf"""(?P<closed> {_QUOTE}\]? | \] | \[\d*\](?=[ ]=) | \*\* )? (?:{_ASIDE})?
    (?: (?P<tight> = (?![=>]*+[ \t]|[=>]++["']) )
      | {_BLANKS} (?:{_TYPE})? (?P<equals> => | (?:\?\?|[:?]|\|\|)?=(?![=~]) | <- ) {_BLANKS} (?:{_TAG})?
      | [ ]? (?P<colon> :(?!:) ) (?:\*\*(?=[ ]))? {_BLANKS} (?:{_TAG})?
      | (?P<element> (?:[ ][^<>\n]{{1,80}})? > (?:<!\[CDATA\[)? ) (?=(?P<content>{_LONG}|[^\n"]{{1,200}}?)(?:\]\]>)?</)
      | (?P<comma> , {_SPACE} )
      | (?P<fallback> \)?[ ](?:\|\||\?\?|or)[ ] ) (?={_QUOTE})
      | (?P<option> [ ]--(?:body|value|secret-string)[ =] )
      | (?P<beside> [ ]is:?[ ] | (?:[ ][!=]==?[ ]|\()(?={_QUOTE}) | [ ]*+{_BAR}[ ]*+ | </t[dh]><td>
                  | [ ](?:\.++|--?>?|[→\u2013—])[ ] | ;(?=[^\s=;\\]++=*+(?![^\s\\])) | (?:[ \t]|\\+t)++ )
      | (?P<item> {_NEXT_LINE} -[ ] )
      | (?P<below> {_NEXT_LINE} ) )""",
    re.VERBOSE,
)
_STRING = re.compile(_OPENS)
_STRING_BELOW = re.compile(rf"\(?{_NEXT_LINE}{_OPENS}(?![^\"'\n]{{0,80}}[\"']:)")
_WRAPPED = re.compile(rf"(?:new )?[\w:.]{{1,40}}+\({_OPENS}")
_CHANGED_TO = re.compile(rf" [-=]> (?P<quote>{_QUOTE})(?![\s,:\]}}])")
_BLOCK = re.compile(rf"[|>][-+]?{_NEXT_LINE}")
_ALONE_BELOW = re.compile(_NEXT_LINE + r"(?<=  )(?=[^\s\\]{8,}+(?<![:,;{(\[])(?![^\r\n\\]))")
_QUOTES = re.compile(r"""(?<!\\)(\\*+)(["'`])|\n""")
_MAY_BE_CODE = re.compile(r"[\s,:;)\]}+.]")
_TOKEN = rf"{_LONG}|[\w+/.~%-]++=*+"
_WORD = re.compile(rf"[^\s\0]{{1,200}}+(?![^\s\0])|{_TOKEN}")
_ENCLOSED_WORD = re.compile(r"""(?:[^\s\0"\\]|\\u\w{4}|\\/|(?:\\\\)++(?![nrt"\\])){1,200}+(?![^\s\0"\\])|""" + _TOKEN)
_CUT_OFF = re.compile(rf"{_LONG}|[\w+/=-]{{8,200}}+(?=…|\.\.\.|\r?$)", re.MULTILINE)
_NUMBER = re.compile(r"[0-9]++(?=\s*[,}])")
_NEXT_PAIR = re.compile(r"(?:[,;][A-Za-z][\w.-]+|(?:&|\\u0026)[a-z_]{3,})=|,[a-z]\w*:|</\w+>")
_NEXT_PARAMETER = re.compile(r"&|\\u0026")
_DEFAULT = re.compile(r"\$\{[\w.-]*?\w(?::[-=]?|=)(?!\?)(.+)\}")
_LONG_DEFAULT = re.compile(rf"[-=]?({_LONG})")
_LINE_END = re.compile(rf"""[ \t]*+(?:{BREAK}|\r|\Z|{_BAR}|(?<=[ \t])\#)|\\*+"|</""")
_MORE_WORDS = re.compile(r"(?:[ ][A-Za-z0-9]{1,30}+){2,6}+(?=\r?\n|\Z)")
_MARGIN = re.compile(rf"(?:.*(?:\\n|\": ?\\*+\"))?(?:{GUTTER})?")
_DEFINED = re.compile(r"\b[A-Za-z]++(?= = )")
_CALLED = re.compile(rf"\w\( ?{_QUOTE}\Z")

_NAME_FIELD = r"(?:[Nn]ame|[Kk]ey|NAME|KEY)"
_NAMED = re.compile(r"""[\\"' ]*+(?:>=|[:=>])[\\"' ]*+(?i:eman|yek)""")  # read backwards from the name
_OPENS_RECORD = re.compile(rf"(?:{_QUOTE})? ?[:=]? ?\{{|:{_NEXT_LINE}value:")
_NEXT_RECORD = rf"""{_NAME_FIELD}[\\"' ]*+[:=]|<{_NAME_FIELD}>|/>|\n[-+\d→\t ]*-[ ]\w"""
_VALUE_FIELD = re.compile(
    rf"""(?:[\\"' :=]*+\{{)?+ (?: (?!{_NEXT_RECORD}) [^{{}}] ){{0,300}}?
    (?P<field> (?<!\w)(?:value|default|content) | (?:Parameter|Option)?Value | (?<=<)string ) (?=[\\"' ]*+[:=>])""",
    re.VERBOSE,
)
_VALUE_FIELD_BEFORE = re.compile(r'\{\s*+\\*+"(?P<field>[Vv]alue)\\*+":(?!.*\}(?:,|[^"{]*+\{))', re.DOTALL)


class Value(NamedTuple):
    start: int
    end: int
    form: str
    """One of the policy's `FORMS`."""


class _Link(NamedTuple):
    """A name, and what joins it to its value."""

    lead: str
    """What stands before the name on its line."""
    name: str
    closed: str
    """The quote or bracket that closes the name."""
    kind: str
    """The group of `_LINK` that matched."""
    written: str
    end: int

    def holds(self, text: str) -> bool:
        """Lists, sentences and shell commands use the same signs."""
        if self.kind == "item":
            return self.name.startswith("-")
        if self.kind == "below":
            return not self.closed and bool(_MARGIN.fullmatch(self.lead))
        if self.kind == "fallback":
            return not self.closed or self.closed.endswith("]") or self.written.startswith(")")
        if self.kind == "comma":
            return bool(self.closed or (self.written == "," and _MARGIN.fullmatch(self.lead)))
        if self.kind == "content":
            return (
                bool(self.closed or self.lead.endswith(("<", ":")))
                and self.written[0] != "<"
                and self.written[-1] != "\\"
            )
        return not (self.kind == "tight" and text.startswith("`", self.end))

    @property
    def is_signed(self) -> bool:
        return self.kind in ("tight", "equals", "colon")

    @property
    def is_assigned(self) -> bool:
        return self.kind not in ("comma", "beside", "below") or self.name.startswith("-") or self.lead.endswith("ENV ")

    @property
    def is_open(self) -> bool:
        """Without a quote before it, the name is in no string, and so a quote after it ends none."""
        return len(self.lead) < _LEAD_CHARS and '"' not in self.lead and "'" not in self.lead

    @property
    def form(self) -> str:
        """Of a value without quotes. Code is indented, or stands in brackets; a line of a settings file does not."""
        is_parameter = self.name.startswith("-") or self.lead.endswith(("?", "&", ";", "\\u0026"))
        if (self.kind == "tight" and (self.name.isupper() or is_parameter)) or self.lead.endswith("ENV "):
            return "variable"
        if self.kind == "colon" or (self.is_signed and _MARGIN.fullmatch(self.lead)):
            return "field"
        return "expression" if self.is_assigned else "neighbour"


def values(text: str, start: int, end: int) -> Iterator[Value]:
    """What may be the value of the name that stands between these positions."""
    yield from _linked(text, start, end)
    named = _NAMED.match(text[max(0, start - 24) : start][::-1])
    if (named or _OPENS_RECORD.match(text, end)) and (
        field := _VALUE_FIELD.match(text, end) or (named and _field_before(text, start))
    ):
        yield from _linked(text, *field.span("field"))


def _field_before(text: str, start: int) -> re.Match[str] | None:
    """A long value starts at the last quote that is out of reach."""
    reach = max(0, start - _LEAD_CHARS)
    quote = text.rfind('"', 0, reach) if '"' in text[reach:start] else start
    return _VALUE_FIELD_BEFORE.search(text, max(0, quote - _LEAD_CHARS), start)


def _linked(text: str, start: int, end: int) -> Iterator[Value]:
    if not (found := _LINK.match(text, end)):
        return
    lead = text[max(0, start - _LEAD_CHARS) : start].rpartition("\n")[2]
    link = _Link(lead, text[start:end], found["closed"] or "", kind := found.lastgroup or "", found[kind], found.end())
    if not link.holds(text):
        return
    if kind == "content":
        yield Value(*found.span(kind), "string")
    elif opening := _STRING.match(text, link.end) or (
        link.kind in ("equals", "colon") and _STRING_BELOW.match(text, link.end)
    ):
        quote = opening["quote"]
        if link.closed.startswith(quote) or _is_outside(lead, quote) or not _MAY_BE_CODE.match(text, opening.end()):
            form = "string" if link.is_assigned else "argument" if _CALLED.search(lead[-12:]) else "neighbour"
            yield from _string(text, opening, form, link.is_open)
    elif link.is_signed and (wrapped := _WRAPPED.match(text, link.end)) and _is_outside(lead, wrapped["quote"]):
        yield from _string(text, wrapped, "neighbour", link.is_open)
    else:
        yield from _unquoted(text, start, link)


def _unquoted(text: str, start: int, link: _Link) -> Iterator[Value]:
    is_squeezed = link.kind == "colon" and text[link.end - 1] == ":"
    if '"' in link.closed or (link.closed and link.kind == "comma"):
        if link.kind == "colon" and (number := _NUMBER.match(text, link.end)):
            yield Value(*number.span(), "string")
    elif link.kind == "colon" and (block := _BLOCK.match(text, link.end)):
        yield from (each for each in _bare(text, block.end(), "field", link) if each.form == "field")
    elif link.kind == "colon" and (below := _ALONE_BELOW.match(text, link.end)):
        yield from _bare(text, below.end(), "neighbour", link)
    elif is_squeezed and link.lead.endswith("${"):
        if default := _DEFAULT.match(text[start - 2 : link.end + _LEAD_CHARS].partition('"')[0].split()[0]):
            yield Value(start - 2 + default.start(1), start - 2 + default.end(1), "variable")
        elif long := _LONG_DEFAULT.match(text, link.end):
            yield Value(*long.span(1), "variable")
    elif not (is_squeezed and link.lead.endswith(":")):  # one part of an ARN or the like
        yield from _bare(text, link.end, link.form, link)


def _is_outside(lead: str, quote: str) -> bool:
    """Whether this quote, if it came next, would open a string and not close one."""
    return len(lead) < _LEAD_CHARS and sum(_is_like(each, quote) for each in _QUOTES.finditer(lead)) % 2 == 0


def _is_like(found: re.Match[str], quote: str) -> bool:
    """Each round of escaping doubles the backslashes before a quote and adds one."""
    return found[2] == quote[-1] and len(found[1]) % (2 * len(quote)) == len(quote) - 1


def _string(text: str, opening: re.Match[str], form: str, is_open: bool, is_old: bool = True) -> Iterator[Value]:
    start, quote = opening.end(), opening["quote"]
    for found in _QUOTES.finditer(text, start):
        if _is_like(found, quote):
            yield _narrowed(text, Value(start, found.end() - len(quote), form))
            if is_old and (new := _CHANGED_TO.match(text, found.end())):
                yield from _string(text, new, form, False, is_old=False)
            return
        if not found[2] or (not is_open and _is_like(found, '"')):
            break
    if cut_off := _CUT_OFF.match(text, start):
        yield Value(*cut_off.span(), "neighbour")


def _bare(text: str, start: int, form: str, link: _Link) -> Iterator[Value]:
    lead = link.lead
    if not (found := (_WORD if link.is_open else _ENCLOSED_WORD).match(text, start)):
        return
    following = _NEXT_PARAMETER if lead.endswith(("?", "&", "\\u0026")) else _NEXT_PAIR
    word = following.split(found[0], 1)[0]
    for quote in "'`":
        if lead.count(quote) % 2 and quote in word:
            word = word[: word.rindex(quote)]
    word = word.rstrip(",;\\" if word.endswith("\\") and len(word) < len(found[0]) else ",;")
    for opens, closes in ("()", "[]", "{}", "()"):
        if word.endswith(closes) and lead.count(opens) > lead.count(closes):
            word = word[:-1]
    end = start + len(word)
    if form in ("field", "neighbour") and not _LINE_END.match(text, end):
        if form == "neighbour" and not _LINE_END.match(text, found.end()):
            return
        form = form.replace("field", "expression")
    if form == "field" and link.kind == "equals" and word.isalpha() and _is_defined(word, text, start):
        form = "expression"
    if form == "variable" and _MARGIN.fullmatch(lead) and (more := _MORE_WORDS.match(text, end)):
        yield Value(start, more.end(), "line")
    yield _narrowed(text, Value(start, end, form))


def _is_defined(word: str, text: str, before: int) -> bool:
    """Whether the word was given a value a little earlier, which makes it a variable."""
    return word in _DEFINED.findall(text, max(0, before - _DEFINITION_CHARS), before)


def _narrowed(text: str, value: Value) -> Value:
    """Of `${NAME:-default}`, only the default can be a secret."""
    default = _DEFAULT.fullmatch(text, value.start, value.end)
    return Value(*default.span(1), "variable") if default else value
