"""Compacted messages read back from their capsule, for hosts that keep only what we sent and hand that back."""

from collections.abc import Iterator

from stillroom.capsule import record
from stillroom.errors import StoreError
from stillroom.messages import Message, Role, ToolCall, ToolOutput
from stillroom.store import Store
from stillroom.store.database import decompress


def records(store: Store, ref: str, session: str) -> Iterator[record.Record]:
    for manifest in store.histories.manifests(ref, session)[:1]:
        bodies = store.histories.bodies(manifest.history)
        if not bodies.keys() >= set(manifest.leaves):
            raise StoreError(f"messages of {ref} are missing; run stillroom audit")
        yield from (record.decode(decompress(bodies[leaf])) for leaf in manifest.leaves)


def message_of(parts: record.Record, role: Role) -> Message:
    calls = [ToolCall(part.call_id, part.tool, part.args or {}) for part in parts if part.origin == "call"]
    outputs = [ToolOutput(part.call_id, part.text, part.failed) for part in parts if part.origin == "tool"]
    text = "".join(part.text for part in parts if part.origin not in ("call", "tool"))
    return Message({"role": role}, role, text, calls, outputs, 0)
