import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stillroom import dialects
from stillroom.dialects.parsed import as_parsed, changed
from stillroom.errors import InputError
from stillroom.hosts.gateway.bodies import Bodies
from stillroom.hosts.gateway.replies import parsed

KEYS = st.sampled_from(["messages", "input", "tools"])
VALUES = st.recursive(
    st.integers() | st.sampled_from(['"messages":[1', "é", "\ud83d", "],"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner),
    max_leaves=4,
)


@given(
    messages=st.lists(VALUES, min_size=6, max_size=12),
    others=st.dictionaries(KEYS, VALUES),
    field=KEYS,
    indent=st.sampled_from([None, 1]),
    cut=st.integers(0, 400),
)
def test_a_body_is_read_as_json_reads_it_whatever_came_before(messages, others, field, indent, cut):
    bodies = Bodies()
    for listed in [*(messages[:end] for end in range(len(messages) + 1)), messages[1:], [*messages[:3], 7], messages]:
        content = json.dumps(others | {field: listed}, indent=indent).encode()
        for each in (content, content[:cut] + content[cut + 1 :]):
            assert repr(bodies.parsed(each)) == repr(parsed(each))


@pytest.mark.parametrize(
    "content",
    [b'{"input":[1],"input":[2]}', b'\xef\xbb\xbf{"input":[1]}', b'{"input":[1,]}', b'[{"input":[1]}]', b"\xff"],
)
def test_odd_bodies(content):
    assert Bodies().parsed(content) == parsed(content)


def test_the_messages_of_an_earlier_request_are_used_again():
    bodies, messages = Bodies(), [{"content": number} for number in range(12)]
    first, second = (bodies.parsed(json.dumps({"messages": messages[:end]}).encode()) for end in (10, 12))
    assert first["messages"][5] is second["messages"][5]


def test_parsed_messages_are_assembled_like_a_callers_own(engine):
    bodies, said = Bodies(), [{"role": ("user", "assistant")[at % 2], "content": f"word {at}"} for at in range(11)]
    edited = [*said[:2], {"role": "user", "content": "another word"}, *said[3:]]
    for messages in (said[:7], said[:9], said, edited):
        given = bodies.parsed(json.dumps({"messages": messages}).encode())["messages"]
        ours, theirs = (engine.assemble(each, session=name) for name, each in (("a", given), ("b", messages)))
        assert (ours.messages, ours.tokens) == (messages, theirs.tokens)


def test_what_is_no_message_is_refused_among_parsed_ones():
    given = Bodies().parsed(b'{"messages":[{"role":"user","content":"a"},7]}')["messages"]
    with pytest.raises(InputError, match="must be a mapping"):
        dialects.plain(given)


def test_a_parsed_message_is_checked_again_under_another_policy(engine, engine_with):
    lax = engine_with("extends: [default]\nsettings: {redact: {enabled: false}}")
    said = [{"role": "tool", "tool_call_id": "1", "content": "DB_PASSWORD=swordfish"}]
    given = Bodies().parsed(json.dumps({"messages": said}).encode())["messages"]
    assert lax.redact_messages(given) == said
    for _ in range(2):
        assert "swordfish" not in json.dumps(engine.redact_messages(given))


def test_a_parsed_message_that_a_change_left_alone_is_not_tried_again():
    messages, tried = [as_parsed({"n": 1}), as_parsed({"n": 2}), {"n": 3}], []

    def change(message):
        tried.append(message["n"])
        return {"n": 0} if message["n"] == 2 else message

    for key in "aab":
        assert changed(messages, change, key) == [{"n": 1}, {"n": 0}, {"n": 3}]
    assert tried == [1, 2, 3, 2, 3, 1, 2, 3]
