"""Finds the JSON in a tool's result: one value, or several in a row as in JSON Lines."""

import json
import re
from typing import Any, NamedTuple

_AROUND = 1000  # characters of other text on either side, such as HTTP headers or a host's line about the exit code

_OPENING = re.compile(r"(?:\A\ufeff?\s*|^)(?=[\[{])", re.MULTILINE)
_NEXT = re.compile(r"\s*(?=[\[{])")
# Python refuses to convert a very long integer. Views show every number as it was spelled.
DECODER = json.JSONDecoder(parse_int=lambda digits: int(digits) if len(digits) < 640 else float(digits))
CHECKER = json.JSONDecoder(parse_int=len, parse_float=len, object_pairs_hook=len)
"""Finds where a value ends without keeping its objects in memory."""


class Found(NamedTuple):
    values: list[Any]
    start: int
    end: int


def find(text: str, decoder: json.JSONDecoder = CHECKER) -> Found | None:
    """The objects and arrays that make up nearly all of the text."""
    for opening in _OPENING.finditer(text, 0, _AROUND):
        values, start = [], opening.end()
        end = start
        while following := _NEXT.match(text, end):
            try:
                value, end = decoder.raw_decode(text, following.end())
            except ValueError:
                break
            except RecursionError:
                return None
            values.append(value)
        if values:
            outside = start + len(text) - end
            ends_line = len(text) - end <= _AROUND and not text[end:].partition("\n")[0].strip()
            return Found(values, start, end) if ends_line and outside < end - start else None
        if not text[:start].strip("\ufeff \t\r\n") and text[start] == "{":
            break  # a broken document, whose later lines are not documents of their own
    return None


def parse(text: str) -> Any:
    """The object or array that the text holds, a list of them if it holds several, or None."""
    found = find(text, DECODER)
    return found and (found.values if len(found.values) > 1 else found.values[0])


def around(text: str, start: int, end: int) -> tuple[str, str]:
    """What the tool printed before and after the JSON."""
    return text[:start].removeprefix("\ufeff").strip(), text[end:].strip()


def spelled(value: Any) -> str:
    """The shortest JSON for a value. Only a lone surrogate stays escaped."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace").decode()
