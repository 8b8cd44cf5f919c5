"""Parses requests' bodies. Each repeats most messages of an earlier one, and those are not parsed again."""

import json
import re
from collections import deque
from contextlib import suppress
from secrets import token_hex
from typing import Any, NamedTuple

from stillroom.dialects.parsed import as_parsed
from stillroom.hosts.gateway.replies import parsed
from stillroom.text.values import Json

_OPENING = re.compile(r'"(messages|input)": ?\[[ \n\r\t]*')
_COMMA = re.compile(r"[ \n\r\t]*,[ \n\r\t]*")
_CONVERSATIONS_KEPT = 16
_UNSETTLED = 4  # clients move their cache marks among the last messages
_PLACE = token_hex()
_decode = json.JSONDecoder().raw_decode


class _Start(NamedTuple):
    """The first messages of a list, up to where the next begins."""

    text: str = ""
    messages: tuple[Any, ...] = ()


class Bodies:
    def __init__(self) -> None:
        self._starts = deque[_Start](maxlen=_CONVERSATIONS_KEPT)

    def parsed(self, content: bytes) -> Json:
        """Empty unless it is a JSON object. Bodies share their messages, so none may be changed in place."""
        with suppress(ValueError, RecursionError):
            if opening := _OPENING.search(text := content.decode()):
                messages, end = self._messages(text, opening.end())
                rest = json.loads(f'{text[: opening.end()]}"{_PLACE}"{text[end:]}')
                if isinstance(rest, dict) and rest.get(opening[1]) == [_PLACE]:  # and not a list of that name inside
                    return rest | {opening[1]: messages}
        return parsed(content)

    def _messages(self, text: str, first: int) -> tuple[list[Any], int]:
        """Gives where the last one ends, too."""
        alike = (each for each in self._starts.copy() if text.startswith(each.text, first))
        known = max(alike, key=lambda each: len(each.text), default=_Start())
        messages, beginnings = list(known.messages), [first + len(known.text)]
        while True:
            message, end = _decode(text, beginnings[-1])
            messages.append(as_parsed(message))
            if not (comma := _COMMA.match(text, end)):
                break
            beginnings.append(comma.end())
        if len(beginnings) > _UNSETTLED:
            with suppress(ValueError):
                self._starts.remove(known)
            self._starts.append(_Start(text[first : beginnings[-_UNSETTLED]], tuple(messages[:-_UNSETTLED])))
        return messages, end
