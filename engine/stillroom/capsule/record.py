"""A message as it is stored: redacted, and the same whichever provider's format it came in."""

import json
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from stillroom.messages import Message
from stillroom.tokens import valid_unicode


class Part(NamedTuple):
    origin: str  # the author's role, `call` or `tool`
    text: str
    call_id: str = ""
    tool: str = ""
    failed: bool = False


def parts_of(message: Message, redact: Callable[[str], str]) -> list[Part]:
    parts = [Part("tool", output.text, output.call_id, failed=output.failed) for output in message.outputs]
    parts += [Part(message.role, message.text)] if message.text else []
    parts += [Part("call", "\n".join(_arguments(call.args)), call.id, call.name) for call in message.calls]
    return [part._replace(text=valid_unicode(redact(part.text))) for part in parts]


def _arguments(args: object) -> Iterator[str]:
    """Each value unescaped and beside its name, which is how secrets are recognised."""
    pending = [("", args)]
    while pending:
        name, value = pending.pop()
        if isinstance(value, Mapping):
            pending += reversed(value.items())
        elif isinstance(value, list):
            pending += [(name, item) for item in reversed(value)]
        else:
            yield f"{name}: {value}"


def encode(parts: list[Part]) -> str:
    return json.dumps(parts, ensure_ascii=False)


def decode(text: str) -> list[Part]:
    return list(map(Part._make, json.loads(text)))
