"""Text that a regex is likely to match. Lookarounds and anchors are ignored, so the caller checks."""

import re
import warnings
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from random import Random
from string import ascii_letters, digits, punctuation
from typing import Any

import regex

_parser = import_module("re._parser")
ALPHABET = ascii_letters + digits + " " + punctuation + "\téЖλ中٣\n"
_CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w", "NOT_DIGIT": r"\D", "NOT_SPACE": r"\S", "NOT_WORD": r"\W"}
_TOKEN = re.compile(
    r"""(?P<set> \[\^?\]?(?:\[:\^?\w+:\]|\\.|[^]\\])*\] | \\[pP](?:\{[^}]*\}|\w) | \\h )
      | (?P<named> \(\?P?<\w+> )
      | (?P<plain> \(\?\| | \(\?\(DEFINE\) )
      | (?P<other> \((?:\?(?:&|P[=>])?|\*)\w+\) | \\[KGmM] )  # flags, calls, verbs and anchors
      | \\.""",
    re.DOTALL | re.VERBOSE,
)
_PLAINER = {"named": "(", "plain": "(?:", "other": "(?:)", r"\z": r"\Z", r"\R": r"\n", r"\X": "."}
Node = tuple[Any, Any]


@cache
def parse(source: str) -> list[Node] | None:
    """The standard library's syntax tree, with what only `regex` has put more plainly. None where that fails."""
    flags = re.VERBOSE if re.match(r"\(\?[a-zA-Z]*x", source) else 0
    with warnings.catch_warnings(action="ignore"):
        try:
            return list(_parser.parse(_TOKEN.sub(_plainer, source), flags))
        except (re.error, regex.error, RecursionError, OverflowError):
            return None


def _plainer(token: re.Match[str]) -> str:
    if token["set"] and re.search(r"\\[pPh]|\[:", token[0]):
        return f"[{re.escape(''.join(regex.findall(token[0], ALPHABET)) or '_')}]"
    return _PLAINER.get(token.lastgroup or token[0], token[0])


def sample(nodes: Iterable[Node], random: Random | None, groups: dict[int, str] | None = None) -> str:
    """Without `random`, the plainest text."""
    groups = {} if groups is None else groups
    return "".join(_sample(op.name, argument, random, groups) for op, argument in nodes)


def _sample(op: str, argument: Any, random: Random | None, groups: dict[int, str]) -> str:
    if op == "LITERAL":
        return chr(argument)
    if op in ("ANY", "IN", "NOT_LITERAL"):
        chars = _members(op, tuple(argument) if op == "IN" else argument)
        return random.choice(chars) if random else chars[0]
    if op == "BRANCH":
        return sample(random.choice(argument[1]) if random else argument[1][0], random, groups)
    if op == "SUBPATTERN":
        groups[argument[0]] = sample(argument[3], random, groups)
        return groups[argument[0]]
    if op == "ATOMIC_GROUP" or (op == "ASSERT" and argument[0] < 0):
        return sample(argument[1] if op == "ASSERT" else argument, random, groups)
    if op.endswith("_REPEAT"):
        least, most, body = argument
        times = min(most, least + random.choice((0, 1, 1, 2, 6))) if random else least
        return "".join(sample(body, random, groups) for _ in range(times))
    return groups.get(argument, "") if op == "GROUPREF" else ""


@cache
def _members(op: str, argument: Any) -> str:
    if op != "IN":
        return ALPHABET.replace("\n", "").replace(chr(argument or 10), "")
    listed = "".join(_listed(part.name, value) for part, value in argument)
    chars = "".join(char for char in ALPHABET if char not in listed) if argument[0][0].name == "NEGATE" else listed
    return chars.replace("\n", "") or chars or "\0"


def _listed(op: str, value: Any) -> str:
    if op == "RANGE":
        return "".join(char for char in ALPHABET if value[0] <= ord(char) <= value[1]) or chr(value[0])
    if op == "CATEGORY":
        return "".join(re.findall(_CATEGORIES[value.name.removeprefix("CATEGORY_")], ALPHABET))
    return chr(value) if op == "LITERAL" else ""
