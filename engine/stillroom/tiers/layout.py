"""Fits the items into the budget. What has no room is demoted or counted, and the model is told."""

from collections.abc import Callable, Sequence
from math import inf
from typing import NamedTuple

from stillroom.evaluator.packer import pack
from stillroom.evaluator.units import Units
from stillroom.policy.model import Policy
from stillroom.tiers.items import Item

FATES = {"reference": "demoted to reference", "off": "left out"}


class Layout(NamedTuple):
    text: str
    shown: dict[Item, str]
    """The tier that each item that is not off has in `text`."""


def content(item: Item, policy: Policy) -> str:
    return policy.say("tiers_content", key=item.key, path=item.path, text=item.text)


def reference(item: Item, policy: Policy) -> str:
    phrase = "tiers_reference" if item.summary else "tiers_bare_reference"
    line = policy.say(phrase, key=item.key, summary=item.summary, path=item.path)
    return policy.say("tiers_demoted", reference=line) if item.tier == "include" else line


def lay_out(items: Sequence[Item], policy: Policy, file: str, warning: str, redact: Callable[[str], str]) -> Layout:
    """Every item first gets its line, and then contents replace lines, in the file's order, while they fit."""
    listed = [item for item in items if item.tier != "off" and not item.fault]
    included = {index: item for index, item in enumerate(listed) if item.tier == "include" and not item.oversized}
    texts = [reference(item, policy) for item in listed] + [content(item, policy) for item in included.values()]
    texts = list(map(redact, texts))  # for keys and paths
    parents = dict(enumerate(included, len(listed)))

    def render(kept: list[int]) -> str:
        whole = {parents[index]: texts[index] for index in kept if index in parents}
        lines = [texts[index] for index in kept if index not in parents and index not in whole]
        if unlisted := len(listed) - len(whole) - len(lines):
            lines.append(policy.say("tiers_unlisted", count=unlisted, file=file))
        parts = [warning] if warning else []
        parts += [policy.say("tiers_included"), *whole.values()] if whole else []
        parts += ["\n".join([policy.say("tiers_references"), *lines])] if lines else []
        return "\n\n".join(parts)

    kept, budget = list(range(len(texts))), policy.settings["tiers"]["max_tokens"]
    if not policy.tokenizer.fits(text := render(kept), budget):
        order = sorted(range(len(listed)), key=lambda index: listed[index].tier != "include") + list(parents)
        scores = {index: float(len(order) - rank) for rank, index in enumerate(order)}
        units = Units(texts, parents=parents, scores=[scores[index] for index in kept])
        by_order_alone = {**policy.settings["packer"], "cost_power": 0, "lookahead": inf}
        packed = pack(units, render, budget, policy.tokenizer, by_order_alone)
        text, kept = (packed.text, packed.kept) if packed else (policy.tokenizer.truncate(render([]), budget), [])
    shown = dict.fromkeys(listed, "off")
    shown.update((listed[parents.get(index, index)], "include" if index in parents else "reference") for index in kept)
    return Layout(text, shown)
