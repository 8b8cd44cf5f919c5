"""Chooses the older calls that still show the files that the agent is working on."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stillroom.distill.call import Call
from stillroom.evaluator.packer import pack
from stillroom.evaluator.patterns import pattern
from stillroom.evaluator.units import Units
from stillroom.history.entries import Entry, groups, texts_of, written
from stillroom.markers import strings
from stillroom.policy.model import Policy


class _Touch(NamedTuple):
    file: str
    changes: bool


def _touches(run: Sequence[Entry], policy: Policy) -> Iterator[_Touch]:
    settings = policy.settings
    known = settings["history"]["working_set"]
    for call in (Call(each.name, each.args) for entry in run for each in entry.message.calls):
        family = call.family(settings)
        if family in known["readers"] or family in known["writers"]:
            yield from (_Touch(path, family in known["writers"]) for path in call.paths(settings))
        elif family == "shell":
            for command in call.commands(settings):
                if command[0] in known["reading_commands"] and len(command) > 1:
                    yield _Touch(command[-1], False)


def _lines(run: Sequence[Entry], policy: Policy) -> set[str]:
    texts = [text for entry in run for text in strings([call.args for call in entry.message.calls])]
    text = "\n".join([*texts, *(output.text for entry in run for output in entry.form.message.outputs)])
    bare = pattern(policy.settings["history"]["working_set"]["line_prefix"]).sub("", text, policy.deadline(len(text)))
    return set(map(str.strip, bare.split("\n")))


def choose(entries: Sequence[Entry], boundary: int, budget: int, policy: Policy) -> list[range]:
    settings = policy.settings["history"]["working_set"]
    runs, texts, scores = [], [], []
    shown: set[str] = set()
    last_touch: dict[str, int] = {}
    edited: set[str] = set()
    for age, run in enumerate(groups(entries, len(entries))):
        members = entries[run.start : run.stop]
        if age > 4 * settings["idle_calls"]:
            break
        if any(entry.position is None for entry in members) or not (touches := list(_touches(members, policy))):
            continue
        for touch in touches:
            last_touch.setdefault(touch.file, age)
        edited.update(touch.file for touch in touches if touch.changes)
        live = [touch.file for touch in touches if last_touch[touch.file] <= settings["idle_calls"]]
        if not live:
            continue
        lines = _lines(members, policy)
        fresh = len(lines - shown) / len(lines)
        if run.start < boundary:
            if fresh < settings["min_fresh_share"]:
                continue
            weight = 1 if edited.intersection(live) else settings["read_weight"]
            runs.append(run)
            texts.append(
                "\n".join(
                    t for e in members for t in [*texts_of(e.form.message).values(), *map(written, e.message.calls)]
                )
            )
            scores.append(weight * fresh * 0.5 ** (age / settings["half_life_calls"]))
        shown |= lines
    packed = pack(
        Units(texts, scores=scores),
        lambda kept: "\n".join(texts[index] for index in kept),
        budget,
        policy.tokenizer,
        policy.settings["packer"],
    )
    return [runs[index] for index in packed.kept] if packed else []
