"""The proxy between a plain HTTP client and a scripted provider."""

import asyncio
import gzip
import json
import re
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection, IncompleteRead
from importlib import import_module

import pytest

import upstream
from samples import ERROR, TOKEN, build_log
from stillroom import dialects
from stillroom.hosts.gateway import Gateway
from stillroom.hosts.proxy import Proxy, Upstream
from stillroom.systems.ledger import Usage
from upstream import PATHS, Raw, event, stream

KEY = "sk-made-up-0123456789"
LOG = f"token {TOKEN}\n{build_log()}"
PATIENCE = 30
every_dialect = pytest.mark.parametrize("dialect", PATHS)


def exchange(dialect, id, output):
    arguments = {"command": f"./step {id}"}
    if dialect == "anthropic":
        return [
            {"role": "assistant", "content": [{"type": "tool_use", "id": id, "name": "bash", "input": arguments}]},
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": id, "content": output}]},
        ]
    function = {"name": "bash", "arguments": json.dumps(arguments)}
    if dialect == "openai":
        return [
            {"role": "assistant", "tool_calls": [{"id": id, "type": "function", "function": function}]},
            {"role": "tool", "tool_call_id": id, "content": output},
        ]
    return [
        {"type": "function_call", "call_id": id, **function},
        {"type": "function_call_output", "call_id": id, "output": output},
    ]


def body(dialect, outputs=(LOG,), tools=("bash", "stillroom_recall"), opening="Fix the build.", **more):
    def tool(name):
        if dialect == "anthropic":
            return {"name": name, "input_schema": {"type": "object"}}
        function = {"name": name, "parameters": {"type": "object"}}
        return {"type": "function", **({"function": function} if dialect == "openai" else function)}

    messages = [{"role": "user", "content": opening}]
    messages += [message for n, output in enumerate(outputs) for message in exchange(dialect, f"call_{n}", output)]
    field = "input" if dialect == "responses" else "messages"
    return {"model": "m", field: messages, "tools": list(map(tool, tools)), **more}


def long_body(dialect, **more):
    return body(dialect, [build_log(60, f"part{n}") for n in range(12)], **more)


class Client:
    def __init__(self, proxy, address):
        self.proxy, self.address, self.ledger = proxy, address, proxy.gateway.ledger

    def send(self, path, content=None, method="POST", **headers):
        """Gives the reply once its headers are in."""
        connection = HTTPConnection(self.address.removeprefix("http://"), timeout=PATIENCE)
        named = {name.replace("_", "-"): value for name, value in {"authorization": f"Bearer {KEY}", **headers}.items()}
        connection.request(
            method, PATHS.get(path, path), json.dumps(content) if type(content) is dict else content, named
        )
        reply = connection.getresponse()
        connection.sock and connection.sock.close()  # the reply keeps it open for as long as it needs
        return reply

    def post(self, *what, **headers):
        reply = self.send(*what, **headers)
        return reply.status, reply.read()


@pytest.fixture
def provider():
    with upstream.serving() as server:
        yield server


@pytest.fixture
def proxied(engine, provider):
    """Once a `with` block has ended, the ledger is complete."""

    @contextmanager
    def start(address=provider.url, timeout=PATIENCE, max_body_mb=64):
        proxy, loop = Proxy(Gateway(engine), Upstream(address, timeout), max_body_mb), asyncio.new_event_loop()
        listening, thread = proxy.listening(0), threading.Thread(target=loop.run_forever)
        client = Client(proxy, loop.run_until_complete(listening.__aenter__()))
        thread.start()
        try:
            yield client
        finally:
            asyncio.run_coroutine_threadsafe(listening.__aexit__(None, None, None), loop).result()
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            loop.close()

    return start


@pytest.fixture
def client(proxied):
    with ExitStack() as stack:
        yield stack.enter_context(proxied())


