"""Prints some nodes of a JSON text as JSON that says what is missing."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, count, groupby

from stillroom.evaluator.patterns import pattern
from stillroom.formats.document import Content
from stillroom.formats.jsontree import CLOSERS, Node
from stillroom.formats.jsonvalue import DECODER, around, spelled
from stillroom.formats.passage import Passage

_BLOCK_CHARS = 2048


class JsonView:
    """A file that has lines keeps its own layout and spelling, so that it can be quoted. Other JSON is minified."""

    def __init__(self, content: Content, nodes: Sequence[Node]) -> None:
        self._content, self._say, self._text = content, content.say, content.facts.text
        whole = nodes[0]
        self.around = around(self._text, whole.start, whole.end)
        self.root = whole.members[0] if whole.members and len(whole.members) == 1 else whole
        self.verbatim = content.facts.category == "file" and self.has_lines(whole)
        self._markers = pattern(content.facts.settings["distill"]["untrusted_markers"])
        self.passages: dict[int, Passage] = {}
        self.replaced: dict[int, str] = {}
        """JSON to print in place of a node's own value."""

    def has_lines(self, node: Node) -> bool:
        return self._text.find("\n", node.start, node.end) >= 0

    def decoded(self, node: Node) -> str | None:
        """A string's text, unless decoding would turn escapes into one of the host's markers."""
        if node.size > 1:
            return None
        if "\\" not in node.value:
            return node.value[1:-1]
        text = DECODER.decode(node.value)
        return text if "\\u" not in node.value or self._marks(text) == self._marks(node.value) else None

    def _marks(self, text: str) -> int:
        return len(self._markers.findall(text, self._content.facts.deadline))

    def keeps_markers(self, nodes: Sequence[Node]) -> bool:
        """False if a pair of the host's markers opens in one string and closes in another."""
        return not self._marks(self._text) or not any(self._marks(node.key + node.value) % 2 for node in nodes)

    def whole(self, node: Node) -> str:
        if self.verbatim:
            return self._text[node.start : node.end]
        if node.members is not None:
            return self._joined(node, list(map(self.whole, node.members)))
        if node.index in self.replaced:
            return node.label + self.replaced[node.index]
        escaped = node.value[0] == '"' and ("\\u" in node.value or "\\/" in node.value)
        return node.label + (spelled(text) if escaped and (text := self.decoded(node)) else node.value)

    def complete(self, notice: str) -> str:
        return self._framed(list(map(self.whole, self.root.members or [])), notice)

    def partial(self, kept: set[int], notice: str) -> str:
        return self._framed(self._members(self.root, kept), notice)

    def _part(self, node: Node, kept: set[int]) -> str:
        if node.members:
            return self._joined(node, self._members(node, kept))
        passage = self.passages.get(node.index)
        if passage and not kept.issuperset(passage.indexes):
            return node.label + spelled(passage.excerpt(kept))
        return self.whole(node)

    def _members(self, node: Node, kept: set[int]) -> list[str]:
        """The kept members and a marker for each gap. In a file's own layout, the text between them too."""
        members, keys = node.members or [], self._spare_keys(node, "json_gap_key")
        if node.value == "{" and not self.verbatim:
            parts = [self._part(each, kept) for each in members if each.index in kept]
            missing = sum(each.size for each in members if each.index not in kept)
            return [*parts, next(keys) + spelled(self._say("keys_omitted", count=missing))] if missing else parts
        parts, position = [], None
        for shown, group in groupby(members, lambda each: each.index in kept):
            run = list(group)
            for first, last in zip(run, run, strict=True) if shown else [(run[0], run[-1])]:
                if self.verbatim and position:
                    parts.append(self._text[position : first.start])
                parts.append(self._part(first, kept) if shown else self._own(node, keys, self._gap(node, run)))
                position = last.end
        return parts

    def _gap(self, node: Node, run: list[Node]) -> str:
        marker = self._say(
            "keys_omitted" if node.value == "{" else "items_omitted", count=sum(each.size for each in run)
        )
        first, last = self._line_at(run[0].start), self._line_at(run[-1].end)
        return self._say("at_lines", marker=marker, first=first, last=last) if self.has_lines(node) else marker

    def _line_at(self, position: int) -> int:
        block = position // _BLOCK_CHARS
        return self._first_lines[block] + self._text.count("\n", block * _BLOCK_CHARS, position)

    @cached_property
    def _first_lines(self) -> list[int]:
        starts = range(0, len(self._text), _BLOCK_CHARS)
        return list(accumulate((self._text.count("\n", start, start + _BLOCK_CHARS) for start in starts), initial=1))

    def _spare_keys(self, node: Node, phrase: str) -> Iterator[str]:
        taken = {spelled(DECODER.decode(each.key)) if "\\" in each.key else each.key for each in node.members or []}
        keys = (spelled(f"{self._say(phrase)}{number if number > 1 else ''}") for number in count(1))
        yield from (key + ":" for key in keys if key not in taken)

    @staticmethod
    def _own(node: Node, keys: Iterator[str], text: str) -> str:
        """Our own words, in the form that a member of this node has."""
        member = spelled(text) if node.value == "[" else next(keys) + spelled(text)
        return member if node.value else f"{{{member}}}"

    def _joined(self, node: Node, parts: list[str]) -> str:
        if self.verbatim and node.members:
            opening, closing = (
                self._text[node.start : node.members[0].start],
                self._text[node.members[-1].end : node.end],
            )
            return opening + "".join(parts) + closing
        return node.label + node.value + ",".join(parts) + CLOSERS[node.value] if node.value else "\n".join(parts)

    def _framed(self, parts: list[str], notice: str) -> str:
        """Adds the notice, and whatever the tool printed around the JSON, as members."""
        root, keys = self.root, self._spare_keys(self.root, "json_note_key")
        before, after = self.around
        notes = [notice and self._say("json_note", notice=notice), before]
        head = [self._own(root, keys, text) for text in notes if text]
        tail = [self._own(root, keys, after)] if after else []
        if self.verbatim and root.members:
            comma = "," + self._text[root.start + 1 : root.members[0].start] if root.value else "\n"
            return self._joined(root, [comma.join([*head, "".join(parts), *tail])])
        return self._joined(root, head + parts + tail)
