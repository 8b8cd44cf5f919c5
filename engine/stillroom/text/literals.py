"""Keywords that every match of a regex must hold, so that text without them is never searched."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from importlib import import_module
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Any

_parser = import_module("re._parser")
_FOLD = bytes.maketrans((ascii_uppercase + digits).encode(), (ascii_lowercase + "0" * 10).encode())
# `re` misreads POSIX classes, fuzzy counts and nested sets; a newline would be confused with an anchor.
_MISREAD = re.compile(r"\[:\^?\w+:\]|\{[\d<=+, ]*[eids][\d<=+, eids]*[:}]|\[\[|\[[^]]*(?:--|&&|~~|\|\|)|\\n|\n")
_PROPERTY = re.compile(r"\\[pP]\{[\w =^]+\}|(\\.)")  # `re` has none, and no class of characters makes a keyword
_MOST_SPELLINGS = 64
_SELECTIVE_LENGTH = 6

Words = frozenset[bytes]
_EMPTY: Words = frozenset([b""])


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def enclosed(text: str) -> bytes:
    """In UTF-8 between line feeds, which stand for `^` and `$`. Byte p of the text is p + 1 here."""
    return b"\n%b\n" % encoded(text)


def fold(text: bytes) -> bytes:
    """UTF-8 with its ASCII letters in lower case and every digit 0."""
    return text.translate(_FOLD)


def folded(text: str) -> bytes:
    return fold(encoded(text))


def keywords(source: str) -> Words | None:
    """One of these is in `folded(f"\\n{line}\\n")` for any line that matches. None if no such set is known."""
    words = _required(_parsed(source))
    return words and frozenset(word for word in words if not any(part in word for part in words if part != word))


def is_anchored(source: str) -> bool:
    """Whether every match is known to begin where a line does."""
    return any(op.name == "AT" and argument.name == "AT_BEGINNING" for op, argument in _parsed(source)[:1])


@lru_cache(maxsize=256)
def _parsed(source: str) -> Sequence[Any]:
    """Empty for syntax that only `regex` has."""
    if _MISREAD.search(re.sub(r"\\[^n]|\[\^[^]]*\\n[^]]*\]", "x", source)):
        return []
    try:
        return list(_parser.parse(_PROPERTY.sub(lambda found: found[1] or r"\w", source)))
    except re.error:
        return []


def _required(sequence: Iterable[Any]) -> Words | None:
    """The most selective of the keyword sets that the parts of a sequence demand."""
    options: list[Words | None] = []
    run = _EMPTY
    for op, argument in sequence:
        spelled = _spellings(op.name, argument)
        if spelled and len(run) * len(spelled) <= _MOST_SPELLINGS:
            run = _joined(run, spelled)
        else:
            # A repeat begins and ends with its least number of copies, so these extend the runs on both sides.
            least = spelled or _least_copies(op.name, argument) or _EMPTY
            extended = _joined(run, least) if len(run) * len(least) <= _MOST_SPELLINGS else run
            options += [extended, _inside(op.name, argument)]
            run = least
    usable = [words for words in [*options, run] if words and all(word.strip(b"\n") for word in words)]
    return max(usable, key=_selectivity, default=None)


def _selectivity(words: Words) -> tuple[int, int, int]:
    shortest = min(len(word.replace(b"  ", b" ")) for word in words)
    return min(shortest, _SELECTIVE_LENGTH), -len(words), shortest


def _least_copies(op: str, argument: Any) -> Words | None:
    countable = op.endswith("_REPEAT") and argument[0] <= _MOST_SPELLINGS
    return _spelled_whole(list(argument[2]) * argument[0]) if countable else None


def _inside(op: str, argument: Any) -> Words | None:
    if op == "SUBPATTERN":
        return _required(argument[3])
    if op == "ATOMIC_GROUP":
        return _required(argument)
    if op.endswith("_REPEAT") and argument[0]:
        return _required(list(argument[2]) * min(argument[0], _MOST_SPELLINGS))
    if op == "BRANCH":
        return _union(map(_required, argument[1]))
    return None


def _spellings(op: str, argument: Any) -> Words | None:
    """Every folded text that one node can match, if they are few."""
    if op == "LITERAL":
        return _cases(chr(argument))
    if op == "RANGE" and argument[1] - argument[0] < len(ascii_lowercase):
        return _union(_cases(chr(code)) for code in range(argument[0], argument[1] + 1))
    if op == "IN":
        return _union(_spellings(part.name, value) for part, value in argument)
    if op == "AT":
        return frozenset([b"\n"]) if argument.name in ("AT_BEGINNING", "AT_END") else _EMPTY
    if op in ("ASSERT", "ASSERT_NOT"):
        return _EMPTY
    if op == "SUBPATTERN":
        return _spelled_whole(argument[3])
    if op == "BRANCH":
        return _union(map(_spelled_whole, argument[1]))
    if op.endswith("_REPEAT") and argument[1] - argument[0] <= 1 and argument[1] <= _MOST_SPELLINGS:
        return _union(_spelled_whole(list(argument[2]) * times) for times in {argument[0], argument[1]})
    return None


@lru_cache(maxsize=1024)
def _cases(char: str) -> Words | None:
    cases = frozenset(folded(each) for each in (char, char.lower(), char.upper()) if len(each) == 1)
    return None if b"\n" in cases else cases  # it would be taken for an anchor


def _spelled_whole(sequence: Iterable[Any]) -> Words | None:
    run = _EMPTY
    for op, argument in sequence:
        spelled = _spellings(op.name, argument)
        if not spelled or len(run) * len(spelled) > _MOST_SPELLINGS:
            return None
        run = _joined(run, spelled)
    return run


def _joined(heads: Words, tails: Words) -> Words:
    # Two anchors in a row stand for the same newline.
    return frozenset(
        head + (tail.removeprefix(b"\n") if head.endswith(b"\n") else tail) for head in heads for tail in tails
    )


def _union(parts: Iterable[Words | None]) -> Words | None:
    words: set[bytes] = set()
    for part in parts:
        if part is None:
            return None
        words |= part
    return frozenset(words)
