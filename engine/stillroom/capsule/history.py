"""Stored messages as a sequence of events, and the notes that can be taken from them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from stillroom.capsule.record import Part, Record
from stillroom.distill.call import Call
from stillroom.evaluator.patterns import Deadline, patterns
from stillroom.policy.model import Policy


@dataclass(slots=True, eq=False)
class Note:
    source: str
    """What a section's `from` names."""
    message: int
    head: str
    """Says where the text is from. Notes with the same head share a line."""
    text: str
    labels: Sequence[str] = ()
    position: int = 0
    """Notes that followed each other in their message have consecutive positions."""
    lead: "Note | None" = None
    """The line that introduces this item of a list, without which it could mean the opposite."""
    score: float = 0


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

    def found(sources: list[str], text: str) -> list[str]:
        return [match["path"] for each in patterns(sources) for match in each.finditer(text, deadline)] if text else []

    edited = found(rules["edited"], command or (part.content if not paths and family in rules["families"] else ""))
    edits = bool(edited) or family in rules["families"] or not set(rules["arguments"]).isdisjoint(part.args or ())
    files = [] if family in rules["searches"] else paths or edited or found(rules["read"], command)
    files = [" ".join(path[: settings["capsule"]["note_chars"]].split()) for path in files]
    return Event(event.message, part, part.tool, family, command, part.args, files, edits)
