"""The JavaScript that both plugins share, against a real worker."""

import json
import shutil

import pytest

from samples import TOKEN
from shims import under_node
from stillroom.hosts.openclaw.bridge import worker

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")


def exchange(number, output):
    call = {"type": "toolCall", "id": f"c{number}", "name": "exec", "arguments": {"command": f"./build {number}"}}
    return [
        {"role": "user", "content": f"Build part {number} ✓😀"},
        {"role": "assistant", "content": [call]},
        {"role": "toolResult", "toolCallId": f"c{number}", "content": [{"type": "text", "text": output}]},
    ]


@needs_node
def test_only_what_is_new_travels_and_the_answer_is_as_for_the_whole(tmp_path):
    history = [message for number in range(40) for message in exchange(number, f"{number} {TOKEN}")]
    script = """
    let sent;
    const counting = { ...io, send: (child, line) => ((sent += line.length), io.send(child, line)) };
    const messages = given.history.slice(0, 114);
    async function compare(change) {
      await change();
      const request = { method: "assemble", event: { messages }, context: { sessionId: "s" } };
      sent = 0;
      const brief = await link.ask(counting, request, "c");
      const [size, whole] = [sent, await link.ask(io, request)];
      say([size, brief.result.messages, whole.result.messages]);
      brief.result.messages[0].content = "changed by the host";
    }
    await compare(() => {});
    await compare(() => messages.push(...given.history.slice(114)));
    await compare(() => messages.splice(-3));
    await compare(() => (messages[111].content = "edited in place"));
    const evicting = { method: "assemble", event: { messages: [] }, since: { conversation: "c", kept: 0 } };
    await compare(() => link.ask(io, evicting));
    await compare(async () => process.kill((await link.ask(io, { method: "status" })).result.pid, "SIGKILL"));
    """
    answers = under_node(tmp_path, script, history=history)
    assert [size > answers[0][0] / 5 for size, *_ in answers] == [True, False, False, False, True, True]
    assert all(brief == whole and TOKEN not in json.dumps(brief) for _, brief, whole in answers)
    assert "edited in place" in json.dumps(answers[3][1])


@needs_node
@pytest.mark.parametrize(("fault", "reason"), [("exit 3", "it "), ("exec sleep 60", "no answer within 300 ms")])
def test_a_worker_that_fails_is_started_once_more(tmp_path, fault, reason):
    python = tmp_path / "python"
    python.write_text(f"#!/bin/sh\n{fault}\n")
    python.chmod(0o755)
    script = """
    let starts = 0;
    say(await link.ask({ ...io, open: (child) => (starts++, io.open(child)) }, { method: "status" }));
    say(starts);
    """
    reply, starts = under_node(tmp_path, script, python=str(python), timeoutMs=300 if "sleep" in fault else 60_000)
    assert reply["error"].startswith(reason)
    assert starts == 2


@needs_node
def test_the_rules_while_the_worker_is_down(tmp_path):
    refused = [
        ["Write", {"content": "plain"}, True],
        ["mcp__fs__edit_file", {}, True],
        ["write", {"content": "[lines 2-9 omitted]"}, False],
        ["Bash", {"command": "cat > a <<EOF\nx\nEOF"}, True],
        ["exec", {"command": "sed -Ei s/a/b/ f"}, True],
    ]
    allowed = [
        ["Write", {"content": "plain"}, False],
        ["Read", {"file_path": "a"}, True],
        ["Bash", {"command": "make 2>&1 >/dev/null | tail"}, True],
    ]
    script = """
    say(given.calls.map(([tool, args, marked]) => Boolean(link.refusal({ tool, args, marked, reason: "why" }))));
    for (const config of [{}, { redact: false }]) say(link.withheld({ reason: "it $& ended", config, exitCode: 3 }));
    say([link.isMarked(link.withheld({ config: {} })), link.isMarked("plain")]);
    """
    refusals, withheld, passed, marks = under_node(tmp_path, script, calls=refused + allowed)
    assert refusals == [True] * len(refused) + [False] * len(allowed)
    assert all(words in withheld for words in ("exit code was 3", "it $& ended", "doctor", "redact to false"))
    assert passed is None
    assert marks == [True, False]


def test_a_worker_that_lacks_the_earlier_request_says_so():
    request = {"id": 2, "method": "assemble", "event": {"messages": []}}
    reply = worker().answer(json.dumps(request | {"since": {"conversation": "c", "id": 1, "kept": 3}}))
    assert reply["forgotten"]
    assert "result" not in reply


@needs_node
def test_messages_are_alike_only_with_the_same_keys_and_items(tmp_path):
    script = """
    const { alike } = await import("./link.js");
    const pairs = [[{ a: [1], b: 2 }, { b: 2, a: [1] }], [{ a: undefined }, { b: 1 }]];
    pairs.push([{}, { a: 1 }], [[], {}], [[1], [1, 2]]);
    say(pairs.map(([one, other]) => alike([one], [other])));
    """
    assert under_node(tmp_path, script) == [[1, 0, 0, 0, 0]]
