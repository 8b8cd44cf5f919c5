"""Stored messages as a sequence of events."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from stillroom.calls.call import Call
from stillroom.calls.effects import Effects, effects
from stillroom.policy.model import Policy
from stillroom.systems.capsule.outcomes import Outcome, outcome_of
from stillroom.systems.capsule.record import Part, Record, one_line
from stillroom.text.patterns import Deadline


class Event(NamedTuple):
    """A part of a message. For a call and for its output, the other fields describe the call."""

    message: int
    part: Part
    tool: str = ""
    family: str = ""
    command: str = ""
    args: Mapping[str, str] | None = None
    files: Sequence[str] = ()
    done: Effects = Effects()
    outcome: Outcome = Outcome()

    @property
    def edits(self) -> bool:
        return bool(self.done.written)

    def head(self, policy: Policy) -> str:
        head = policy.say(f"capsule_{self.part.origin}", message=self.message, tool=self.tool)
        state = self.outcome.state if self.part.origin == "call" else ""
        return policy.say(f"capsule_{state}", head=head) if state else head


def events(records: Mapping[int, Record], policy: Policy, deadline: Deadline) -> list[Event]:
    """`records` are by their messages' numbers."""
    found, calls = list[Event](), dict[str, int]()
    for number, record in records.items():
        for part in record:
            event = Event(number, part)
            if part.origin == "call":
                event, calls[part.call_id] = _call(event, policy, deadline), len(found)
            elif part.origin == "tool" and (at := calls.get(part.call_id)) is not None:
                call = Call(found[at].tool, found[at].args, is_error=part.failed).ended(
                    part.text, policy.settings, deadline
                )
                found[at] = found[at]._replace(outcome=outcome_of(call, part.text, found[at].done, policy))
                event = found[at]._replace(message=number, part=part)
            elif part.origin == "tool":
                event = event._replace(outcome=outcome_of(Call(is_error=part.failed), part.text, Effects(), policy))
            found.append(event)
    return found


def _call(event: Event, policy: Policy, deadline: Deadline) -> Event:
    settings, part = policy.settings, event.part
    call, size = Call(part.tool, part.args), settings["capsule"]["note_chars"]
    command, done = "" if call.paths(settings) else call.command_line(settings), effects(call, settings, deadline)
    files = [one_line(path[:size]) for path in done.told]
    return Event(event.message, part, part.tool, call.family(settings), command, part.args, files, done)
