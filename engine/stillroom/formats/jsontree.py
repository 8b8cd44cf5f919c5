"""Where each value of valid JSON stands in its text, so that numbers and duplicate keys are shown as written."""

import re
from dataclasses import dataclass

from stillroom.formats.jsonvalue import CHECKER, Found

MAX_DEPTH = 200
_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*"'
_TOKEN = re.compile(rf"[\s,]*+(?:([\]}}])|((?:({_STRING})\s*+:\s*+)?({_STRING}|[\[{{]|[^\s,\]}}]++)))")
_NEXT = re.compile(rf"[\s,]*+(?:{_STRING}\s*+:\s*+)?+(?:(?=[\[{{])|({_STRING}|[^\s,\]}}]++))")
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
    size: int = 1
    """How many members this stands for."""

    @property
    def label(self) -> str:
        return self.key and self.key + ":"


def scan(text: str, found: Found, max_values: int) -> list[Node]:
    """The nodes in the order of the text, after one that holds the documents.

    Once there are `max_values`, each further container is taken as a scalar. Once there are twice as many,
    so is a run of members, which bounds their number. There are none if the JSON is nested too deeply.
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
            position = CHECKER.raw_decode(text, position - 1)[1]
            value = text[token.start(4) : position]
        node = Node(len(nodes), holder, key, value, token.start(2), position, holder.depth + 1)
        if len(nodes) > 2 * max_values:
            _extend(node, text, min(position + 10 * len(text) // max_values, found.end))
            position, node.value = node.end, text[token.start(4) : node.end]
        nodes.append(node)
        siblings.append(node)
        if value in CLOSERS:
            if node.depth > MAX_DEPTH:
                return []
            holder = node
            siblings = node.members = []
    return nodes


def _extend(node: Node, text: str, until: int) -> None:
    """Takes in the members that follow, up to about this position."""
    while node.end < until and (member := _NEXT.match(text, node.end)):
        node.end = member.end() if member[1] else CHECKER.raw_decode(text, member.end())[1]
        node.size += 1