@every_dialect
@pytest.mark.parametrize("streamed", [False, True])
def test_a_request_is_shortened_and_all_else_goes_through(proxied, provider, dialect, streamed, tmp_path):
    answer = upstream.reply(dialect, streamed=streamed)
    provider.script = lambda _: answer._replace(headers=(*answer.headers, ("x-ratelimit-left", "7")))
    given = body(dialect, stream=streamed, unheard_of={"big": 2**70, "odd": "\ud83d é"})
    with proxied(provider.url + "/base/") as client:
        reply = client.send(PATHS[dialect] + "?beta=a%2Fb", given, x_unheard_of="yes", x_stillroom_session="s")
        assert reply.read() == (b"".join(answer.chunks) if streamed else answer.chunks)
    assert reply.headers["x-ratelimit-left"] == "7"
    [sent] = provider.requests
    assert sent.path == f"/base{PATHS[dialect]}?beta=a%2Fb"
    assert (sent.headers["authorization"], sent.headers["x-unheard-of"]) == (f"Bearer {KEY}", "yes")
    assert [sent.body[key] for key in ("unheard_of", "tools")] == [given["unheard_of"], given["tools"]]
    assert ERROR.encode() in sent.content
    assert TOKEN.encode() not in sent.content
    assert len(sent.content) < len(LOG) / 5
    [session] = client.ledger.sessions()
    assert (session.name[-2:], session.usage) == ("/s", Usage(1000, 800, 20))
    assert [(change.position, ERROR in change.text) for change in client.ledger.changes(session.name, 1)] == [(2, True)]
    stored = b"".join(file.read_bytes() for file in (tmp_path / "state").glob("store*"))
    assert KEY.encode() not in stored
    assert TOKEN.encode() not in stored


@every_dialect
def test_what_was_sent_is_sent_again(client, provider, dialect):
    for length in (1, 2):
        client.post(dialect, body(dialect, [LOG, "ok"][:length]))
    first, second = (request.messages for request in provider.requests)
    assert second[: len(first)] == first


@every_dialect
def test_a_write_that_saved_a_marker_is_told_to_the_model_for_good(client, provider, engine, dialect):
    saving = f"echo 'KEY={engine.redact(TOKEN)}' > .env"
    for length in (1, 2, 3):
        content = json.dumps(body(dialect, ["read", "written", "ok"][:length])).replace("./step call_1", saving)
        client.post(dialect, content.encode())
    assert [request.content.count(b"tell the user") for request in provider.requests] == [0, 1, 1]
    assert provider.requests[2].messages[:5] == provider.requests[1].messages


def test_an_unchanged_request_keeps_its_bytes(client, provider):
    content = json.dumps(body("openai", ["é"]), indent=3, ensure_ascii=False).encode()
    client.post("openai", content)
    client.post("openai", gzip.compress(content), content_encoding="gzip")
    assert [request.content for request in provider.requests] == [content, content]
    assert "content-encoding" not in provider.requests[1].headers


def compressed(content, encoding):
    zstd = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
    return import_module({"br": "brotli", "zstd": zstd}.get(encoding, encoding)).compress(content)


@pytest.mark.parametrize("encoding", ["gzip", "zstd", "br"])
def test_a_compressed_request_is_redacted_and_bounded(proxied, provider, encoding):
    with proxied(max_body_mb=1) as client:
        for content, status in [(json.dumps(body("responses")).encode(), 200), (b" " * 2**21, 413)]:
            assert client.post("responses", compressed(content, encoding), content_encoding=encoding)[0] == status
    (request,) = provider.requests
    assert (TOKEN.encode() in request.content, b"Fix the build." in request.content) == (False, True)


@pytest.mark.parametrize("path", ["openai", "/v1/batches"])
@pytest.mark.parametrize("encoding", ["x-gzip", "gzip, br"])
def test_an_encoding_that_is_not_taken_off_is_refused_by_name(client, provider, path, encoding):
    status, said = client.post(path, gzip.compress(json.dumps(body("openai")).encode()), content_encoding=encoding)
    assert (status, provider.requests) == (415, [])
    assert f"'{encoding}'; send it uncompressed" in json.loads(said)["error"]["message"]


