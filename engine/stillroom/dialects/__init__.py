"""Reads and writes the providers' message formats, one in each file."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, repeat
from typing import Any

from stillroom.dialects.anthropic import Anthropic
from stillroom.dialects.dialect import Dialect, Name, has_block
from stillroom.dialects.message import Message, Role, ToolCall, ToolOutput
from stillroom.dialects.openai import OpenAI
from stillroom.dialects.openclaw import OpenClaw
from stillroom.dialects.parsed import Parsed
from stillroom.dialects.responses import Responses
from stillroom.dialects.tools import tool_body
from stillroom.errors import InputError, message_list
from stillroom.text.values import Json

__all__ = [
    "Dialect",
    "Message",
    "Name",
    "Role",
    "ToolCall",
    "ToolOutput",
    "for_tools",
    "inferred",
    "named",
    "plain",
    "tool_body",
]

_ALL: dict[str, Dialect] = {each.name: each for each in (OpenAI(), Anthropic(), OpenClaw(), Responses())}
# Gateways carry these in OpenAI's messages too, so they decide only when nothing else does.
_LIKELY_ANTHROPIC = ("thinking", "redacted_thinking", "image", "document", "search_result", "server_tool_use")
_LISTS = ("content", "tool_calls", "output")


def named(name: str) -> Dialect:
    if not isinstance(name, str) or name not in _ALL:
        raise InputError(f"dialect must be one of {', '.join(_ALL)}, not {name!r}")
    return _ALL[name]


def inferred(messages: Sequence[Json], tools: Sequence[Json] | None = None) -> Dialect:
    """For a caller that names none. Plain texts are the same in every format."""
    for source in reversed(messages):
        for dialect in _ALL.values():
            if dialect.is_shown_by(source):
                return dialect
    # Responses has items of many types beside its messages. Without any message, the format is not one of ours.
    has_items = any("role" in each for each in messages) and any("type" in each for each in messages)
    likely = "responses" if has_items else "openai"
    if any(has_block(source, _LIKELY_ANTHROPIC) for source in messages):
        likely = "anthropic"
    return for_tools(tools or (), _ALL[likely])


def for_tools(tools: Sequence[Json], dialect: Dialect) -> Dialect:
    """The format of a tool that is added to these. Frameworks may define tools in another than their messages'."""
    return next((each for each in _ALL.values() if any(map(each.defines, tools))), dialect)


def plain(messages: Iterable[Any]) -> list[Json]:
    """The messages with the SDKs' objects as the dicts that the SDKs would send. Any other is the caller's own."""
    message_list(messages)
    given = list(messages)
    if _are_dicts([each for each in given if type(each) is not Parsed]):
        return given
    given = list(map(_plain, given))
    for kind in set(map(type, given)):
        if not issubclass(kind, Mapping):
            raise InputError(f"each message must be a mapping with a 'role', not {kind.__module__}.{kind.__name__}")
    return given


def _are_dicts(messages: list[Any]) -> bool:
    """With their blocks and calls. It is asked of the whole history at every request."""
    if set(map(type, messages)) - {dict}:
        return False
    lists = [inner for key in _LISTS for inner in map(dict.get, messages, repeat(key)) if type(inner) is list]
    return not set(map(type, chain.from_iterable(lists))) - {dict}


def _plain(value: Any) -> Any:
    if type(value) is dict:
        lists = [key for key in _LISTS if type(value.get(key)) is list and set(map(type, value[key])) - {dict}]
        return value | {key: [*map(_plain, value[key])] for key in lists} if lists else value
    if hasattr(value, "model_dump"):
        excluded = getattr(value, "__api_exclude__", None)
        dumped = value.model_dump(mode="json", by_alias=True, exclude_unset=True, exclude=excluded, warnings=False)
        lists = [key for key in _LISTS if isinstance(dumped.get(key), list)]
        return dumped | {key: [*map(_plain, getattr(value, key))] for key in lists}
    return value
