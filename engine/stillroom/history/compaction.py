"""Carries out a draft: stores what leaves, writes the notes, shrinks and redacts what stays."""

from collections.abc import Sequence

from stillroom.capsule import Capsules
from stillroom.distill.call import Call
from stillroom.history.arrivals import intent
from stillroom.history.entries import TEXT, Part, digest, groups, texts_of, written
from stillroom.history.layout import shell_of
from stillroom.history.plan import Plan
from stillroom.history.planner import Draft
from stillroom.history.transcript import Transcript
from stillroom.markers import strings
from stillroom.messages import ToolCall
from stillroom.store.statistics import Counts


def compact(transcript: Transcript, last: Plan, draft: Draft, capsules: Capsules) -> Plan:
    """Raises StillroomError if something would be lost, and TimeoutError if something cannot be redacted."""
    entries, results, session = transcript.entries, transcript.results, transcript.session
    plan = last._replace(boundary=draft.boundary, shell=shell_of([entry.message.source for entry in entries]))
    if draft.boundary:
        old = entries[: draft.boundary]
        capsule = capsules.build([entry.message for entry in old], budget=draft.notes_tokens, session=session)
        plan = plan._replace(notes=capsule.text, root=capsule.root, ref=capsule.ref)
        if leaving := old[last.boundary :]:
            names = [(entry.key, entry.identity, entry.message.role) for entry in leaving]
            transcript.journal.put(f"names:{(key := digest(leaving[0].chain, leaving[-1].chain))}", names)
            plan = plan._replace(names=[*last.names, key])

    # A call is never altered, so one that holds a secret goes with its results.
    spelled = {index: _spelled(entries[index].message.calls) for index in draft.kept}
    tainted = {index for index, text in spelled.items() if results.redact(text) != text}
    gone = {index for run in groups(entries, draft.boundary) if not tainted.isdisjoint(run) for index in run}
    kept = [index for index in draft.kept if index not in gone]

    parts: dict[str, dict[int, Part]] = {}
    for entry in (entries[index] for index in kept if entries[index].message.role in ("user", "assistant")):
        if (clean := results.redact(entry.message.text)) != entry.message.text:
            parts[entry.chain] = {TEXT: Part(clean)}
    for (index, slot), cap in draft.caps.items():
        if index not in gone and (part := _shrunk(transcript, index, slot, cap)):
            parts.setdefault(entries[index].chain, {})[slot] = part

    bare = [] if draft.passages else [entry.chain for entry in entries[draft.boundary :] if entry.passages]
    plan = plan._replace(id="", kept=kept, parts=parts, bare=bare)
    return plan._replace(id=digest(entries[-1].chain, repr(plan)))


def _spelled(calls: Sequence[ToolCall]) -> str:
    """Both beside their names and unescaped, since a secret may show in only one of the two."""
    return "\n".join(f"{written(call)}\n{' '.join(strings(call.args))}" for call in calls)


def _shrunk(transcript: Transcript, index: int, slot: int, cap: int) -> Part | None:
    entries, results, session = transcript.entries, transcript.results, transcript.session
    entry = entries[index]
    call = Call() if slot == TEXT else entry.calls[slot]._replace(intent=intent(entries, index))
    view = results.distill(results.clipped([texts_of(entry.message)[slot]]), call, cap, session)
    if view.ref:
        # The model has had this text already, or its saving is booked; and a later compaction may shrink it again.
        booked = min(view.tokens_in, results.policy.settings["stats"]["baseline_tokens"])
        results.store.statistics.add(session, view.rule or "", Counts(-1, -booked, -view.tokens_out))
    return Part(view.text, view.ref, view.rule, view.tokens_in) if view.tokens_out <= cap else None
