"""The worker behind a JavaScript shim: one JSON object a line, in both directions.

    {"id": 1, "method": "tool_result", "config": {...}, "event": {...}, "context": {...}}
    {"id": 1, "result": ...}             what the hook is to return; null leaves its input unchanged
    {"id": 1, "error": "..."}
    {"tools": [...], "fallback": {...}}  whenever a policy comes into force

A request may add `"since": {"conversation": "c", "id": 1, "kept": 40}`. Its `event.messages` then follow the first 40
of that earlier request, and the answer's `result.messages` follow the first `kept` of those last returned. If this
process does not have that request, the answer has `"forgotten": true`.

Requests are served side by side, so answers may come out of order. Log lines go to standard error.
"""

import json
import logging
import os
import sys
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Lock, Timer
from typing import Any, ClassVar, NamedTuple, Protocol

from stillroom.dialects.parsed import as_parsed
from stillroom.engine import Engine
from stillroom.errors import InputError, reason_of
from stillroom.policy.live import LivePolicy
from stillroom.text.values import Json
from stillroom.version import __version__

_THREADS, _LAST_ANSWER_SECONDS, _CONVERSATIONS_KEPT = 64, 30, 32


class Host(Protocol):
    """Translates one host's events. Each of `methods` takes an event and a context, as the shim sends them."""

    methods: ClassVar[Collection[str]]
    engine: Engine

    def __init__(self, engine: Engine) -> None: ...

    def status(self) -> Json: ...

    def notice(self) -> Json:
        """What the shim needs of the policy."""


class _Answered(NamedTuple):
    id: object = None
    given: Sequence[Json] = ()
    returned: Sequence[Json] = ()


class Worker:
    def __init__(self, kind: type[Host], settings_of: Callable[[Json], Json]) -> None:
        """`settings_of` reads the host's own configuration as settings."""
        self._kind, self._settings_of, self._lock = kind, settings_of, Lock()
        self._config: Json | None = None
        self._host: Host | None = None
        self._answered: dict[str, _Answered] = {}
        self.notify: Callable[[Json], None] = lambda _: None

    def answer(self, line: bytes | str) -> Json:
        request: Any = {}
        try:
            request = dict(json.loads(line))
            reply = self._continued(request) if "since" in request else {"result": self._result(request)}
        except Exception as error:
            reply = {"error": reason_of(error)}
        return {"id": request.get("id"), **reply}

    def _continued(self, request: Json) -> Json:
        since, event = request["since"], request["event"]
        with self._lock:
            last = self._answered.pop(since["conversation"], _Answered())
        if since.get("id") is None:
            last = _Answered()
        elif since["id"] != last.id:
            return {"error": "send the whole conversation", "forgotten": True}
        given = [*last.given[: since["kept"]], *map(as_parsed, event["messages"])]
        result = self._result({**request, "event": {**event, "messages": given}})
        returned = (result or {}).get("messages")
        with self._lock:
            self._answered[since["conversation"]] = _Answered(request["id"], given, returned or last.returned)
            if len(self._answered) > _CONVERSATIONS_KEPT:
                del self._answered[next(iter(self._answered))]
        kept = _alike(last.returned, returned or ())
        return {"result": result | {"messages": returned[kept:]} if returned else result, "kept": kept}

    def _result(self, request: Json) -> Any:
        method = request.get("method")
        live, host = self._current(request.get("config") or {})
        if method == "status":
            return {"problem": live.problem, **_status(host.engine), **host.status()}
        if method not in host.methods:
            raise InputError(f"the method must be one of: status, {', '.join(host.methods)}")
        return getattr(host, str(method))(request["event"], request.get("context") or {})

    def _current(self, config: Json) -> tuple[LivePolicy, Host]:
        with self._lock:
            if self._config != config:
                settings = self._settings_of(config)
                self._live, self._config = LivePolicy(config.get("policy"), config.get("stateDir"), settings), config
            policy = self._live.current()
            if not self._host or policy is not self._host.engine.policy:
                self._host = self._kind(Engine(policy, self._live.state_dir))
                self.notify(self._host.notice())
            return self._live, self._host


def _status(engine: Engine) -> Json:
    """Tries the store, the redactor and the tokenizer, so the first result does not have to wait for them."""
    engine.store.sessions.touch("")
    engine.policy.tokenizer.count(engine.redact("status"))
    off = [name for name, section in engine.policy.settings.items() if section.get("enabled") is False]
    return {"version": __version__, "pid": os.getpid(), "off": off}


def _alike(one: Sequence[Json], other: Sequence[Json]) -> int:
    """How many messages both start with."""
    differing = (place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a is not b and a != b)
    return next(differing, min(len(one), len(other)))


def serve(worker: Worker) -> None:
    """Answers standard input until it ends."""
    logging.basicConfig(format="%(message)s")
    lock = Lock()

    def send(reply: Json) -> None:
        line = json.dumps(reply)
        with lock:
            print(line, flush=True)

    def answer(line: bytes) -> None:
        send(worker.answer(line))

    worker.notify = send
    with ThreadPoolExecutor(_THREADS) as pool:
        for line in sys.stdin.buffer:
            pool.submit(answer, line)
        # The host has gone, and a stuck call must not keep this process alive.
        watchdog = Timer(_LAST_ANSWER_SECONDS, os._exit, [1])
        watchdog.daemon = True
        watchdog.start()
