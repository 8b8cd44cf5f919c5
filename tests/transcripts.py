"""One conversation, as each host records it."""

import json

from conversations import exchange, prose, reply, user

REQUEST, ANSWER = "Count the crates.", "All counted."
ROUNDS = [(f"./count {n}", prose(n, 300)) for n in range(3)]


def messages(dialect="openai", rounds=ROUNDS):
    calls = [exchange(dialect, n, output, args={"command": command}) for n, (command, output) in enumerate(rounds)]
    return [user(REQUEST), *(message for pair in calls for message in pair), reply(dialect, ANSWER)]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def linked(entries, key, parent_key):
    return [{key: f"e{n}", parent_key: f"e{n - 1}" if n else None} | entry for n, entry in enumerate(entries)]


def claude_code():
    entries = [
        {"type": message["role"], "message": message | ({"id": f"m{n}"} if message["role"] == "assistant" else {})}
        for n, message in enumerate(messages("anthropic"))
    ]
    return linked(entries, "uuid", "parentUuid")


def codex_item(kind, **fields):
    return {"type": "response_item", "payload": {"type": kind, **fields}}


def codex_text(role, text):
    return codex_item("message", role=role, content=[{"type": "input_text", "text": text}])


def codex():
    records = [{"type": "session_meta", "payload": {}}, codex_text("user", REQUEST)]
    for n, (command, output) in enumerate(ROUNDS):
        records += [
            codex_item("reasoning", summary=[]),
            codex_item("function_call", name="exec", arguments=json.dumps({"command": command}), call_id=f"c{n}"),
            {"type": "event_msg", "payload": {"type": "token_count"}},
            codex_item("function_call_output", call_id=f"c{n}", output=output),
        ]
    return [*records, codex_text("assistant", ANSWER)]


def pi():
    return linked([{"type": "message", "message": message} for message in messages("openclaw")], "id", "parentId")


def openclaw_events():
    """Out of order, and with the events that repeat the transcript's."""
    kinds = {"user": "user.message", "assistant": "assistant.message", "toolResult": "tool.result"}
    events = [("transcript", kinds[each["role"]], {"message": each}) for each in messages("openclaw")]
    events += [("runtime", "tool.result", {}), ("transcript", "tool.call", {"name": "exec"})]
    return [
        {"traceSchema": "openclaw-trajectory", "source": source, "type": kind, "sourceSeq": n, "data": data}
        for n, (source, kind, data) in enumerate(events, 1)
    ][::-1]


FILES = {
    "claude-code.jsonl": lines(claude_code()),
    "codex.jsonl": lines(codex()),
    "pi.jsonl": lines([{"type": "session", "id": "s"}, *pi()]),
    "pi-without-ids.jsonl": lines({"type": "message", "message": each} for each in messages("openclaw")),
    "events.jsonl": lines(openclaw_events()),
    "session-branch.json": json.dumps({"header": {}, "leafId": "e7", "entries": pi()}, indent=2),
    "rows.json": json.dumps({"events": pi()}),
    "openai.json": json.dumps(messages(), indent=1),
    "anthropic.json": json.dumps({"model": "m", "messages": messages("anthropic")}),
    "messages.jsonl": lines(messages()),
    "requests.jsonl": lines({"messages": messages()[:end]} for end in (1, 3, 5, 7)),
}