@pytest.mark.parametrize(
    ("path", "given"),
    [
        *((dialect, body(dialect, tools=["bash"])) for dialect in PATHS),
        ("openai", body("openai", tools=[])),
        ("/v1/messages/count_tokens", body("anthropic")),
        ("/v1/messages/batches", {"requests": [{"custom_id": "a", "params": body("anthropic")}]}),
        ("/model/m/invoke", body("anthropic")),
        ("/v1/responses/compact", body("responses")),
        ("responses", body("responses", previous_response_id="resp_1")),
    ],
)
def test_what_cannot_be_shortened_is_still_redacted(client, provider, engine, path, given):
    client.post(path, given)
    assert provider.requests[0].body == json.loads(json.dumps(given).replace(TOKEN, engine.redact(TOKEN)))


@every_dialect
@pytest.mark.parametrize(("takes", "is_whole"), [(["query"], True), (["query", "ref"], False), ([], False)])
def test_a_memory_servers_recall_is_not_taken_for_ours(client, provider, engine, dialect, takes, is_whole):
    schema = {"type": "object", "properties": {name: {"type": "string"} for name in takes}}
    tool = dialects.named(dialect).tool("mcp__memory__recall", "Looks something up.", schema)
    client.post(dialect, body(dialect) | {"tools": [tool]})
    assert (json.dumps(engine.redact(LOG)).encode() in provider.requests[0].content) == is_whole


@every_dialect
@pytest.mark.parametrize("headers", [{}, {"x_openai_subagent": "guardian"}])
def test_results_pasted_into_a_side_request_are_redacted(client, provider, engine, dialect, headers):
    client.post(dialect, body(dialect, [], ["recall"] * len(headers), f"Sum this up:\n{LOG}"), **headers)
    assert provider.requests[0].messages == [{"role": "user", "content": f"Sum this up:\n{engine.redact(LOG)}"}]


def test_if_shortening_fails_the_redacted_original_goes(client, provider, engine, monkeypatch):
    monkeypatch.setattr(engine, "assemble", lambda *_, **__: 1 / 0)
    assert client.post("openai", body("openai"))[0] == 200
    assert provider.requests[0].messages[2]["content"] == engine.redact(LOG)


def test_if_redaction_fails_too_nothing_goes(client, provider, engine, monkeypatch):
    for name in ("assemble", "redact_messages"):
        monkeypatch.setattr(engine, name, lambda *_, **__: 1 / 0)
    status, said = client.post("openai", body("openai"))
    assert (status, provider.requests) == (500, [])
    assert b"could not be checked for secrets" in said


def test_a_store_that_cannot_be_used_costs_no_request(client, provider, engine, tmp_path):
    (tmp_path / "state").mkdir(exist_ok=True)
    (tmp_path / "state/store.sqlite").write_text("not a database" * 100)
    assert client.post("openai", body("openai"))[0] == 200
    assert provider.requests[0].messages[2]["content"] == engine.redact(LOG)


@pytest.mark.parametrize("content", [b"{", b"[]", b"[" * 10**5, b'{"messages": 3}', b'{"messages": [3]}'], ids=len)
def test_a_malformed_request_is_refused(client, provider, content):
    status, said = client.post("anthropic", content)
    assert (status, json.loads(said)["error"]["type"], provider.requests) == (400, "invalid_request_error", [])


def test_sessions_belong_to_their_credential(proxied):
    with proxied() as client:
        for key in ("Bearer one", "Bearer two", "Bearer one"):
            client.post("openai", body("openai", ["ok"]), authorization=key, x_stillroom_session="same")
    assert sorted(session.requests for session in client.ledger.sessions()) == [1, 2]


def test_a_session_comes_from_the_headers_or_else_the_conversation(proxied):
    with proxied() as client:
        client.post("openai", body("openai", []), x_stillroom_session="ours", thread_id="theirs")
        client.post("openai", body("openai", []), session_id="parent", thread_id="child")
        client.post("openai", body("openai", []), x_claude_code_session_id="main", x_claude_code_agent_id="helper")
        for opening, outputs in [("one", []), ("two", []), ("one", ["ok"])]:
            client.post("openai", body("openai", outputs, opening=opening))
    found = [(re.sub(r".*?/|\d", "", each.name, count=1), each.requests) for each in client.ledger.sessions()]
    assert {("ours", 1), ("child", 1), ("main/helper", 1)} < set(found)
    assert sorted(requests for name, requests in found if name.startswith("talk")) == [1, 2]


