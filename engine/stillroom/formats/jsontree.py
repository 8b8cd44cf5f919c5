"""Where each value of valid JSON stands in its text, so that numbers and duplicate keys are shown as written."""

import re
from dataclasses import dataclass

from stillroom.errors import InputError
from stillroom.formats.jsonvalue import DECODER, MAX_DEPTH, TOO_DEEP, Found

_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*"'
_TOKEN = re.compile(rf"[\s,]*+(?:([\]}}])|((?:({_STRING})\s*+:\s*+)?({_STRING}|[\[{{]|[^\s,\]}}]++)))")
_NUMBERS = re.compile(r"[-0-9][-+.0-9eE]*+(?:\s*+,\s*+-?[0-9][-+.0-9eE]*+){1,200}")
CLOSERS = {"{": "}", "[": "]"}


@dataclass(slots=True, eq=False)
class Node:
    index: int
    parent: "Node | None"
    key: str
    """With its quotes; empty in an array."""
    value: str
    """The source of a scalar or an empty container, or the bracket that opens any other."""
    start: int
    end: int
    depth: int
    members: list["Node"] | None = None
    stop: int = 0
    """The index after the last node inside a container."""

    @property
    def size(self) -> int:
        """How many values this stands for."""
        return 1 if self.value[0] in '"[{' else self.value.count(",") + 1

    @property
    def label(self) -> str:
        return self.key and self.key + ":"


def scan(text: str, found: Found, max_values: int) -> list[Node]:
    """The nodes in the order of the text, after one that holds the documents.

    Once there are `max_values`, each further container is taken as a scalar, and so is a run of numbers.
    """
    siblings: list[Node] = []
    holder = Node(0, None, "", "", found.start, found.end, 0, siblings)
    nodes, position = [holder], found.start
    while token := _TOKEN.match(text, position, found.end):
        position = token.end()
        closer, _, key, value = token.groups("")
        if closer and holder.parent:
            if not siblings and holder.depth > 1:
                holder.value, holder.members = holder.value + closer, None
            holder.end, holder.stop, holder = position, len(nodes), holder.parent
            siblings = holder.members or []
            continue
        if value in CLOSERS and len(nodes) > max_values:
            position = DECODER.raw_decode(text, position - 1)[1]
            value = text[token.start(4) : position]
        elif len(nodes) > max_values and not key and (run := _NUMBERS.match(text, token.start(4))):
            position, value = run.end(), run[0]
        node = Node(len(nodes), holder, key, value, token.start(2), position, holder.depth + 1)
        nodes.append(node)
        siblings.append(node)
        if value in CLOSERS:
            if node.depth > MAX_DEPTH:
                raise InputError(TOO_DEEP)
            holder = node
            siblings = node.members = []
    return nodes
