"""Carries out a draft: stores what leaves, writes the notes, shrinks and redacts what stays."""

from stillroom.capsule import Capsules
from stillroom.distill.call import Call
from stillroom.history import archive
from stillroom.history.arrivals import intent
from stillroom.history.entries import TEXT, Part, digest, groups, texts_of
from stillroom.history.layout import shell_of
from stillroom.history.plan import Plan
from stillroom.history.planner import Draft
from stillroom.history.transcript import Transcript
from stillroom.store.statistics import Counts


def compact(transcript: Transcript, last: Plan, draft: Draft, capsules: Capsules) -> Plan:
    """Raises StoreError if something would be lost, and TimeoutError if something cannot be redacted."""
    entries, results, session = transcript.entries, transcript.results, transcript.session
    plan = last._replace(boundary=draft.boundary, shell=shell_of([entry.message.source for entry in entries]))
    if draft.boundary:
        old = entries[: draft.boundary]
        capsule = capsules.build([entry.message for entry in old], budget=draft.notes_tokens, session=session)
        stored = [archive.save(old[last.boundary :], results, session)] if draft.boundary > last.boundary else []
        plan = plan._replace(notes=capsule.text, root=capsule.root, ref=capsule.ref, archive=[*last.archive, *stored])

    # A call is never altered, so one that holds a secret goes with its results.
    tainted = {
        index
        for index in draft.kept
        if any(archive.without_secrets(call, results) is not call for call in entries[index].message.calls)
    }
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