def test_reported_usage_calibrates_the_next_request(client, engine, monkeypatch):
    seen, assemble, reported, report = [], engine.assemble, threading.Event(), client.ledger.report
    monkeypatch.setattr(engine, "assemble", lambda *a, **k: seen.append(k["prompt_tokens"]) or assemble(*a, **k))
    monkeypatch.setattr(client.ledger, "report", lambda *what: (report(*what), reported.set()))
    client.post("anthropic", body("anthropic", ["a"]))
    assert reported.wait(PATIENCE)
    client.post("anthropic", body("anthropic", ["a", "b"]))
    assert seen == [None, 1000]


TOO_LONG = {
    "anthropic": {"type": "error", "error": {"message": "prompt is too long: 9 tokens > 8 maximum"}},
    "openai": {"error": {"message": "No.", "code": "context_length_exceeded"}},
    "responses": {"error": {"message": "Your input exceeds the context window of this model."}},
}


@every_dialect
@pytest.mark.parametrize("refusals", [1, 9])
def test_too_long_is_tried_once_more_compacted(client, provider, dialect, refusals):
    refusal = Raw(json.dumps(TOO_LONG[dialect]).encode(), 400)
    provider.script = lambda _: refusal if len(provider.requests) <= refusals else "done"
    status, said = client.post(dialect, long_body(dialect))
    first, second = provider.requests
    assert len(second.content) < 0.8 * len(first.content)
    assert b"Fix the build." in second.content
    assert (status, said == refusal.chunks) == ((200, False) if refusals == 1 else (400, True))


def test_too_long_inside_a_stream_is_tried_once_more(client, provider):
    opened, answer = threading.Event(), upstream.reply("responses", streamed=True)
    created = event({"type": "response.created", "response": {"error": None}})

    def refusal():
        yield created
        opened.wait(PATIENCE)
        yield event({"type": "response.failed", "response": {"error": {"code": "context_length_exceeded"}}})

    provider.script = lambda _: stream(refusal()) if len(provider.requests) == 1 else answer
    reply = client.send("responses", long_body("responses", stream=True))
    opened.set()
    assert reply.read() == created + b"".join(answer.chunks)


def test_any_other_error_comes_back_as_it_is(client, provider):
    provider.script = lambda _: Raw(b"slow down", 429, (("Retry-After", "3"),))
    reply = client.send("openai", long_body("openai", stream=True))
    assert (reply.status, reply.headers["Retry-After"], reply.read()) == (429, "3", b"slow down")
    assert len(provider.requests) == 1


def test_other_paths_pass_through_and_no_cookie_is_kept(proxied, provider):
    provider.other = lambda _: Raw(b"moved", 307, (("Location", "/elsewhere"), ("Set-Cookie", "a=1")))
    with proxied(provider.url.replace("127.0.0.1", "localhost")) as client:
        assert client.post("/v1/models?x=1", None, "GET") == (307, b"moved")
        assert client.post("/v1/files", b"\xff\x00", "PUT") == (307, b"moved")
    seen = [(each.method, each.path, each.content, each.headers.get("cookie")) for each in provider.requests]
    assert seen == [("GET", "/v1/models?x=1", b"", None), ("PUT", "/v1/files", b"\xff\x00", None)]


def test_websockets_and_foreign_names_are_turned_away(client, provider):
    assert client.post("responses", None, "GET", upgrade="websocket", connection="Upgrade")[0] == 426
    assert client.post("openai", body("openai", []), host="pages.example")[0] == 403
    assert not provider.requests


def error_in(dialect, content):
    error = json.loads(content)
    assert error.get("type") == {"anthropic": "error"}.get(dialect, error.get("type"))
    return error["error"]["message"]


