"""The HTTP side of `stillroom proxy`. It needs the extra `proxy`."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from functools import partial
from urllib.request import getproxies, proxy_bypass

import aiohttp
from aiohttp import web
from yarl import URL

from stillroom.errors import InputError, StillroomError, reason_of
from stillroom.hosts.gateway import SESSION_HEADER, Endpoint, Gateway, Outgoing, endpoint_of
from stillroom.hosts.gateway.bodies import Bodies
from stillroom.hosts.gateway.passing import Passing
from stillroom.hosts.gateway.replies import Events, error_body, error_event, parsed, usage_in
from stillroom.hosts.gateway.scopes import scope_of_client
from stillroom.hosts.gateway.turns import Turns
from stillroom.systems.ledger import Usage

log = logging.getLogger("stillroom")
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_THREADS, _CONNECT_SECONDS, _HEADER_BYTES = 32, 30, 2**16
# These describe one connection, or an encoding that aiohttp takes off.
_NOT_FORWARDED = {
    *("connection", "keep-alive", "te", "trailer", "upgrade", "proxy-authorization", "proxy-connection", "expect"),
    *("host", "content-length", "transfer-encoding", "content-encoding", "accept-encoding", SESSION_HEADER),
}
_ENCODINGS = ("gzip", "deflate", "br", "zstd")  # aiohttp takes these off, and leaves any other on without a word
_Rewritten = tuple[Outgoing, bytes]
_Shorter = Callable[[str], Awaitable[_Rewritten | None]]


class Upstream:
    def __init__(self, address: str, timeout: float) -> None:
        """`timeout` is the longest silence, in seconds."""
        try:
            url = URL(address)
        except ValueError:
            url = URL()
        if url.scheme not in ("http", "https") or not url.host or url.user or url.query_string or url.fragment:
            raise InputError("the upstream must be an http or https address with no login or query in it")
        self._base, self._origin, self._timeout = str(url).rstrip("/"), url.origin(), timeout
        # aiohttp's own use of the environment would also add logins from .netrc.
        self._via = None if url.host in _LOOPBACK or proxy_bypass(url.host) else getproxies().get(url.scheme)

    def client(self) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(sock_connect=min(self._timeout, _CONNECT_SECONDS), sock_read=self._timeout),
            skip_auto_headers=("Accept", "Content-Type", "User-Agent"),
            proxy=self._via,
            max_field_size=_HEADER_BYTES,
        )

    def url(self, request: web.BaseRequest) -> URL:
        return URL(f"{self._base}/{request.rel_url.raw_path_qs.removeprefix('/')}", encoded=True)

    def failure(self, error: Exception) -> tuple[int, str]:
        if isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError):
            return 502, f"cannot reach the upstream {self._origin} ({type(error).__name__})"
        if isinstance(error, TimeoutError):
            return 504, f"the upstream {self._origin} was silent for {self._timeout:g} seconds"
        return 502, f"the upstream {self._origin} broke off its reply"


class Proxy:
    def __init__(self, gateway: Gateway, upstream: Upstream, max_body_mb: float, scope: str | None = None) -> None:
        """With a `scope`, all requests belong to it, whatever their credential."""
        self.gateway, self.upstream, self.max_body_mb, self.scope = gateway, upstream, max_body_mb, scope
        self.turns, self.bodies, self.passing = Turns(_THREADS), Bodies(), Passing(gateway.engine)

    @asynccontextmanager
    async def listening(self, port: int) -> AsyncIterator[str]:
        """Gives its address. Port 0 is any free one."""
        app = web.Application(client_max_size=int(self.max_body_mb * 2**20))
        app.router.add_route("*", "/{path:.*}", self._handle)
        # A client that leaves takes its upstream request with it, which stops the bill.
        runner = web.AppRunner(
            app, access_log=None, handler_cancellation=True, shutdown_timeout=1, max_field_size=_HEADER_BYTES
        )
        async with self.upstream.client() as self.client:
            await runner.setup()
            try:
                await web.TCPSite(runner, _LOOPBACK[0], port, backlog=1024).start()
                yield f"http://{_LOOPBACK[0]}:{runner.addresses[0][1]}"
            finally:
                await runner.cleanup()
                await self.turns.finish()

    async def _handle(self, request: web.Request) -> web.StreamResponse:
        return await _Relay(self, request).answered()


class _Relay:
    """One request of a client, and its reply."""

    def __init__(self, proxy: Proxy, request: web.Request) -> None:
        self._proxy, self._gateway, self._request = proxy, proxy.gateway, request
        self._endpoint = endpoint_of(request.path) if request.method == "POST" else None
        anthropic = "anthropic-version" in request.headers
        self._dialect = self._endpoint.dialect if self._endpoint else "anthropic" if anthropic else "openai"
        self._reply: web.StreamResponse | None = None
        self._usage: Usage | None = None

    async def answered(self) -> web.StreamResponse:
        request = self._request
        if request.url.host not in _LOOPBACK:  # a web page can point a name of its own at this machine
            return await self._failed(403, "address the proxy as 127.0.0.1 or localhost")
        if request.headers.get("upgrade", "").lower() == "websocket":  # 426 makes Codex turn to HTTP at once
            return await self._failed(426, "the proxy takes no WebSockets; use HTTP")
        encoding = ", ".join(request.headers.getall("content-encoding", ()))
        if encoding.lower() not in ("", "identity", *_ENCODINGS):  # such a body could not be checked for secrets
            remedy = f"send it uncompressed, or in one of {', '.join(_ENCODINGS)}"
            return await self._failed(415, f"the request's body has the Content-Encoding {encoding!r}; {remedy}")
        try:
            content = await request.read()
            if self._endpoint:
                await self._model_request(content, self._endpoint)
            else:
                await self._pass_through(content)
        except web.HTTPRequestEntityTooLarge:
            return await self._failed(413, f"the request is larger than {self._proxy.max_body_mb:g} MB (--max-body-mb)")
        except web.RequestPayloadError:
            return await self._failed(400, "the request's body cannot be decoded")
        except StillroomError as error:
            return await self._failed(400 if isinstance(error, InputError) else 500, str(error))
        except (aiohttp.ClientError, TimeoutError) as error:
            return await self._failed(*self._proxy.upstream.failure(error))
        except Exception as error:
            return await self._failed(500, f"the proxy failed: {reason_of(error)}")
        assert self._reply is not None
        return self._reply

    async def _pass_through(self, content: bytes) -> None:
        content = await self._proxy.turns.run(partial(self._proxy.passing.redacted, content))
        async with await self._send(content) as answer:
            async for chunk in answer.content.iter_any():
                await self._write(answer, chunk)
            await self._write(answer, b"")

    async def _model_request(self, content: bytes, endpoint: Endpoint) -> None:
        outgoing, sent = await self._proxy.turns.run(partial(self._rewritten, content, endpoint))

        async def shorter(error: str) -> _Rewritten | None:
            if outgoing.mode != "shortened" or not self._gateway.is_too_long(error):
                return None
            again = await self._proxy.turns.run(partial(self._rewritten, content, endpoint, force=True))
            return again if len(again[1]) < len(sent) else None

        if again := await self._attempt(outgoing, sent, shorter):
            await self._attempt(*again, None)

    def _rewritten(self, content: bytes, endpoint: Endpoint, force: bool = False) -> _Rewritten:
        if not (body := self._proxy.bodies.parsed(content)) and content.strip() != b"{}":
            raise InputError("the request's body must be a JSON object")
        headers = self._request.headers
        outgoing = self._gateway.rewrite(body, endpoint, headers, self._proxy.scope or scope_of_client(headers), force)
        return outgoing, content if outgoing.body is body else json.dumps(outgoing.body, separators=(",", ":")).encode()

    async def _attempt(self, outgoing: Outgoing, content: bytes, shorter: _Shorter | None) -> _Rewritten | None:
        """Hands the reply to the client, unless `shorter` gives something to send instead."""
        try:
            async with await self._send(content) as answer:
                unlabelled = outgoing.body.get("stream") and "content-type" not in answer.headers
                if answer.ok and (answer.content_type == "text/event-stream" or unlabelled):
                    return await self._stream(answer, shorter)
                whole = await answer.read()
            if shorter and not answer.ok and (again := await shorter(whole.decode(errors="replace"))):
                return again
            if self._reply is not None:
                await self._failed(answer.status, f"the request was too long, and a shorter one got {answer.status}")
                return None
            self._reply = web.Response(body=whole, status=answer.status, headers=_forwarded(answer.headers))
            await self._reply.prepare(self._request)
            await self._reply.write_eof()
            self._usage = usage_in(parsed(whole))
            return None
        finally:  # only now, so that the client does not wait for it
            self._proxy.turns.later(partial(self._gateway.record, outgoing, self._usage))

    async def _stream(self, answer: aiohttp.ClientResponse, shorter: _Shorter | None) -> _Rewritten | None:
        """Events go on whole, so that an error of ours can follow any of them."""
        events = Events()
        async for chunk in answer.content.iter_any():
            whole, self._usage = events.feed(chunk), events.usage
            # OpenAI's Responses says "too long" inside a stream that it has opened.
            if shorter and events.refusal and not events.begun and (again := await shorter(events.refusal)):
                return again
            if whole:
                await self._write(answer, whole)
        unframed = not {"content-length", "transfer-encoding"} & set(map(str.lower, answer.headers))
        rest = bytes(events.partial)
        if unframed and not events.ended and not (events.feed(b"\n\n") and events.ended):
            raise aiohttp.ClientPayloadError
        await self._write(answer, rest)
        return None

    async def _send(self, content: bytes) -> aiohttp.ClientResponse:
        request = self._request
        url, headers = self._proxy.upstream.url(request), _forwarded(request.headers)
        return await self._proxy.client.request(
            request.method, url, headers=headers, data=content or None, allow_redirects=False
        )

    async def _write(self, answer: aiohttp.ClientResponse, chunk: bytes) -> None:
        if self._reply is None:
            self._reply = web.StreamResponse(status=answer.status, headers=_forwarded(answer.headers))
            await self._reply.prepare(self._request)
        await self._reply.write(chunk)

    async def _failed(self, status: int, message: str) -> web.StreamResponse:
        transport = self._request.transport
        if not transport or transport.is_closing():
            raise asyncio.CancelledError  # it is the client that has gone
        if status != 426:
            log.warning(message)
        if self._reply is None:
            return web.json_response(error_body(self._dialect, status, message), status=status)
        if self._endpoint:
            await self._reply.write(error_event(self._dialect, message))
        else:
            transport.close()
        return self._reply


def _forwarded(headers: Mapping[str, str]) -> list[tuple[str, str]]:
    return [(name, value) for name, value in headers.items() if name.lower() not in _NOT_FORWARDED]
