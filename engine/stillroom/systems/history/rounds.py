"""Messages that stay or leave together, and the calls in them."""

import json
import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Literal

from stillroom.calls.call import Call
from stillroom.calls.effects import Effects, effects
from stillroom.dialects import ToolOutput
from stillroom.evaluator.conditions import Condition
from stillroom.policy.model import Policy
from stillroom.systems.capsule.outcomes import Outcome, outcome_of
from stillroom.systems.history.entries import HistoryEntry, Swap
from stillroom.systems.results.facts import ToolResult
from stillroom.text.globs import globs
from stillroom.text.patterns import pattern
from stillroom.text.values import Json, strings

_NAME = re.compile(r"[\w.-]*\w")

Kind = Literal["user", "reply", "steps", "host", "ours", "fixed"]
"""`host` is boilerplate in the user's turn, `ours` was handed back to us, and `fixed` is never touched."""
Span = tuple[int, int]


@lru_cache(maxsize=64)
def _condition(source: str) -> Condition:
    return Condition(json.loads(source))


class Exchange:
    """A call and its output."""

    def __init__(self, entry: HistoryEntry, slot: int, caller: tuple[HistoryEntry, int] | None, policy: Policy) -> None:
        self.entry, self.slot, self.caller, self._policy = entry, slot, caller, policy
        self.name = f"{entry.name}:{slot}"

    @property
    def output(self) -> ToolOutput:
        return self.entry.message.outputs[self.slot]

    @property
    def swap(self) -> Swap | None:
        """As on its arrival."""
        return self.entry.form.swaps.get(self.slot)

    @property
    def held(self) -> str | None:
        """For an output that was handed back to us shortened, the ref of the whole."""
        return self.swap.ref if self.swap and self.swap.text == self.output.text else None

    @property
    def call_tokens(self) -> int:
        return self.caller[0].form.call_tokens[self.caller[1]] if self.caller else 0

    @cached_property
    def call(self) -> Call:
        source, policy = self.entry.message.source, self._policy
        call = Call(str(source.get("toolName") or source.get("name") or ""), {}, is_error=self.output.failed)
        if self.caller:
            made = self.caller[0].message.calls[self.caller[1]]
            call = call._replace(tool=made.name, args=made.args)
        call = call.inner(policy.settings).ended(self.output.text, policy.settings, policy.deadline())
        return ToolResult(self.output.text, call, policy).call  # an envelope may hold the exit code

    @cached_property
    def is_for_script(self) -> bool:
        return self.output.for_script or bool(self.caller and self.caller[0].message.calls[self.caller[1]].for_script)

    @property
    def takes_text(self) -> bool:
        return self.output.takes_text and not self.is_for_script

    @cached_property
    def effects(self) -> Effects:
        return effects(self.call, self._policy.settings, self._policy.deadline())

    @cached_property
    def files(self) -> frozenset[str]:
        """By their bare names, since one file is reached by many paths."""
        return frozenset(path.rpartition("/")[2] for path in self.effects.files)

    def shares_a_file(self, other: "Exchange") -> bool:
        """One path may be the end of the other, but `a/x.py` is not `b/x.py`."""
        if self.files.isdisjoint(other.files):
            return False
        ours, theirs = ([f"/{path.lstrip('./~')}" for path in each.effects.files] for each in (self, other))
        return any(one.endswith(another) or another.endswith(one) for one in ours for another in theirs)

    @cached_property
    def paths(self) -> frozenset[str]:
        """Those of its files, and those that it only searches or lists."""
        return frozenset([*self.effects.files, *self.call.paths(self._policy.settings)])

    @cached_property
    def lists_tasks(self) -> bool:
        return bool(globs(self._policy.settings["capsule"]["todos"]["tools"])(self.call.tool))

    @cached_property
    def family(self) -> str:
        return self.call.family(self._policy.settings)

    @cached_property
    def kind(self) -> str:
        """What it does to files, or else its tool's family."""
        return "write" if self.effects.written else "read" if self.effects.read else self.family

    @cached_property
    def shows_files(self) -> bool:
        """Whether its output is their text, and not the verdict of a command that ran beside."""
        if self.family != "shell":
            return bool(self.files)
        return self.kind == "read" and len(self.call.commands(self._policy.settings)) <= len(self.effects.read)

    @cached_property
    def outcome(self) -> Outcome:
        return outcome_of(self.call, self.output.text, self.effects, self._policy)

    @cached_property
    def stays(self) -> bool:
        """Whether it holds the user's words, or something that later requests depend on."""
        return bool(self.outcome.spoken) or self.meets(self._policy.settings["history"]["never_retired"])

    @cached_property
    def may_be_refusal(self) -> bool:
        """In any wording, a refusal is short, reports no success, and has no exit code since nothing ran."""
        is_short = len(self.output.text) <= self._policy.settings["history"]["records"]["refusal_chars"]
        return is_short and self.call.exit_code is None and self.outcome.is_doubtful

    @cached_property
    def milestone(self) -> float:
        """What is left of the worth of earlier steps, if this one ends a task."""
        milestones = self._policy.settings["history"]["worth"]["milestones"].values()
        return (
            1 if self.outcome.state else min((each["by"] for each in milestones if self.meets(each["when"])), default=1)
        )

    def meets(self, condition: Json) -> bool:
        return _condition(json.dumps(condition))(ToolResult(self.output.text, self.call, self._policy))


