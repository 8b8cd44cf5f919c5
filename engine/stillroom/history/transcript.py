"""Reads a caller's messages into entries. Only what differs from the last call is read again."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from stillroom.distill.call import Call
from stillroom.errors import InputError, StoreError
from stillroom.history import archive
from stillroom.history.entries import Entry, Request, digest, fingerprint, with_texts, written
from stillroom.history.journal import Journal
from stillroom.history.plan import Plan
from stillroom.messages import Json, Message, ToolCall, view
from stillroom.results import Results


class _Step(NamedTuple):
    """The state of reading after one of the caller's messages."""

    snapshot: Json
    sent: str
    """Stands for the caller's list so far, and so finds it again if it is one that we returned."""
    entries: int


def _snapshot(value: Any) -> Any:
    """Shares the strings, so that comparing it with an unchanged message costs next to nothing."""
    if isinstance(value, Mapping):
        return {key: _snapshot(item) for key, item in value.items()}
    return list(map(_snapshot, value)) if isinstance(value, list) else value


class Transcript:
    def __init__(self, results: Results, session: str) -> None:
        self.results, self.session = results, session
        self.journal = Journal(results.store, session)
        self.entries: list[Entry] = []
        self.inherited = Plan()
        """The compaction whose output the caller handed back, if it did."""
        self.admitted = 0
        """How many entries have their form."""
        self._inherited_at = 0
        self._steps: list[_Step] = []
        self._calls: dict[str, tuple[int, ToolCall]] = {}
        self._results_seen = Counter[str]()
        self._plan = Plan()

    def read(self, messages: Sequence[Json]) -> None:
        """`messages` come without the leading system messages, which may change at any time."""
        same = 0
        for message, step in zip(messages, self._steps, strict=False):
            if message != step.snapshot:
                break
            same += 1
        if same < len(self._steps):
            self._rewind(same if same >= self._inherited_at else 0)
        for entry in self.entries[-1:]:
            self._look_up(entry)  # another process may have served the session since
        for position in range(len(self._steps), len(messages)):
            try:
                self._step(view(_snapshot(messages[position])), position)
            except RecursionError:
                raise InputError("a message is nested too deeply") from None

    def plan(self, name: str) -> Plan:
        if name != self._plan.id:
            stored = self.journal.get(f"plan:{name}") if name else None
            self._plan = Plan.from_json(stored) if stored else Plan()
        return self._plan

    def original(self, ref: str | None) -> str | None:
        with suppress(StoreError):
            found = self.results.store.originals.get(ref, self.session) if ref else None
            return found.text if found else None
        return None

    def _step(self, message: Message, position: int) -> None:
        given = fingerprint(message)
        sent = digest(self._steps[-1].sent if self._steps else "", given)
        alias = self.journal.get(f"alias:{sent}") or {}
        if not (alias.get("made") or ("plan" in alias and self._inherit(self.plan(alias["plan"]), position))):
            originals = {slot: text for slot, ref in alias.get("refs", ()) if (text := self.original(ref))}
            self._append(with_texts(message, originals), alias.get("key", given), position, given)
        self._steps.append(_Step(message.source, sent, len(self.entries)))

    def _append(self, message: Message, key: str, position: int | None, given: str, identity: str = "") -> None:
        entry = Entry(message, key, digest(self.entries[-1].chain if self.entries else "", key), position, given)
        asked = [self._calls.get(output.call_id) for output in message.outputs]
        unknown = ToolCall("", str(message.source.get("toolName") or message.source.get("name") or ""), {})
        calls = [found[1] if found else unknown for found in asked]
        entry.answers = min((found[0] for found in asked if found), default=None)
        entry.calls = [
            Call(call.name, call.args, int(output.failed) or None)
            for call, output in zip(calls, message.outputs, strict=True)
        ]
        if self.entries:
            last = self.entries[-1]
            entry.turn, entry.standing = last.turn, last.standing
        if message.role == "user":
            entry.turn = len(self.entries)
        elif message.role in ("system", "other"):
            entry.standing = len(self.entries)
        entry.identity = identity or digest(key, *map(written, calls))
        self._look_up(entry)
        self._register(entry)

    def _look_up(self, entry: Entry) -> None:
        if found := self.journal.get(f"request:{entry.chain}"):
            entry.request = Request(*found)

    def _register(self, entry: Entry) -> None:
        self._calls |= {call.id: (len(self.entries), call) for call in entry.message.calls}
        entry.occurrence = self._results_seen[entry.identity]
        self._results_seen[entry.identity] += 1
        self.entries.append(entry)

    def _rewind(self, steps: int) -> None:
        del self._steps[steps:]
        kept = self.entries[: self._steps[-1].entries if steps else 0]
        self._clear(min(self.admitted, len(kept)))
        for entry in kept:
            self._register(entry)
        if not steps:
            self.inherited, self._inherited_at = Plan(), 0

    def _clear(self, admitted: int = 0) -> None:
        self.entries, self._calls, self._results_seen, self.admitted = [], {}, Counter(), admitted

    def _inherit(self, plan: Plan, position: int) -> bool:
        """Puts the original messages in the place of our notes, and of the kept messages before those."""
        names = [name for key in plan.names for name in self.journal.get(f"names:{key}") or ()]
        try:
            stored = list(archive.records(self.results.store, plan.ref, self.session))
        except StoreError:
            return False
        if len(self.entries) != len(plan.kept) or not len(stored) == len(names) == plan.boundary > 0:
            return False
        kept = dict(zip(plan.kept, self.entries, strict=True))
        self._clear()
        for index, ((key, identity, role), parts) in enumerate(zip(names, stored, strict=True)):
            if entry := kept.get(index):
                self._append(entry.message, key, entry.position, entry.given, identity)
            else:
                self._append(archive.message_of(parts, role), key, None, "", identity)
        self.inherited, self._inherited_at = plan, position + 1
        return True