@every_dialect
def test_an_oversized_body_is_refused(proxied, provider, dialect):
    with proxied(max_body_mb=0.01) as client:
        status, said = client.post(dialect, body(dialect))
    assert (status, provider.requests) == (413, [])
    assert "larger than 0.01 MB" in error_in(dialect, said)


@every_dialect
def test_an_upstream_that_is_down(proxied, dialect):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        with proxied(f"http://127.0.0.1:{unanswered.getsockname()[1]}") as client:
            status, said = client.post(dialect, body(dialect, []))
    assert status == 502
    assert "cannot reach the upstream" in error_in(dialect, said)


def test_an_upstream_that_is_silent(proxied, provider):
    released = threading.Event()
    provider.script = lambda _: released.wait(PATIENCE) and "late"
    with proxied(timeout=0.05) as client:
        status, said = client.post("anthropic", body("anthropic", []))
    released.set()
    assert status == 504
    assert "was silent" in error_in("anthropic", said)


def broken_off(*chunks):
    yield from chunks
    raise ConnectionError


@every_dialect
@pytest.mark.parametrize("chunked", [True, False])
def test_a_stream_that_is_cut_off_ends_in_an_error_event(client, provider, dialect, chunked):
    first, second, *_ = upstream.reply(dialect, streamed=True).chunks
    seen = threading.Event()

    def chunks():
        yield first + second[:20]
        seen.wait(PATIENCE)
        raise ConnectionError

    provider.script = lambda _: stream(chunks(), chunked)
    reply = client.send(dialect, body(dialect, [], stream=True))
    assert reply.read(len(first)) == first
    seen.set()
    assert "broke off" in error_in(dialect, re.fullmatch(rb"(?:event: \S+\n)?data: (.*)\n\n", reply.read())[1])


@every_dialect
def test_a_stream_may_end_by_closing_and_come_in_any_pieces(proxied, provider, dialect):
    whole = b"".join(upstream.reply(dialect, streamed=True).chunks).replace(b"\n", b"\r\n")
    provider.script = lambda _: stream((whole[at : at + 7] for at in range(0, len(whole), 7)), chunked=False)
    with proxied() as client:
        assert client.post(dialect, body(dialect, [], stream=True)) == (200, whole)
    assert client.ledger.sessions()[0].usage == Usage(1000, 800, 20)


def test_a_plain_reply_that_is_cut_off_never_looks_whole(client, provider):
    provider.script = provider.other = lambda _: Raw(broken_off(b'{"id":'))
    assert client.post("openai", body("openai", []))[0] == 502
    try:
        status = client.post("/v1/files/1", None, "GET")[0]
    except IncompleteRead:
        status = 502
    assert status == 502


def test_a_slow_request_stalls_no_other(client, engine, monkeypatch):
    begun, released, assemble = threading.Event(), threading.Event(), engine.assemble

    def slow(messages, *rest, **options):
        if messages[0]["content"] == "slow":
            begun.set()
            released.wait(PATIENCE)
        return assemble(messages, *rest, **options)

    monkeypatch.setattr(engine, "assemble", slow)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(client.post, "openai", body("openai", [], opening="slow"))
        begun.wait(PATIENCE)
        assert client.post("openai", body("openai", []))[0] == 200
        assert not waiting.done()
        released.set()


def test_a_client_that_leaves_ends_its_upstream_request(client, provider):
    closed = threading.Event()

    def endless():
        try:
            while True:
                yield event({"type": "ping"})
        finally:
            closed.set()

    provider.script = lambda _: stream(endless())
    client.send("anthropic", body("anthropic", [], stream=True)).close()
    assert closed.wait(PATIENCE)


@pytest.mark.parametrize("address", ["api.example", "ftp://127.0.0.1", "http://me:secret@127.0.0.1", "http://[bad"])
def test_a_bad_upstream_is_named_at_the_start(cli, address):
    done = cli("proxy", "--upstream", address)
    assert (done.returncode, "http or https address" in done.stderr, "secret" in done.stderr) == (2, True, False)
