"""JSON and JSON Lines as a tree: a unit is a value, and its parent is what holds it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

from stillroom import spec
from stillroom.evaluator.units import Units
from stillroom.formats import jsonvalue
from stillroom.formats.column import Column
from stillroom.formats.document import FORMATS, Content, Document
from stillroom.formats.jsontree import Node, scan
from stillroom.formats.jsonview import JsonView
from stillroom.formats.passage import Passage


@FORMATS.declare(
    spec.record(
        'JSON or JSON Lines, shown as JSON. A unit is a value, and reads `"key":value`. Labels: `item` (of a list), '
        "`container`, `top` (a key of the root), "
        "`first` (of its field), `sample` (an early distinct value), `repeat` (of an earlier one), "
        "`last` (item), `odd` (rare or outlying) and `more` (a later piece of a long string)."
    ),
    "split: json",
    labels="item container top first sample repeat last odd more",
)
def json_(content: Content, options: Mapping[str, Any]) -> Document | None:
    facts, say = content.facts, content.say
    if not (nodes := nodes_of(content)):
        return None
    view = JsonView(content, nodes)
    if content.count("".join(view.around)) > content.budget / 2:
        return None
    labels = _labels(nodes, view.root, facts.settings["data"])
    texts = [f"{node.key}:{node.value}" if node.key else node.value for node in nodes]
    parents = {node.index: node.parent.index for node in nodes if node.parent}
    _cut_long_strings(nodes, view, content, texts, parents, labels)
    shown, small = list(texts), _small_containers(nodes, view, content)
    marker = say("keys_omitted", count=len(nodes))
    # In a file's own layout each gap has its marker; otherwise an object has one for all of them.
    gap = content.count(say("at_lines", marker=marker, first=1, last=len(nodes))) if view.verbatim else 0
    for index in () if gap else labels["container"]:
        shown[index] += marker
    for index, inside in small.items():
        shown[index] = view.whole(nodes[index])
        shown[inside.start : inside.stop] = [""] * len(inside)
    units = Units(texts, labels, parents, shown)
    lossless = _lossless(view, content)

    def render(kept: list[int]) -> str:
        if lossless and not units.dropped:
            return lossless
        chosen = set(kept)
        for index in small.keys() & chosen:
            chosen.update(each for each in small[index] if each not in units.dropped)
        return view.partial(chosen, content.notice)

    return Document(units, render, gap, view.keeps_markers(nodes))


def nodes_of(content: Content) -> list[Node]:
    text = content.facts.text
    found = jsonvalue.find(text)
    return scan(text, found, content.facts.settings["data"]["max_values"]) if found else []


def _lossless(view: JsonView, content: Content) -> str | None:
    """All of the JSON, if that fits once it is minified."""
    facts = content.facts
    most = content.budget * facts.settings["data"]["lossless_ratio"]
    if view.verbatim or (facts.tokens_up_to(most + 1) or 0) > most:
        return None
    code = facts.exit_code
    text = view.complete(content.say("failed", exit_code=code, notice=content.say("json_complete")) if code else "")
    return text if content.count(text) <= content.budget else None


def _labels(nodes: Sequence[Node], root: Node, tuning: Mapping[str, Any]) -> dict[str, list[int]]:
    labels: dict[str, list[int]] = defaultdict(list)
    fields: dict[tuple[int, str], list[Node]] = defaultdict(list)
    for holder in [node for node in nodes[root.index :] if node.members]:
        labels["container"].append(holder.index)
        members = holder.members or []
        # An object that holds many objects and nothing else is a list by name.
        if holder.value != "{" or (len(members) >= tuning["min_records"] and all(each.members for each in members)):
            labels["item"] += [each.index for each in members]
            labels["last"] += [members[-1].index] if len(members) >= tuning["min_records"] else []
            fields[holder.depth, holder.key + "[]"] += members
        else:
            for each in members:
                fields[holder.depth, each.key].append(each)
    items = set(labels["item"])
    labels["top"] = [each.index for each in root.members or [] if each.key]
    for field in fields.values():
        first, record = field[0], field[0].parent
        labels["first"].append(first.index)
        if record and record.index in items and record.parent:
            records = len(record.parent.members or [])
            if records >= tuning["min_records"] and len(field) <= max(1, records * tuning["rare_share"]):
                labels["odd"] += [each.index for each in field]
        if len(field) > 1:
            column = Column([each.value for each in field], tuning)
            earliest = {each.value: each.index for each in reversed(field)}
            labels["sample"] += sorted(earliest.values())[1 : tuning["samples"]]
            labels["repeat"] += [
                each.index for each in field if earliest[each.value] != each.index and not each.members
            ]
            labels["odd"] += [field[position].index for position in column.odd()]
    return labels


def _cut_long_strings(
    nodes: Sequence[Node],
    view: JsonView,
    content: Content,
    texts: list[str],
    parents: dict[int, int],
    labels: dict[str, list[int]],
) -> None:
    """A string's own unit stands for its first piece; the others are added after all nodes."""
    settings, firsts = content.facts.settings, set(labels["first"])
    limit = settings["distill"]["max_line_chars"] if view.verbatim else settings["data"]["piece_chars"]
    for node in [node for node in nodes if len(node.value) > limit and node.value[0] == '"']:
        if text := view.decoded(node):
            passage = view.passages[node.index] = Passage(text, limit, content)
            later = range(len(texts), len(texts) + len(passage.pieces) - 1)
            passage.indexes = [node.index, *later]
            texts[node.index] = node.label + jsonvalue.spelled(passage.pieces[0])
            texts += [piece.encode(errors="replace").decode() for piece in passage.pieces[1:]]
            parents.update(dict.fromkeys(later, node.index))
            labels["more"] += later
            labels["first"] += later if node.index in firsts else ()


def _small_containers(nodes: Sequence[Node], view: JsonView, content: Content) -> dict[int, range]:
    """Those shown whole or not at all, with the nodes inside: a file's lines, and what a marker would not shorten."""
    settings, small, done = content.facts.settings, dict[int, range](), view.root.index + 1
    ends = list(accumulate([len(node.key) + len(node.value) + 2 for node in nodes], initial=0))
    short = settings["data"]["whole_chars"]
    limit = max(short, settings["distill"]["max_line_chars"] * view.verbatim)
    for node in [node for node in nodes if node.members and ends[node.stop] - ends[node.index] <= limit]:
        if node.index >= done and (ends[node.stop] - ends[node.index] <= short or not view.has_lines(node)):
            small[node.index], done = range(node.index + 1, node.stop), node.stop
    return small
