"""What the host adds to a conversation in `<system-reminder>` tags, which can be the user's own words."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from stillroom.dialects import blocks
from stillroom.dialects.parsed import changed
from stillroom.engine import Engine
from stillroom.errors import StoreError
from stillroom.text.patterns import patterns
from stillroom.text.refs import ref_of
from stillroom.text.values import Json

_OPENING, _CLOSING = "<system-reminder>\n", "\n</system-reminder>"
_FOLDED = re.compile(f"\n*{_OPENING}((?:(?!{_OPENING}).)*?){_CLOSING}", re.DOTALL)
_SAID = "claude-code:said"


class Reminders:
    def __init__(self, engine: Engine) -> None:
        self._policy, self._sessions = engine.policy, engine.store.sessions
        self._own = engine.policy.settings["claude_code"]

    def note(self, text: str, session: str) -> bool:
        """Whether the host delivers the user's words with this text. A tool could print the same, so it is noted."""
        if is_said := self._is("said", text):
            with suppress(StoreError):
                self._sessions.update(session, _SAID, lambda known: [*(known or []), ref_of(_inner(text))])
        return is_said

    def with_said_apart(self, messages: Sequence[Json], session: str) -> Sequence[Json]:
        """The host may fold what the user typed during a turn into a tool's result, where it would be retired."""
        with suppress(StoreError):
            if known := self._sessions.get(session, _SAID):
                return changed(messages, partial(_with_said_apart, known=known), key=known)
        return messages

    def without_repeated(self, messages: Sequence[Json]) -> list[Json]:
        """Without those that the host sends again after a compaction."""

        def stays(block: Json) -> bool:
            return not (block.get("text", "").startswith(_OPENING) and self._is("repeated", block["text"]))

        parts = ((message, list(filter(stays, as_blocks(message)))) for message in messages)
        return [{**message, "content": content} for message, content in parts if content]

    def _is(self, kind: str, text: str) -> bool:
        return any(each.search(_inner(text), self._policy.deadline()) for each in patterns(self._own[kind]))


def as_blocks(holder: Json) -> Sequence[Json]:
    return blocks.blocks_of(holder) or ([_text(holder["content"])] if holder.get("content") else [])


def _with_said_apart(message: Json, known: Sequence[str]) -> Json:
    said: list[Json] = []

    def take(found: re.Match[str]) -> str:
        if ref_of(found[1]) not in known:
            return found[0]
        said.append(_text(found[1]))
        return ""

    def without(block: Json) -> Json:
        if block.get("type") != "tool_result" or _OPENING not in (text := blocks.text_of(block)):
            return block
        return block if (rest := _FOLDED.sub(take, text)) == text else blocks.with_text(block, rest)

    content = list(map(without, blocks.blocks_of(message)))
    return {**message, "content": [*content, *said]} if said else message


def _inner(text: str) -> str:
    return text.strip().removeprefix(_OPENING).removesuffix(_CLOSING)


def _text(text: str) -> Json:
    return {"type": "text", "text": text}
