"""Redacts the tool results in a history and changes nothing else."""

from collections import OrderedDict
from collections.abc import Sequence
from functools import partial
from hashlib import blake2b
from threading import Lock

from stillroom.dialects import Dialect
from stillroom.dialects.parsed import changed
from stillroom.systems.context import Context
from stillroom.text.values import Json

_REMEMBERED = 20_000
_REMEMBERED_CHARS = 50_000_000


class Outputs:
    """A history is sent again with each request, so the outcome for each text is remembered."""

    def __init__(self, context: Context) -> None:
        self._context, self._lock = context, Lock()
        self._known, self._chars = OrderedDict[bytes, str](), 0

    def in_messages(self, messages: Sequence[Json], dialect: Dialect) -> list[Json]:
        return changed(messages, partial(self._in_message, dialect), key=(self, dialect))

    def _in_message(self, dialect: Dialect, source: Json) -> Json:
        source = dialect.with_quoted(source, self.redacted)
        texts = [output.text for output in dialect.read(source).outputs]
        redacted = list(map(self.redacted, texts))
        return source if redacted == texts else dialect.with_outputs(source, redacted)

    def redacted(self, text: str) -> str:
        key = blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()
        if (known := self._known.get(key)) is not None:
            return known or text
        try:
            redacted = self._context.redact(text)
        except Exception:
            return self._context.policy.say("withheld")
        with self._lock:
            if key not in self._known:
                self._known[key] = "" if redacted == text else redacted
                self._chars += len(self._known[key])
            while len(self._known) > _REMEMBERED or self._chars > _REMEMBERED_CHARS:
                self._chars -= len(self._known.popitem(last=False)[1])
        return redacted
