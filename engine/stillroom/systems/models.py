"""How a model's provider prices and counts a request."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from math import ceil
from typing import Any, NamedTuple, Self
from zlib import crc32

from stillroom.dialects import Dialect, Message
from stillroom.errors import StoreError
from stillroom.paths import is_shipped
from stillroom.policy.model import Policy
from stillroom.spec import Settings
from stillroom.store.protocol import owner_of
from stillroom.systems.context import Context
from stillroom.text.globs import globs
from stillroom.text.refs import ref_of
from stillroom.text.values import Json

_KEY = "gauge"


def _row(settings: Settings, model: str | None) -> dict[str, float]:
    rows = [row for names, row in settings["models"].items() if model and globs(names)(model)]
    return {key: value for row in rows for key, value in row.items()}


def prices(policy: Policy, model: str | None = None, ttl: str | None = None) -> dict[str, float]:
    """Shaped like `settings.cache`. What the user set there wins, then the marks' `ttl`, then the model's row."""
    known = _row(policy.settings, model) | policy.settings["cache_marks"].get(ttl, {})
    return {
        key: known[key] if key in known and not _is_users(policy, f"settings.cache.{key}") else value
        for key, value in policy.settings["cache"].items()
    }


def _is_users(policy: Policy, key: str) -> bool:
    return not is_shipped(policy.origin(key).file)


class Gauge(NamedTuple):
    """The provider counts `scale` tokens for each of ours, and `unseen` more for what we are not shown."""

    scale: float
    unseen: int = 0

    def theirs(self, ours: int) -> int:
        return ceil(ours * self.scale) + self.unseen

    def ours(self, theirs: int) -> int:
        return max(int((theirs - self.unseen) / self.scale), 1)

    def after(self, counted: int, reported: int, smallest: Sequence[int], settings: Settings) -> Self:
        """Agrees with a report. Its distance from the `smallest` one tells the scale from what is unseen."""
        least, most = settings["min_tokens"], settings["max_scale"]
        scale = self.scale
        if counted - smallest[0] >= least:
            scale = (reported - smallest[1]) / (counted - smallest[0])
        elif counted >= least and reported <= counted * most:
            scale = reported / counted
        scale = max(min(scale, most, reported / counted if counted >= least else most), 1)
        return self._replace(scale=scale, unseen=max(round(reported - counted * scale), 0))


class Calibration:
    """Compares our count of a conversation's last request with the provider's. Make one for each request."""

    def __init__(
        self, context: Context, session: str, model: str | None, messages: Sequence[Json], dialect: Dialect
    ) -> None:
        self._sessions, self._session, self._settings = context.store.sessions, session, context.policy.settings
        self._earlier, self._reply = _split_at_last_reply(messages, dialect)
        self._said = [] if session else [_said(dialect.read(message)) for message in messages]
        self._stored = None
        with suppress(StoreError):
            self._stored = self._sessions.get(*self._place(len(self._earlier)))
        fresh = {"model": model, "gauge": [_row(self._settings, model or dialect.name).get("margin", 1), 0]}
        is_same_model = self._stored and self._stored["model"] == model
        is_learnt = is_same_model and self._stored and self._stored["smallest"]
        self._state: dict[str, Any] = (self._stored or {}) | ({} if is_learnt else fresh | {"smallest": None})
        self._is_new_model = bool(self._stored) and not is_same_model

    def gauge(self, reported: int | None, count: Callable[[Sequence[Json]], int]) -> Gauge:
        """`count` measures a last request that was made without us."""
        state, limits = self._state, self._settings["calibration"]
        # A request that is made again brings the same report. One on the provider's own tools sums several requests.
        is_news = reported != state.get("reported") and not self._is_new_model
        if reported and is_news and not any(message.quoted for message in self._reply):
            counted = state.get("counted") or (count(self._earlier) if self._reply else 0)
            # Far less than our count is a part of the prompt, such as what was not cached.
            if 0 < counted <= reported * limits["max_scale"]:
                smallest = state["smallest"] or [counted, reported]
                state["gauge"] = list(Gauge(*state["gauge"]).after(counted, reported, smallest, limits))
                state["smallest"] = min(smallest, [counted, reported])
        state["reported"] = reported or state.get("reported")
        return Gauge(*state["gauge"])

    def sent(self, counted: int) -> None:
        state = self._state | {"counted": counted}
        with suppress(StoreError):
            if state != self._stored:
                self._sessions.set(*self._place(len(self._said)), state)

    def _place(self, length: int) -> tuple[str, str]:
        """Without a session, a request is known by its first `length` messages."""
        key = _KEY if self._session else f"{_KEY}:{ref_of(repr(self._said[:length]))}"
        return owner_of(self._session, key), key


def _said(message: Message) -> tuple[str, int]:
    texts = "".join([message.text, *(output.text for output in message.outputs)])
    return message.role, crc32(texts.encode(errors="replace"))


def _split_at_last_reply(messages: Sequence[Json], dialect: Dialect) -> tuple[Sequence[Json], list[Message]]:
    """The messages of the last request, and the reply, which in Responses is several items."""
    reply: list[Message] = []
    for length in range(len(messages), 0, -1):
        if (message := dialect.read(messages[length - 1])).role == "assistant":
            reply.append(message)
        elif reply:
            return messages[:length], reply
    return [], []