class Round:
    """One message, or one turn of the model's with the results of its calls. A longer round is a new object."""

    def __init__(self, entries: Sequence[HistoryEntry], exchanges: Sequence[Exchange], policy: Policy) -> None:
        self.entries, self.exchanges, self._policy = entries, exchanges, policy
        self.start, self.stop = self.span = entries[0].index, entries[-1].index + 1

    def answered_in(self, entry: HistoryEntry) -> list[Exchange]:
        return [each for each in self.exchanges if each.entry is entry]

    @cached_property
    def kind(self) -> Kind:
        first, messages = self.entries[0], [entry.message for entry in self.entries]
        if any(message.role in ("system", "other") for message in messages):
            return "steps" if self._is_reminder() else "fixed"
        if self.exchanges or first.message.role == "host":
            return "steps"
        if first.message.role == "user":
            return "user" if first.is_the_users else "ours" if first.is_ours else "host"
        if any(message.calls or message.quoted or message.opens for message in messages):
            return "steps"
        return "ours" if first.is_ours and len(messages) == 1 else "reply"

    def _is_reminder(self) -> bool:
        message, wording = self.entries[0].message, pattern(self._policy.settings["history"]["reminders"])
        is_plain = len(self.entries) == 1 and message.role == "system" and not message.unread
        return is_plain and bool(wording.match(message.text, self._policy.deadline()))

    @cached_property
    def is_spoken(self) -> bool:
        """Whether the user has a say in it."""
        return any(entry.is_the_users for entry in self.entries) or any(each.stays for each in self.exchanges)

    @cached_property
    def text(self) -> str:
        """What its author wrote."""
        role = self.entries[0].message.role
        return "\n".join(filter(None, (entry.message.text for entry in self.entries if entry.message.role == role)))

    @cached_property
    def text_tokens(self) -> int:
        return sum(entry.form.text_tokens for entry in self.entries if entry.message.role == "assistant")

    @property
    def narration_tokens(self) -> int:
        """How much of the model's text its record keeps. Straight after the user's message, that may be a reply."""
        first, most = self.entries[0], self._policy.settings["history"]["records"]["reasoning_tokens"]
        is_reply = not self.exchanges or (first.turn is not None and first.turn.index == first.index - 1)
        return self.text_tokens if is_reply or self.text_tokens <= 2 * most else int(most)

    @cached_property
    def mentions(self) -> frozenset[str]:
        """The words of its texts and calls, among which are the names of the files in hand."""
        said = [[entry.words, [call.args for call in entry.message.calls]] for entry in self.entries]
        return frozenset(_NAME.findall("\n".join(strings(said))))
