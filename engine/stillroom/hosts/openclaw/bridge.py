"""Serves the shim: one JSON object a line, in both directions.

    {"id": 1, "method": "tool_result", "config": {...}, "event": {...}, "context": {...}}
    {"id": 1, "result": ...}    what the hook is to return; null leaves its input unchanged
    {"id": 1, "error": "..."}
    {"tools": [...]}            the agent tools' definitions, whenever a policy comes into force

Requests are served side by side, so answers may come out of order. Log lines go to standard error.
"""

import json
import logging
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Lock, Timer
from typing import Any

from stillroom.engine import Engine
from stillroom.errors import InputError, reason_of
from stillroom.hosts.openclaw.host import METHODS, Host, tool_definitions
from stillroom.hosts.openclaw.reloading import LivePolicy
from stillroom.messages import Json
from stillroom.version import __version__

EXEC_CAP = "OPENCLAW_BASH_MAX_OUTPUT_CHARS"
_THREADS, _LAST_ANSWER_SECONDS = 64, 30


class Bridge:
    def __init__(self, notify: Callable[[Json], None] = lambda _: None) -> None:
        self._notify, self._lock = notify, Lock()
        self._live: LivePolicy | None = None
        self._host: Host | None = None

    def answer(self, line: bytes | str) -> Json:
        request: Any = {}
        try:
            request = dict(json.loads(line))
            return {"id": request.get("id"), "result": self._result(request)}
        except Exception as error:
            return {"id": request.get("id"), "error": reason_of(error)}

    def _result(self, request: Json) -> object:
        method = request.get("method")
        live, host = self._current(request.get("config") or {})
        if method == "status":
            process = {"version": __version__, "pid": os.getpid(), "cap": os.getenv(EXEC_CAP)}
            return {**process, "problem": live.problem, **host.status()}
        if method not in METHODS:
            raise InputError(f"the method must be one of: status, {', '.join(METHODS)}")
        return getattr(host, method)(request["event"], request.get("context") or {})

    def _current(self, config: Json) -> tuple[LivePolicy, Host]:
        with self._lock:
            if not self._live or self._live.config != config:
                self._live = LivePolicy(config)
            policy = self._live.current()
            if not self._host or self._host.engine.policy is not policy:
                self._host = Host(Engine(policy, self._live.state_dir))
                self._notify({"tools": tool_definitions(self._host.engine)})
            return self._live, self._host


def main() -> None:
    logging.basicConfig(format="%(message)s")
    lock = Lock()

    def send(reply: Json) -> None:
        line = json.dumps(reply)
        with lock:
            print(line, flush=True)

    def serve(line: bytes) -> None:
        send(bridge.answer(line))

    bridge = Bridge(send)
    with ThreadPoolExecutor(_THREADS) as pool:
        for line in sys.stdin.buffer:
            pool.submit(serve, line)
        # The host has gone, and a stuck call must not keep this process alive.
        watchdog = Timer(_LAST_ANSWER_SECONDS, os._exit, [1])
        watchdog.daemon = True
        watchdog.start()


if __name__ == "__main__":
    main()
