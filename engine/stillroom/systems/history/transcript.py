"""Reads a caller's messages into entries and rounds. Only what differs from the last call is read again."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import compress, count
from operator import ne
from typing import Any

from stillroom.dialects import Dialect, Message
from stillroom.dialects.parsed import Parsed
from stillroom.errors import InputError
from stillroom.policy.model import Policy
from stillroom.systems.capsule.authors import is_ours, own_words
from stillroom.systems.history.entries import HistoryEntry, digest, fingerprint, written
from stillroom.systems.history.namesakes import Namesakes
from stillroom.systems.history.rounds import Exchange, Round
from stillroom.text.values import Json


def _snapshot(value: Any) -> Any:
    """Shares the strings, so that comparing it with an unchanged message costs next to nothing."""
    if type(value) in (str, Parsed):
        return value
    if isinstance(value, Mapping):
        return {key: _snapshot(item) for key, item in value.items()}
    return list(map(_snapshot, value)) if isinstance(value, list) else value


def _links(message: Message) -> object:
    """What ties a message to others, and is not in its fingerprint."""
    outputs = [output._replace(text="") for output in message.outputs]
    return [call.id for call in message.calls], outputs, message.signed, message.unread, message.opens, message.refers


class Transcript:
    def __init__(self, policy: Policy, dialect: Dialect, redact: Callable[[str], str]) -> None:
        self._policy, self.dialect, self._redact = policy, dialect, redact
        self._given: list[Json] = []
        self.entries: list[HistoryEntry] = []
        self.rounds: list[Round] = []
        self.exchanges: list[Exchange] = []
        self.namesakes = Namesakes(self.exchanges)
        self.marked: set[int] = set()
        """The messages that have a cache mark."""
        self.admitted = 0
        """How many entries have their form."""
        self._calls: dict[str, list[tuple[HistoryEntry, int]]] = {}
        self._alike = Counter[str]()

    def read(self, messages: Sequence[Json]) -> None:
        """`messages` come without the leading system messages, which may change at any time."""
        same = min(len(messages), len(self._given))
        try:
            # In a tuple, a message that is the same object is not compared.
            for index in compress(count(), map(ne, zip(messages), zip(self._given))):
                if not self._refreshed(self.entries[index], messages[index]):
                    same = index
                    break
            self._truncate(same)
            for source in messages[len(self.entries) :]:
                self._append(self._read(given := _snapshot(source)))
                self._given.append(given)
        except RecursionError:
            raise InputError("a message is nested too deeply") from None

    def was_redacted(self, entry: HistoryEntry) -> bool:
        """Whether a document or the like in its results was."""
        return entry.message.source is not self._given[entry.index]

    def _read(self, source: Json) -> Message:
        return self.dialect.read(self.dialect.with_quoted(source, self._redact))

    def _refreshed(self, entry: HistoryEntry, source: Json) -> bool:
        """Hosts move their cache marks with every request, which changes nothing that was decided."""
        message = self._read(given := _snapshot(source))
        if fingerprint(message) != entry.key or _links(message) != _links(entry.message):
            return False
        entry.message, self._given[entry.index] = message, given
        (self.marked.add if message.mark else self.marked.discard)(entry.index)
        return True

    def _append(self, message: Message) -> None:
        last, key = self.entries[-1] if self.entries else None, fingerprint(message)
        callers = [self._caller(output.call_id) for output in message.outputs]
        identity = digest(key, *(written(entry.message.calls[slot]) for entry, slot in filter(None, callers)))
        entry = HistoryEntry(
            len(self.entries),
            message,
            key,
            digest(last.chain if last else "", key),
            f"{identity}:{self._alike[identity]}",
            own_words(message, self._policy),
            is_ours(message, self._policy),
            last if last and last.is_the_users else last and last.turn,
        )
        exchanges = [Exchange(entry, slot, caller, self._policy) for slot, caller in enumerate(callers)]
        start = self._round_start(entry, [*callers, *map(self._caller, message.refers)])
        for slot, name in [*enumerate(call.id for call in message.calls), *enumerate(message.opens)]:
            self._calls.setdefault(name, []).append((entry, slot))
        self._alike[identity] += 1
        self.marked.update([entry.index] if message.mark else [])
        self.entries.append(entry)
        self.exchanges += exchanges
        while self.rounds and self.rounds[-1].stop > start:
            joined = self.rounds.pop()
            start, exchanges = min(start, joined.start), [*joined.exchanges, *exchanges]
        self.rounds.append(Round(self.entries[start:], exchanges, self._policy))

    def _caller(self, call_id: str) -> tuple[HistoryEntry, int] | None:
        return next(reversed(self._calls.get(call_id, ())), None)

    def _round_start(self, entry: HistoryEntry, callers: Sequence[tuple[HistoryEntry, int] | None]) -> int:
        """The earliest message without which this one cannot be sent."""
        message, start = entry.message, entry.index
        if start:
            before = self.entries[start - 1].message
            goes_on = message.role == before.role and message.role in ("assistant", "host")
            start -= bool(goes_on or message.outputs or before.binds_next)
        return min([start, *(caller.index for caller, _ in filter(None, callers))])

    def _truncate(self, length: int) -> None:
        """Goes back to the start of a round, since a round may have been joined from several."""
        while self.rounds and self.rounds[-1].stop > length:
            gone = self.rounds.pop()
            del self.entries[gone.start :], self._given[gone.start :]
            del self.exchanges[len(self.exchanges) - len(gone.exchanges) :]
            for entry in gone.entries:
                self._alike[entry.name.partition(":")[0]] -= 1
                self.marked.discard(entry.index)
                for name in [*(call.id for call in entry.message.calls), *entry.message.opens]:
                    self._calls[name].pop()
        self.admitted = min(self.admitted, len(self.entries))
