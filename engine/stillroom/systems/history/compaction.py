"""Carries out a draft. What leaves is stored first, so a failure raises before anything is lost."""

from collections.abc import Iterator, Sequence

from stillroom.systems.history.arrivals import remember, with_intent
from stillroom.systems.history.desk import Desk
from stillroom.systems.history.draft import Draft
from stillroom.systems.history.entries import Swap
from stillroom.systems.history.layout import Layout
from stillroom.systems.history.plan import Fate, Plan, save
from stillroom.systems.history.records import Records
from stillroom.systems.history.rounds import Exchange, Round


def compact(desk: Desk, layout: Layout, draft: Draft) -> Plan:
    last, transcript, records = layout.plan, layout.transcript, Records(desk, layout.transcript.namesakes)
    fates = {each.span: records.retired(each) for each in sorted(draft.retired, key=lambda each: each.start)}
    fates |= {each.span: records.retold(each, tokens) for each, tokens in draft.retold.items()}
    fates |= {each.span: Fate("gone") for each in draft.dropped}
    swaps = {each.name: records.masked(each) for each in draft.masked}
    swaps |= {each.name: _shrunk(desk, each, tokens) or records.masked(each) for each, tokens in draft.shrunk.items()}
    desk.keep(records.texts)

    spans = [*fates, *((each.entry.index, each.entry.index + 1) for each in [*draft.masked, *draft.shrunk])]
    spans += [(last.boundary, draft.boundary)] if draft.notes_tokens else []
    cut, stored = min(start for start, _ in spans), max(last.stored, *(stop for _, stop in spans))
    change = Plan("", fates, swaps, [cut], draft.boundary, last.notes, stored, made_at=len(transcript.entries))
    swaps |= dict(_repointed(desk, transcript.rounds, last.after(change), swaps))
    for swap in swaps.values():
        remember(desk, swap)

    recorded = list(map(desk.recorded, transcript.entries[:stored]))
    root, ref = desk.capsules.store(recorded, desk.session)
    change = change._replace(covers=transcript.entries[stored - 1].chain, root=root, ref=ref)
    if draft.notes_tokens:
        plan = last.after(change)
        shown = [each for each in transcript.rounds if each.stop <= draft.boundary and plan.shows(each)]
        indexes = {entry.index for each in shown for entry in each.entries}
        notes = desk.capsules.notes(recorded[: draft.boundary], draft.notes_tokens, desk.session, indexes)
        change = change._replace(notes=notes.text)
    return save(desk.journal, last, change)


def _whole(desk: Desk, exchange: Exchange) -> str:
    found = desk.store.originals.get(exchange.held, desk.session) if exchange.held else None
    return (found and found.text) or exchange.output.text


def _shrunk(desk: Desk, exchange: Exchange, tokens: int) -> Swap | None:
    """None if the policy will not have it distilled."""
    view = desk.intake(with_intent(exchange), _whole(desk, exchange), desk.session, "shrink", tokens).view
    return Swap(view.text, view.ref, view.rule, view.tokens_in) if view.tokens_out <= tokens else None


def _repointed(desk: Desk, rounds: Sequence[Round], plan: Plan, changed: dict[str, Swap]) -> Iterator[tuple[str, Swap]]:
    """An output that points at something which leaves gets those lines back."""
    shown = [each for round_ in rounds if plan.shows(round_) for each in round_.exchanges]
    intact = {each.name for each in shown} - changed.keys()
    texts = {each: plan.sent(each) for each in shown}
    for at, each in enumerate(shown):
        if (swap := plan.swap(each)) and not intact.issuperset(swap.needs):
            sources = [(other, texts[other]) for other in reversed(shown[:at]) if each.shares_a_file(other)]
            whole = desk.redact(_whole(desk, each))
            swap = desk.pointing(each, whole, sources) or Swap(whole)
            texts[each] = swap.text
            yield each.name, swap


def restore(desk: Desk, layout: Layout) -> None:
    """Stores again what was evicted while the session lay idle. The caller's history still holds it all."""
    plan, transcript, records = layout.plan, layout.transcript, Records(desk, layout.transcript.namesakes)
    outputs = {swap.ref: each for each in transcript.exchanges if (swap := plan.swap(each)) and swap.ref}
    rounds = {ref: each for each in transcript.rounds if not plan.shows(each) for ref in plan.fates[each.span].refs}
    missing = desk.store.originals.missing([*outputs, *rounds], desk.session)
    for each in {rounds[ref] for ref in missing & rounds.keys()}:
        records.retired(each) if plan.fates[each.span].kind == "record" else records.retold(each, 0)
    lost = {ref: outputs[ref] for ref in missing & outputs.keys() if ref}
    texts = {ref: desk.redact(each.output.text) for ref, each in lost.items() if not each.held}
    if missing:
        desk.keep(records.texts | texts)
    if plan.ref and not desk.store.histories.manifests(plan.ref, desk.session):
        for length in {plan.stored, plan.boundary} - {0}:
            desk.capsules.store(list(map(desk.recorded, transcript.entries[:length])), desk.session)
