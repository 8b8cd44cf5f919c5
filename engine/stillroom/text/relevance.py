"""The one relevance function: BM25, with a query's terms found in the text so that the text is never tokenized."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Sized
from functools import lru_cache
from itertools import accumulate, pairwise, repeat
from math import log
from os.path import commonprefix
from typing import Any, NamedTuple

from ahocorasick_rs import BytesAhoCorasick, Implementation
from Stemmer import Stemmer

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Thai, kana, Han and Hangul
_WORD = re.compile(rf"([{_UNSPACED}]+)|([^\W{_UNSPACED}]+)")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_SPACED = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))

Tuning = Mapping[str, Any]


def _searchable(text: str) -> bytes:
    return text.lower().encode(errors="replace").translate(_SPACED)


class _Language(NamedTuple):
    """The settings that turn a word into terms."""

    language: str
    stopwords: str
    identifier_weight: float
    inside_length: int
    prefix_length: int

    def term(self, stem: str, word: str) -> bytes:
        """A long stem may stand inside a word, as in camelCase; a short one starts a word; a tiny one is the word."""
        if len(stem) >= self.inside_length:
            return _searchable(stem)
        return _searchable(f" {stem}" if len(stem) >= self.prefix_length else f" {word} ")


@lru_cache(maxsize=8)
def _word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


@lru_cache(maxsize=16384)
def _word_terms(word: str, rules: _Language) -> tuple[list[bytes], list[bytes]]:
    """A term for each part of a word, and one for the whole of an identifier."""
    stopwords, parts = _word_set(rules.stopwords), _PART.findall(word)
    telling = [part for part in map(str.lower, parts) if len(part) > 1 and part not in stopwords]
    # A stem is the start that a word's other forms have too.
    stems = [rules.term(commonprefix([part, Stemmer(rules.language, 0).stemWord(part)]), part) for part in telling]  # noqa: RUF071
    return stems, [rules.term(word, word)] if len(parts) > 1 else []


def terms(query: str, tuning: Tuning) -> dict[bytes, float]:
    """A query's terms and their weights: stems, whole identifiers, and pairs of characters in unspaced scripts."""
    rules, stopwords = _Language(*map(tuning.__getitem__, _Language._fields)), _word_set(tuning["stopwords"])
    plain, identifiers = list[bytes](), list[bytes]()
    for unspaced, word in dict.fromkeys(_WORD.findall(query)):
        if unspaced:
            plain += map(str.encode, map("".join, pairwise(unspaced)) if len(unspaced) > 1 else unspaced)
        elif word not in stopwords:
            stems, whole = _word_terms(word, rules)
            plain += stems
            identifiers += whole
    return dict.fromkeys(plain, 1.0) | dict.fromkeys(identifiers, rules.identifier_weight)


def intent_terms(intent: str, tuning: Tuning) -> dict[bytes, float]:
    """An intent ends with what is wanted now."""
    return terms(intent[-tuning["query_chars"] :], tuning)


class Index:
    """Texts made ready for any number of queries."""

    def __init__(self, texts: Sequence[str]) -> None:
        parts: Sequence[Sized] = texts
        if all(map(str.isascii, texts)):
            self._text = _searchable(f" {'  '.join(texts)} ")
        else:  # one by one, as ASCII is far quicker
            self._text = b" %b " % b"  ".join(parts := list(map(_searchable, texts)))
        self._sizes = [len(part) + 2 for part in parts]
        self._ends = list(accumulate(self._sizes))

    def scores(self, weighted: Mapping[bytes, float], tuning: Tuning) -> dict[int, float]:
        """The score of each text that holds one of the terms."""
        starts: dict[int, list[int]] = defaultdict(list)
        finder = BytesAhoCorasick(list(weighted), implementation=Implementation.DFA)
        for term, start, _ in finder.find_matches_as_indexes(self._text, overlapping=True):
            starts[term].append(start)
        weights, sizes, ends = list(weighted.values()), self._sizes, self._ends
        saturation, lengthy = tuning["saturation"], tuning["length_penalty"]
        fixed, per_byte = saturation * (1 - lengthy), saturation * lengthy * len(sizes) / len(self._text)
        scores: dict[int, float] = defaultdict(float)
        for term, positions in starts.items():
            counts = Counter(map(bisect_right, repeat(ends), positions))
            rarity = weights[term] * log(1 + (len(sizes) - len(counts) + 0.5) / (len(counts) + 0.5)) * (saturation + 1)
            for index, count in counts.items():
                scores[index] += rarity * count / (count + fixed + per_byte * sizes[index])
        return scores


def beyond_the_usual(
    scores: Mapping[int, float], texts: Sequence[str], field_ends: str, margin: float
) -> dict[int, float]:
    """Each score, less `margin` times the median among the texts that are the same up to `field_ends`."""
    fields, left = defaultdict[str, list[int]](list), dict(scores)
    for position, text in enumerate(texts):
        fields[text.partition(field_ends)[0]].append(position)
    for field in fields.values():
        if len(field) > 2 and (usual := sorted(scores.get(position, 0) for position in field)[(len(field) - 1) // 2]):
            left |= {position: max(0, scores.get(position, 0) - usual * margin) for position in field}
    return left
