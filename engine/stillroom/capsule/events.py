"""Stored messages as a sequence of events."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from stillroom.capsule.record import Part, Record, one_line
from stillroom.distill.call import Call
from stillroom.evaluator.patterns import Deadline, patterns
from stillroom.policy.model import Policy


class Event(NamedTuple):
    """A part of a message. For a call and for its output, the other fields describe the call."""

    message: int
    part: Part
    tool: str = ""
    family: str = ""
    command: str = ""
    args: Mapping[str, str] | None = None
    files: Sequence[str] = ()
    edits: bool = False

    def head(self, policy: Policy) -> str:
        return policy.say(f"capsule_{self.part.origin}", message=self.message, tool=self.tool)


def events(records: Sequence[Record], policy: Policy, deadline: Deadline) -> Iterator[Event]:
    calls: dict[str, Event] = {}
    for number, record in enumerate(records, 1):
        for part in record:
            event = Event(number, part)
            if part.origin == "call":
                event = calls[part.call_id] = _call(event, policy, deadline)
            elif part.origin == "tool":
                event = calls.get(part.call_id, event)._replace(message=number, part=part)
            yield event


def _call(event: Event, policy: Policy, deadline: Deadline) -> Event:
    settings, part = policy.settings, event.part
    call, rules = Call(part.tool, part.args), settings["capsule"]["files"]
    family, paths = call.family(settings), call.paths(settings)
    command = "" if paths else call.command_line(settings)
    edits = family in rules["families"]

    def found(sources: list[str], text: str) -> list[str]:
        return [match["path"] for each in patterns(sources) for match in each.finditer(text, deadline)] if text else []

    if not paths:  # a command or a patch names its files in its text
        edited = found(rules["edited"], command or (part.content if edits else ""))
        paths, edits = edited or found(rules["read"], command), edits or bool(edited)
    edits = edits or any(name in rules["arguments"] for name in part.args or ())
    size = settings["capsule"]["note_chars"]
    files = [] if family in rules["searches"] else [one_line(path[:size]) for path in paths]
    return Event(event.message, part, part.tool, family, command, part.args, files, edits)
