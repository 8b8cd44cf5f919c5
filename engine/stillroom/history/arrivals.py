"""Decides, once, how each new message is sent."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from stillroom.distill.call import Call
from stillroom.evaluator.patterns import pattern
from stillroom.history.entries import Entry, Form, Part, Parts, Prompt, digest, with_texts
from stillroom.history.plan import parts_from
from stillroom.history.transcript import Transcript
from stillroom.results import Distilled
from stillroom.tokens import ample_budget, valid_unicode

_WORD = re.compile(r"[^\W\d]+")
_REFS_TRIED = 3


class Arrival(NamedTuple):
    position: int
    """Of its message in the caller's list."""
    call: Call
    view: Distilled
    run: str
    """Names the user's request that it serves."""
    has_media: bool


Annotate = Callable[[Arrival, int], str]
"""Takes a new result and the tokens before it; gives the text to send."""


def intent(entries: Sequence[Entry], index: int) -> str:
    """The user's request and the agent's last words."""
    entry = entries[index]
    texts = [entries[each].message.text for each in (entry.turn, entry.answers) if each is not None]
    return valid_unicode("\n".join(texts))


def _run_of(entries: Sequence[Entry], index: int) -> str:
    """A message may hold results and then the next request, so the request is looked for before it."""
    turn = entries[index - 1].turn if index else None
    return "" if turn is None else entries[turn].name


class Arrivals:
    def __init__(self, transcript: Transcript, annotate: Annotate | None) -> None:
        self._transcript, self._annotate = transcript, annotate
        self._results, self._policy = transcript.results, transcript.results.policy
        self.distilled: list[Arrival] = []

    def admit(self, index: int, offset: int, system: str, tokens_before: Callable[[], int]) -> None:
        """`offset` messages stand before the transcript's, and `system` is their digest."""
        entry = self._transcript.entries[index]
        parts: Parts = {}
        if entry.message.outputs and entry.position is not None:
            parts = self._outputs(index, offset + entry.position, tokens_before)
        entry.form = Form(entry.message, parts, self._policy)
        # A view that the host handed us is sent as it is, but a capsule is built from the text behind it.
        originals = {slot: self._transcript.original(part.ref) for slot, part in parts.items() if not part.tokens_in}
        entry.message = with_texts(entry.message, {slot: text for slot, text in originals.items() if text})
        if entry.message.role == "user" and (text := self._transcript.journal.get(f"passages:{entry.chain}")):
            entry.passages = Form.made("assistant", text, self._policy)
        entry.seen, entry.signed = self._seen(index, system), bool(entry.message.signed)
        if entry.signed:
            journal, key = self._transcript.journal, f"thought:{digest(entry.chain, repr(entry.message.signed))}"
            if not (known := journal.get(key)):
                journal.put(key, known := entry.seen)
            entry.seen = Prompt(*known)

    def _seen(self, index: int, system: str) -> Prompt:
        """Our last request, and whatever the caller added to it."""
        if not index:
            return Prompt(system, "")
        last = self._transcript.entries[index - 1]
        if last.request and last.request.preamble is not None:
            return Prompt(last.request.preamble, last.request.messages)
        return Prompt(last.seen.preamble, digest(last.seen.messages, last.given))

    def _outputs(self, index: int, position: int, tokens_before: Callable[[], int]) -> Parts:
        entries, journal = self._transcript.entries, self._transcript.journal
        entry, parts = entries[index], {}
        if (known := journal.get(key := f"result:{entry.name}")) is not None:
            return parts_from(known)
        for slot, (call, output) in enumerate(zip(entry.calls, entry.message.outputs, strict=True)):
            call = call._replace(intent=intent(entries, index))
            if not (part := self._only_redacted(call, output.text)):
                view = self._view(call, output.text)
                arrival = Arrival(position, call, view, _run_of(entries, index), bool(entry.message.media))
                self.distilled.append(arrival)
                text = self._annotate(arrival, tokens_before()) if self._annotate else view.text
                part = Part(text, view.ref, view.rule, view.tokens_in if view.ref else 0)
            if part.ref or part.text != output.text:
                parts[slot] = part
        journal.put(key, list(parts.items()))
        return parts

    def _only_redacted(self, call: Call, output: str) -> Part | None:
        """For a recalled page, and a view that the host already had distilled."""
        recalled = call.family(self._policy.settings) == "recall"
        ref = None if recalled else self._viewed(output)
        return Part(self._view(call, output, ample_budget(output)).text, ref) if recalled or ref else None

    def _view(self, call: Call, output: str, budget: int | None = None) -> Distilled:
        return self._results.distill(self._results.clipped([output]), call, budget, self._transcript.session)

    def _viewed(self, text: str) -> str | None:
        """The ref of the original that `text` is a view of. A marker proves nothing, since any page can print one."""
        policy = self._policy
        limits = policy.settings["history"]["views"]
        refs = pattern(policy.settings["guard"]["fields"]["ref"]).findall(text, policy.deadline(len(text)))
        if not refs or not policy.tokenizer.fits(text, limits["max_tokens"]):
            return None
        words = Counter(_WORD.findall(text))
        for ref in list(dict.fromkeys(refs))[:_REFS_TRIED]:
            if original := self._transcript.original(ref):
                foreign = words - Counter(_WORD.findall(original))
                if foreign.total() <= limits["foreign_share"] * words.total():
                    return str(ref)
        return None
