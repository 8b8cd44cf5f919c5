"""Finds the JSON in a tool's result: one value, or several in a row as in JSON Lines."""

import json
import re
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from stillroom.evaluator.facts import Facts
from stillroom.formats.json.runs import AROUND, MemberRun, abridged, runs_in

_MAX_CONTAINERS = 500_000  # held as values at once
_OPENING = re.compile(r"(?:\A\ufeff?\s*|^)(?=[\[{])", re.MULTILINE)
_NEXT = re.compile(r"\s*(?=[\[{])")
DECODER = json.JSONDecoder()
# Python refuses to convert a very long integer. Views show every number as it was spelled.
_LENIENT = json.JSONDecoder(parse_int=lambda digits: int(digits) if len(digits) < 640 else float(digits))
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


class Found(NamedTuple):
    value: Any
    """The object or array that the text holds, or a list of them if it holds several."""
    start: int
    end: int
    runs: list[MemberRun] | None = None
    """What `value` leaves out of a text that is too large to parse."""


_FOUND = WeakKeyDictionary[Facts, Found | None]()


def of(facts: Facts) -> Found | None:
    """Conditions and formats share one parse."""
    if facts not in _FOUND:
        text, limits = facts.text, facts.settings["data"]
        if not (opening := _OPENING.search(text, 0, AROUND)):
            return None
        is_large = len(text) > limits["max_parsed_chars"] or (
            len(text) > 2 * _MAX_CONTAINERS and text.count("[") + text.count("{") > _MAX_CONTAINERS
        )
        _FOUND[facts] = _skim(text, opening.end(), limits["max_values"]) if is_large else find(text)
    return _FOUND[facts]


def _skim(text: str, start: int, max_values: int) -> Found | None:
    """Checks all of the JSON, but gives the values of its start and its end, with `[]` for each run between."""
    runs = runs_in(text, start, len(text), max_values)
    if runs is None or not (found := find(short := abridged(text, runs, "[]"))):
        return None
    return Found(found.value, found.start, found.end + len(text) - len(short), runs)


def find(text: str) -> Found | None:
    """The objects and arrays that make up nearly all of the text."""
    for opening in _OPENING.finditer(text, 0, AROUND):
        values, start = [], opening.end()
        end = start
        while following := _NEXT.match(text, end):
            try:
                value, end = _decoded(text, following.end())
            except ValueError:
                break
            except RecursionError:
                return None
            values.append(value)
        if values:
            outside = start + len(text) - end
            ends_line = len(text) - end <= AROUND and not text[end:].partition("\n")[0].strip()
            found = Found(values if len(values) > 1 else values[0], start, end)
            return found if ends_line and outside < end - start else None
        if not text[:start].strip("\ufeff \t\r\n") and text[start] == "{":
            break  # a broken document, whose later lines are not documents of their own
    return None


def _decoded(text: str, start: int) -> tuple[Any, int]:
    try:
        return DECODER.raw_decode(text, start)
    except json.JSONDecodeError:
        raise
    except ValueError:
        return _LENIENT.raw_decode(text, start)


def around(text: str, found: Found) -> tuple[str, str]:
    """What the tool printed before and after the JSON."""
    return text[: found.start].removeprefix("\ufeff").strip(), text[found.end :].strip()


def spelled(value: Any) -> str:
    """The shortest JSON for a value. Only a lone surrogate stays escaped."""
    return _ENCODER.encode(value).encode(errors="backslashreplace").decode()
