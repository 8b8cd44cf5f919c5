"""Stage one: the probability that a turn needs any tool."""

import re
from functools import lru_cache
from math import tanh
from unicodedata import normalize

from stillroom.evaluator.facts import Facts
from stillroom.policy.model import Policy
from stillroom.prefilter.turns import Turn
from stillroom.results import Results, log
from stillroom.store.originals import ref_of

_CAMEL_CASE = re.compile(r"(?<=[A-Za-z][a-z])(?=[A-Z][a-z])")
_LATIN_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_PROBABILITY = re.compile(r"(?:0(?:\.[0-9]+)?|1(?:\.0+)?|\.[0-9]+)")


def _plain(text: str) -> str:
    """People type with and without capitals and accents, so one spelling in a pattern should serve for all."""
    lower = normalize("NFKD", _CAMEL_CASE.sub("_", text)).lower().replace("ı", "i").replace("’", "'")
    return normalize("NFC", _LATIN_ACCENTS.sub("", lower)).strip()


def facts_of(turn: Turn, policy: Policy) -> Facts:
    facts = Facts(_plain(turn.text), policy.settings, policy.deadline())
    facts.intent = _plain(turn.reply[-policy.settings["prefilter"]["turn_chars"] :])
    facts.measures = {"chars": len(facts.text)}
    return facts


def weighed(turn: Turn, policy: Policy) -> float:
    signals = policy.matching("signals", facts_of(turn, policy))
    log_odds = policy.settings["prefilter"]["bias"] + sum(signal["weight"] for signal in signals)
    return (1 + tanh(log_odds / 2)) / 2  # the logistic function, in a form that cannot overflow


class Judge:
    def __init__(self, results: Results) -> None:
        self._results, self._policy = results, results.policy
        self._settings = results.policy.settings["prefilter"]
        self._weighed = lru_cache(maxsize=256)(weighed)

    def probability(self, turn: Turn, session: str, is_latest: bool) -> float:
        if turn.media or not turn.text.strip() or len(turn.text) > self._settings["turn_chars"]:
            return 1
        if not self._settings["model"]:
            return self._weighed(turn, self._policy)
        # An answer is kept, a failure too: the same turn gets the same list, and a request waits only once.
        sessions, key = self._results.store.sessions, "decision:" + ref_of(repr((self._settings["model"], turn)))
        if (known := sessions.get(session, key)) is not None or not is_latest:
            return 1 if known is None else float(known)
        answer = self._asked(turn)
        if answer is not None or session:
            sessions.set(session, key, 1 if answer is None else answer)
        return 1 if answer is None else answer

    def _asked(self, turn: Turn) -> float | None:
        from stillroom import endpoint

        settings, say, redact = self._settings, self._policy.say, self._results.redact
        question = say("decision_turn", reply=redact(turn.reply)[-settings["turn_chars"] :], turn=redact(turn.text))
        try:
            answer = endpoint.complete(
                self._policy.settings,
                settings["model"],
                settings["provider"],
                say("decision_prompt"),
                question,
                settings["answer_tokens"],
                settings["timeout_ms"],
            )
            if not _PROBABILITY.fullmatch(answer):
                raise endpoint.EndpointError("the answer is not a number from 0 to 1")
        except endpoint.EndpointError as error:
            log.warning("no decision, so the tools stay: %s", error)
            return None
        return float(answer)
