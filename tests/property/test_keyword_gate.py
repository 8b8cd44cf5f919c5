"""The keyword gate is only a shortcut: it never hides a match."""

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from stillroom.text.literals import keywords
from stillroom.text.patterns import framed

ATOMS = [
    "a",
    "B",
    "ab",
    "0",
    "7",
    " ",
    "é",
    "ж",
    "上",
    ".",
    r"\d",
    r"\w",
    r"\p{Ll}",
    r"[\P{L}b]",
    r"\s",
    "[ab]",
    "[a-c]",
    "[^a]",
    "[0-9]",
    r"\.",
]
ASSERTIONS = ["^", "$", r"\b", "(?=a)", "(?<!b)", r"\A", r"\Z"]


def compound(parts):
    return st.one_of(
        st.lists(parts, min_size=2, max_size=4).map("".join),
        st.lists(parts, min_size=2, max_size=3).map(lambda each: f"(?:{'|'.join(each)})"),
        st.tuples(parts, st.sampled_from(["?", "*", "+", "{2}", "{1,3}", "+?"])).map("({0[0]}){0[1]}".format),
        parts.map("(?i:{})".format),
    )


@settings(max_examples=600)
@given(
    st.recursive(st.sampled_from(ATOMS + ASSERTIONS), compound, max_leaves=6), st.text("abAB07 .éÉcжЖ上", max_size=30)
)
def test_every_matching_line_holds_a_keyword(source, text):
    words, compiled = keywords(source), regex.compile(source, regex.MULTILINE)
    lines = {text[start : start + size] for start in range(len(text) + 1) for size in range(6)}
    for line in filter(compiled.search, lines):
        assert words is None or any(word in framed(line) for word in words)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"(?i)\bwarn(?:ing)?\b", {b"warn"}),
        ("^AUDIT ", {b"\naudit "}),
        ("Error(?::|$)", {b"error:", b"error\n"}),
        (r"\w+ (?:failed|passed)", {b" failed", b" passed"}),
        (r"\p{L}+error", {b"error"}),
        (r"[\p{Lu}x]rror", {b"rror"}),
        (r"\\p{2}", {b"\\pp"}),
        ("错误", {"错误".encode()}),
        ("(?:error){e<=1}", None),
        ("[[:upper:]]rror", None),
        (r"\w+", None),
    ],
)
def test_keywords_of_known_patterns(source, expected):
    assert keywords(source) == expected
