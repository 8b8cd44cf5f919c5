"""JSON-like data as a row of leaves, so that a secret which only its surroundings give away is replaced in place."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import accumulate
from typing import Any

from stillroom.systems.redaction.search import Finding, is_document

_MAX_DEPTH = 100


class _Leaf(int):
    """A leaf's position in the row."""


class Structure:
    def __init__(self, value: Any, too_deep: str) -> None:
        self.leaves: list[Any] = []
        self._too_deep = too_deep
        self._word_lists: list[list[_Leaf]] = []
        self._shape = self._shape_of(value, 0)

    def _shape_of(self, value: Any, depth: int) -> Any:
        if not isinstance(value, Mapping | list | tuple) or depth > _MAX_DEPTH:
            self.leaves.append(self._too_deep if depth > _MAX_DEPTH else value)
            return _Leaf(len(self.leaves) - 1)
        if isinstance(value, Mapping):
            return {self._shape_of(name, depth): self._shape_of(inner, depth + 1) for name, inner in value.items()}
        items = [self._shape_of(inner, depth + 1) for inner in value]
        if len(value) > 1 and all(isinstance(inner, str) for inner in value):
            self._word_lists.append(items)
        return items if isinstance(value, list) else tuple(items)

    def with_leaves(self, leaves: list[Any]) -> Any:
        def filled(shape: Any) -> Any:
            if isinstance(shape, dict):
                return {leaves[name]: filled(inner) for name, inner in shape.items()}
            return leaves[shape] if isinstance(shape, _Leaf) else type(shape)(map(filled, shape))

        return filled(self._shape)

    def found_in_context(self, leaves: list[Any], find: Callable[[str], list[Finding]]) -> dict[int, list[Finding]]:
        """By leaf. The whole is read as JSON, and each list of strings also as the command that it may be."""
        texts = ["" if is_document(text) or "\n" in text.strip() else text for text in map(str, leaves)]
        parts = [*_as_json(self._shape), *(part for words in self._word_lists for part in _as_command(words))]
        # A leaf with an escape in it has other positions than its text, so it goes whole.
        written = [
            json.dumps(texts[part], ensure_ascii=False)[1:-1] if isinstance(part, _Leaf) else part for part in parts
        ]
        starts, by_leaf = list(accumulate(map(len, written), initial=0)), defaultdict(list)
        for start, end, kind in find("".join(written)):
            for at in range(bisect_right(starts, start) - 1, bisect_right(starts, end - 1)):
                if isinstance(leaf := parts[at], _Leaf) and written[at] and _may_be_secret(leaves[leaf]):
                    is_exact = written[at] == leaves[leaf]
                    span = (max(0, start - starts[at]), end - starts[at]) if is_exact else (0, len(texts[leaf]))
                    by_leaf[int(leaf)].append(Finding(*span, kind))
        return {leaf: sorted(found) for leaf, found in by_leaf.items()}


def _may_be_secret(leaf: object) -> bool:
    return leaf is not None and not isinstance(leaf, bool)


def _as_json(shape: Any) -> Iterator[str | _Leaf]:
    if isinstance(shape, _Leaf):
        yield from ('"', shape, '"')
        return
    yield "{" if isinstance(shape, dict) else "["
    for item in shape:
        yield from _as_json(item)
        if isinstance(shape, dict):
            yield ": "
            yield from _as_json(shape[item])
        yield ", "
    yield "}" if isinstance(shape, dict) else "]"


def _as_command(words: list[_Leaf]) -> Iterator[str | _Leaf]:
    yield "\n"
    for word in words:
        yield from (word, " ")
