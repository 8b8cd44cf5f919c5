"""Compacted messages in the store, for hosts that keep only what we sent and hand that back."""

import json
from collections.abc import Iterator, Sequence

from stillroom.capsule.record import parts_of
from stillroom.errors import StoreError
from stillroom.history.entries import Entry, texts_of, with_texts
from stillroom.messages import Message, ToolCall, ToolOutput
from stillroom.results import Results
from stillroom.store.originals import ref_of


def without_secrets(call: ToolCall, results: Results) -> ToolCall:
    """The call itself if it holds none."""
    (part,) = parts_of(Message({}, "assistant", "", [call], (), 0), str)
    redacted = results.redact(part.text)
    return call if redacted == part.text else call._replace(args={"input": redacted})


def save(entries: Sequence[Entry], results: Results, session: str) -> str:
    rows = []
    for entry in entries:
        message = entry.message
        clean = with_texts(message, {slot: results.redact(text) for slot, text in texts_of(message).items()})
        calls = [without_secrets(call, results) for call in message.calls]
        rows.append([entry.key, entry.identity, clean.role, clean.text, calls, clean.outputs, clean.media])
    text = json.dumps(rows, ensure_ascii=False, default=str)
    results.store.originals.put(ref := ref_of(text), text, session, "", "")
    return ref


def load(refs: Sequence[str], results: Results, session: str) -> Iterator[tuple[str, str, Message]]:
    """Each message with the key and the identity that it had before redaction."""
    for ref in refs:
        found = results.store.originals.get(ref, session)
        if not (found and found.text):
            raise StoreError("the compacted messages are no longer in the store")
        for key, identity, role, text, calls, outputs, media in json.loads(found.text):
            parsed = [ToolCall(*call) for call in calls], [ToolOutput(*output) for output in outputs]
            yield key, identity, Message({"role": role}, role, text, *parsed, media)
