"""The path of one tool result: redact, distil, store, count. Whatever fails, nothing is lost and no secret gets out."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Literal

from stillroom.calls.call import Call
from stillroom.errors import InputError, StillroomError, StoreError, reason_of
from stillroom.evaluator.trace import Trace
from stillroom.policy.model import Policy
from stillroom.store.protocol import Counts
from stillroom.systems.context import Context
from stillroom.systems.results.clipping import clipped
from stillroom.systems.results.cuts import Cuts
from stillroom.systems.results.distiller import Distillation, Summarize, with_outcome
from stillroom.systems.results.facts import ToolResult
from stillroom.systems.results.savings import baseline
from stillroom.text.refs import ref_of
from stillroom.text.tokens import Tokenizer, valid_unicode

log = logging.getLogger("stillroom")

Mode = Literal["view", "redact", "shrink"]
"""`redact` shortens nothing. `shrink` is for a text that has been counted already and must fit in any case."""


@dataclass
class Distilled:
    text: str
    ref: str | None = None
    """Recalls the original. None if the content passed whole."""
    rule: str | None = None
    error: str | None = None
    """Why the content passed whole or was withheld, if something failed."""
    source: str = field(default="", repr=False)
    tokenizer: Tokenizer = field(default=Tokenizer("o200k_base"), repr=False, compare=False)

    # Counted on demand, so that a small result never loads the tokenizer.
    @cached_property
    def tokens_in(self) -> int:
        return self.tokenizer.count(self.source)

    @cached_property
    def tokens_out(self) -> int:
        return self.tokens_in if self.text == self.source else self.tokenizer.count(self.text)


class Results:
    def __init__(self, context: Context) -> None:
        self.policy, self.store, self.redact = context
        self.max_chars = self.policy.max_chars
        self.cuts = Cuts(context)
        self.view_in = self.cuts.view_in
        self.clipped = partial(clipped, policy=self.policy)

    def distill(
        self, text: str, call: Call, budget: int | None, session: str, trace: Trace | None = None, mode: Mode = "view"
    ) -> Distilled:
        if len(text) > self.max_chars:
            raise InputError(f"the input has more than {self.max_chars:,} characters (settings.distill.max_input_mb)")
        policy = self.policy_for(session)
        try:
            original = self.redact(text)
        except Exception as error:
            return self._withheld(call, budget, session, error)
        sent = Distilled(shown := valid_unicode(original), source=shown, tokenizer=policy.tokenizer)
        if mode == "redact" or (mode == "view" and not policy.settings["distill"]["enabled"]):
            return sent
        work = None
        try:
            call = call.inner(policy.settings)
            result = ToolResult(shown, call, policy, earlier=partial(self.cuts.repeated, call, original, session))
            work = Distillation(result, policy, budget, self.redact, self._summarizer(policy, session), trace)
            is_large = work.is_needed()
            view, sent.rule = work.view(ref := ref_of(original)) if is_large else None, work.rule_id
            blamed = result.cut_by if is_large and result.repeated else self.cuts.narrowed(call, session)
            if view:
                self.cuts.put(view.text, original, ref, sent.rule or "", call, session)
                sent.text, sent.ref, sent.tokens_out = view.text, ref, view.tokens
            if mode == "view":
                self._count(result, sent, blamed, session)
        except Exception as error:
            sent.rule = work.rule_id if work else None
            sent.error = self._reported(error, sent.rule, session)
        return sent

    def count_return(self, rule: str, tokens: int, session: str) -> None:
        """The agent went back for something that this rule cut, and got so many tokens."""
        cost = tokens + self.policy.settings["distill"]["round_trip_tokens"]
        self.store.statistics.add(session, rule, Counts(recalls=1, tokens_recalled=cost))

    def policy_for(self, session: str) -> Policy:
        """The policy with what `distill_configure` changed for this session."""
        with suppress(StoreError):
            if session and (changes := self.store.sessions.get(session, "distill")):
                return self.policy.adjusted("distill", changes)
        return self.policy

    def configure(self, session: str, changes: Mapping[str, Any]) -> None:
        self.store.sessions.update(session, "distill", lambda earlier: {**(earlier or {}), **changes})

    def _count(self, result: ToolResult, sent: Distilled, blamed: str | None, session: str) -> None:
        """A call that only went back for what was cut saves nothing, whatever is done to its result."""
        if blamed is not None:
            self.count_return(blamed, sent.tokens_out if sent.ref else self._as_sent(result), session)
        elif sent.ref:
            self.store.statistics.add(session, sent.rule or "", Counts(1, self._as_sent(result), sent.tokens_out))

    def _reported(self, error: Exception, rule: str | None, session: str) -> str:
        problem = f"{_reason(error)}; the content passed whole"
        if not isinstance(error, StillroomError):
            problem = f"rule '{rule}' failed: {problem}" if rule else f"a condition failed: {problem}"
        if not isinstance(error, StoreError):
            self.store.statistics.add(session, rule or "", Counts(failures=1))
        log.warning(problem)
        return problem

    def _as_sent(self, result: ToolResult) -> int:
        return int(result.tokens_up_to(baseline(self.policy.settings)))

    def _summarizer(self, policy: Policy, session: str) -> Summarize | None:
        if not policy.settings["distill"]["model"]:
            return None
        from stillroom.systems.results.summaries import summary

        return partial(summary, self.policy.settings, self.store.sessions, self.redact, session)

    def _withheld(self, call: Call, budget: int | None, session: str, error: Exception) -> Distilled:
        policy, problem = self.policy, f"redaction failed: {_reason(error)}; the content was withheld"
        log.warning(problem)
        self.store.statistics.add(session, "redaction", Counts(failures=1))
        text = with_outcome(policy.say("withheld"), call, policy)
        return Distilled(
            policy.tokenizer.truncate(text, budget) if budget else text, error=problem, tokenizer=policy.tokenizer
        )


def _reason(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return "it ran out of time (settings.evaluator.timeout_ms)"
    return reason_of(error)
