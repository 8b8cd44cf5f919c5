"""One model request's body in, the body to send out. It knows no HTTP, so any gateway can call it from a thread."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple

from stillroom import dialects
from stillroom.engine import Engine
from stillroom.errors import InputError, StillroomError, reason_of
from stillroom.hosts.gateway.scopes import session_in
from stillroom.hosts.gateway.writes import with_warnings
from stillroom.hosts.requests import note_on
from stillroom.systems.ledger import Ledger, Treatment, Usage
from stillroom.text.globs import globs
from stillroom.text.patterns import pattern
from stillroom.text.refs import ref_of
from stillroom.text.tokens import valid_unicode
from stillroom.text.values import Json, value_at

log = logging.getLogger("stillroom")
SESSION_HEADER = "x-stillroom-session"
_NAME_CHARS = 200


class Endpoint(NamedTuple):
    dialect: dialects.Name
    side: bool = False
    """It carries a history but is no turn of it, so it is only redacted."""


_ENDPOINTS = {
    "/messages": Endpoint("anthropic"),
    "/messages/count_tokens": Endpoint("anthropic", side=True),
    "/chat/completions": Endpoint("openai"),
    "/responses": Endpoint("responses"),
    "/responses/compact": Endpoint("responses", side=True),
    "/responses/input_tokens": Endpoint("responses", side=True),
}


def endpoint_of(path: str) -> Endpoint | None:
    return next((endpoint for end, endpoint in _ENDPOINTS.items() if path.rstrip("/").endswith(end)), None)


class Outgoing(NamedTuple):
    body: Json
    """The caller's own object if nothing was changed."""
    session: str
    given: Sequence[Json]
    sent: Sequence[Json]
    mode: Treatment
    note: str = ""


