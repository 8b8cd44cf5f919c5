"""Stage two: the tools of a catalogue that are relevant to a text."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from math import log
from typing import Any, NamedTuple

from stillroom.distill.call import Call
from stillroom.evaluator.facts import Settings
from stillroom.evaluator.packer import pack
from stillroom.evaluator.relevance import Index, terms
from stillroom.evaluator.units import Units
from stillroom.messages import Json, tool_body
from stillroom.prefilter.turns import Turn
from stillroom.store.originals import ref_of
from stillroom.tokens import Tokenizer

_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NAME = re.compile(r"[\w.-]*\w")


class Choice(NamedTuple):
    offered: frozenset[str]
    essential: frozenset[str]


class _Characters(Tokenizer):
    """Budgets here are shares of a catalogue, so characters do, and no vocabulary is loaded."""

    def count_each(self, texts: Sequence[str]) -> list[int]:
        return list(map(len, texts))


def _wording(schema: Any) -> Iterator[str]:
    """What a schema says in words: descriptions, the names of parameters, and their options."""
    if isinstance(schema, dict):
        for key, value in schema.items():
            if key in ("description", "enum"):
                yield str(value)
            elif key == "properties" and isinstance(value, dict):
                yield from value
                yield from (text for each in value.values() for text in _wording(each))
            else:
                yield from _wording(value)


class Catalogue:
    """The tools that may be withheld."""

    def __init__(self, tools: Sequence[Json], settings: Settings) -> None:
        self._settings, self._tuning = settings, settings["prefilter"]["selection"]
        self.tools = {str(tool_body(tool)["name"]): tool_body(tool) for tool in tools}
        self.names = frozenset(self.tools)
        self.is_small = len(self.tools) < self._tuning["min_tools"]
        self._order = list(self.tools)
        self._schemas = [json.dumps(tool, ensure_ascii=False, default=str) for tool in self.tools.values()]
        self.sizes = dict(zip(self.tools, map(len, self._schemas), strict=True))
        self._topics = list(self._tuning["topics"].values())
        self._topic_index, self._topic_scores = Index(self._topics), cache(self._of_topic)
        self.choice = lru_cache(maxsize=64)(self._choice)
        self.search = lru_cache(maxsize=64)(self._search)

    @cached_property
    def serialized(self) -> str:
        return f"[{','.join(self._schemas)}]"

    @cached_property
    def digest(self) -> str:
        return ref_of(self.serialized)

    @cached_property
    def _index(self) -> Index:
        weight = self._tuning["name_weight"]
        return Index(
            [" ".join([*[_WORD_BREAK.sub(" ", name)] * weight, *_wording(tool)]) for name, tool in self.tools.items()]
        )

    @cached_property
    def _general(self) -> frozenset[str]:
        return frozenset(name for name in self.tools if Call(name).family(self._settings) in self._tuning["general"])

    def _scores(self, text: str) -> tuple[dict[int, float], float]:
        """Each tool's relevance, and the best that the text's own words reach."""
        tuning = self._settings["relevance"]
        scores = self._matches(wanted := terms(text, tuning))
        best = max(scores.values(), default=0)
        for topic in self._topic_index.scores(wanted, tuning) if wanted else ():
            for index, score in self._topic_scores(topic).items():
                scores[index] = scores.get(index, 0) + score
        return scores, best

    def _matches(self, wanted: Mapping[bytes, float]) -> dict[int, float]:
        """In units of one word that only one tool has, so that they compare across catalogues."""
        found = self._index.scores(wanted, self._settings["relevance"]) if wanted else {}
        rarest = log(1 + len(self.tools) / 1.5)
        return {index: score / rarest for index, score in found.items()}

    def _of_topic(self, topic: int) -> dict[int, float]:
        scores = self._matches(terms(self._topics[topic], self._settings["relevance"]))
        best = max(scores.values(), default=0)
        return {index: self._tuning["topic_weight"] * (score / best) ** 0.5 for index, score in scores.items()}

    def _named(self, text: str) -> frozenset[str]:
        return self.names.intersection(_NAME.findall(text))

    def _best(self, scores: dict[int, float], count: int) -> list[str]:
        return [self._order[index] for index in sorted(scores, key=lambda index: (-scores[index], index))[:count]]

    def _search(self, query: str) -> list[str]:
        """What `find_tools` loads. It depends on nothing else, so a call in the history can be replayed."""
        if self.is_small:
            return self._order
        named = self._named(query)
        if named and named.issuperset(_NAME.findall(query)):
            return sorted(named)
        return list(dict.fromkeys(sorted(named) + self._best(self._scores(query)[0], self._tuning["found"])))

    def _choice(self, turn: Turn) -> Choice:
        tuning, end = self._tuning, self._settings["prefilter"]["turn_chars"] // 2
        if self.is_small or not turn.text.strip():
            return Choice(self.names, self.names)
        text = turn.text
        if len(terms(text[:end], self._settings["relevance"])) <= tuning["follow_up_terms"]:
            text = f"{turn.asked}\n{turn.reply}\n{text}"
        text = text if len(text) <= 2 * end else f"{text[:end]}\n{text[-end:]}"
        scores, best = self._scores(text)
        if best <= tuning["unsure_score"]:
            return Choice(self.names, self.names)
        doubt = max(0, 1 - best / tuning["sure_score"])
        share = tuning["min_share"] + doubt * (tuning["max_share"] - tuning["min_share"])
        essential = self._general.union(self._named(text), self._best(scores, tuning["essential"]))
        return Choice(essential.union(self._packed(scores, share)), essential)

    def _packed(self, scores: dict[int, float], share: float) -> list[str]:
        schemas = self._schemas
        packed = pack(
            Units(schemas, scores=[scores.get(index, 0) for index in range(len(schemas))]),
            lambda kept: "\n".join([schemas[index] for index in kept]),
            int(share * sum(self.sizes.values())),
            _Characters(self._settings["tokens"]["encoding"]),
            {**self._settings["packer"], "cost_power": self._tuning["cost_power"], "chars_per_token": 1, "attempts": 1},
        )
        return [self._order[index] for index in packed.kept] if packed else []