class Gateway:
    def __init__(self, engine: Engine, can_recall: bool = False, token_budget: int | None = None) -> None:
        """`can_recall` vouches for a client whose requests do not list the tool."""
        self.engine, self.ledger = engine, Ledger(engine.context)
        self._can_recall, self._token_budget = can_recall, token_budget
        self._settings = engine.policy.settings["gateway"]

    def rewrite(
        self, body: Json, endpoint: Endpoint, headers: Mapping[str, str], scope: str = "", force: bool = False
    ) -> Outgoing:
        """If shortening fails, the body is only redacted. If that fails too it raises, and nothing may be sent.

        `scope` keeps one credential's sessions from another's. `force` says that this body was refused as too long.
        """
        field = "input" if endpoint.dialect == "responses" else "messages"
        given = body.get(field)
        messages = [{"role": "user", "content": given}] if isinstance(given, str) else given or []
        if not isinstance(messages, list):
            raise InputError(f"'{field}' must be a list")
        headers = {name.lower(): value for name, value in headers.items()}
        session = session_in(scope, self._named(headers) or _opening(body, messages, endpoint.dialect))
        tools = list(_tools(body, messages))
        side = endpoint.side or not messages or not (tools or self._can_recall) or self._is_labelled_side(headers)
        sent, note = None, "a side request" if side else self._why_whole(body, tools)
        if not note:
            try:
                sent, note = self._shortened(body, messages, endpoint.dialect, tools, session, force)
            except Exception as error:
                log.warning("the request was only redacted: %s", note := f"shortening failed: {reason_of(error)}")
        mode: Treatment = "redacted" if sent is None else "shortened"
        if sent is None:
            sent = self._redacted(messages, endpoint.dialect, side)
        if not side:
            sent = with_warnings(self.engine, sent, dialects.named(endpoint.dialect), session)
        if sent != messages:
            body = {**body, field: sent}
        return Outgoing(body, session, messages, sent, mode, note)

    def record(self, outgoing: Outgoing, usage: Usage | None = None) -> int:
        """Enters a request in the ledger. Gives the number for `report`, if the usage is still to come."""
        body, session, given, sent, mode, note = outgoing
        number = self.ledger.record(session, given, sent, _name(body.get("model") or ""), mode, note)
        if usage:
            self.ledger.report(session, number, usage)
        return number

    def is_too_long(self, error: str) -> bool:
        """Whether a provider's error says that the request did not fit."""
        return bool(pattern(self._settings["too_long"]).search(error, self.engine.policy.deadline(len(error))))

    def _is_labelled_side(self, headers: Mapping[str, str]) -> bool:
        labels = self._settings["side_headers"].items()
        return any(name.lower() in headers and globs(values)(headers[name.lower()]) for name, values in labels)

    def _why_whole(self, body: Json, tools: Sequence[Json]) -> str:
        if body.get("previous_response_id") or body.get("conversation"):
            return "the provider holds the history"
        recalls, search_args = globs(self._settings["recall_tools"]), self._settings["search_args"]
        named = (tool for tool in tools if recalls(tool["name"]))
        has_recall = self._can_recall or any(not _only_searches(tool, search_args) for tool in named)
        return "" if has_recall else "the client cannot recall"

    def _shortened(
        self,
        body: Json,
        messages: Sequence[Json],
        dialect: dialects.Name,
        tools: Sequence[Json],
        session: str,
        force: bool,
    ) -> tuple[list[Json], str]:
        scripts = globs(self._settings["script_tools"])
        scripted = self._can_recall and any(tool.get("type") == "custom" and scripts(tool["name"]) for tool in tools)
        last = self.ledger.last_shortened(session)
        assembled = (self._scripted if scripted else self.engine).assemble(
            messages,
            body.get("tools"),
            session,
            self._token_budget,
            dialect=dialect,
            model=_name(body.get("model") or ""),
            cache_ttl=value_at(body, "cache_control", "ttl") or value_at(body, "prompt_cache_options", "ttl"),
            own_tools=False,
            prompt_tokens=last.usage.input if last and last.usage and last.given < len(messages) else None,
            force=force,
        )
        return assembled.messages, note_on(assembled, force)

    def _redacted(self, messages: Sequence[Json], dialect: dialects.Name, side: bool) -> list[Json]:
        """For a summary or a review, a client pastes tool results into the user's turn."""
        spoken = dialects.named(dialect)

        def pasted_into(source: Json) -> Json:
            message = spoken.read(source)
            text = self.engine.redact(message.text) if message.role == "user" else message.text
            return source if text == message.text else spoken.with_text(source, text)

        try:
            redacted = self.engine.redact_messages(messages, dialect)
            return list(map(pasted_into, redacted)) if side else redacted
        except Exception as error:
            kind = InputError if isinstance(error, InputError) else StillroomError
            raise kind(
                f"the request was not sent, as it could not be checked for secrets: {reason_of(error)}"
            ) from None

    @cached_property
    def _scripted(self) -> Engine:
        """For a model that calls its tools from a script, and is not shown their names."""
        return Engine(self.engine.policy.saying("recall_in_script", instead_of="recall_call"), store=self.engine.store)

    def _named(self, headers: Mapping[str, str]) -> str:
        names = [headers.get(name.lower()) for name in (SESSION_HEADER, *self._settings["session_headers"])]
        agents = [headers.get(name.lower()) for name in self._settings["agent_headers"]]
        name = next(filter(None, names), "")
        return name and _name("/".join(filter(None, [name, *agents])))


def _name(value: object) -> str:
    """A client's word, fit to be stored."""
    name = valid_unicode(str(value))
    return name if len(name) <= _NAME_CHARS and name.isprintable() else ref_of(name)


def _opening(body: Json, messages: Sequence[Json], dialect: dialects.Name) -> str:
    """Names a conversation by what stays the same in it: what the user said before the first reply."""
    said = [body.get("prompt_cache_key"), body.get("user"), value_at(body, "metadata", "user_id")]
    with suppress(InputError):
        opening = takewhile(lambda message: message.role != "assistant", map(dialects.named(dialect).read, messages))
        said += [message.text for message in opening if message.role == "user"]
    return f"talk-{ref_of(repr(said))[1:]}"


def _tools(body: Json, messages: Sequence[Any]) -> Iterator[Json]:
    """The definitions that have a name, wherever the dialect keeps them."""
    pending = [body, *(item for item in messages if isinstance(item, dict) and "tools" in item)]
    while pending:
        if isinstance(inner := pending.pop().get("tools"), list):
            tools = [tool.get("function") or tool.get("custom") or tool for tool in inner if isinstance(tool, dict)]
            pending += (tools := [tool for tool in tools if isinstance(tool, dict)])
            yield from (tool for tool in tools if isinstance(tool.get("name"), str))


def _only_searches(tool: Json, search_args: Sequence[str]) -> bool:
    """Memory servers have a `recall` too, which knows nothing of our views."""
    declared = value_at(tool.get("input_schema") or tool.get("parameters"), "properties")
    return isinstance(declared, dict) and any(name in declared for name in search_args) and "ref" not in declared
