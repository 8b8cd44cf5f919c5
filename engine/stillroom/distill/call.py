"""A tool call and its result, as conditions see them."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from stillroom.evaluator.conditions import globs
from stillroom.evaluator.facts import Command, Facts, Settings
from stillroom.formats import noise
from stillroom.policy.model import Policy

_LONG_CHARS = 80_000
_STRETCH_CHARS = 16_000
_CUT_TOKENS = 16  # more than cutting a text in two can add to its count


class Call(NamedTuple):
    tool: str = ""
    args: Mapping[str, Any] | None = None
    exit_code: int | None = None
    intent: str = ""

    def family(self, settings: Settings) -> str:
        families = settings["tools"]["families"].items()
        return next((family for family, names in families if _globs(*names)(self.tool)), "")

    def inner(self, settings: Settings) -> "Call":
        """The call that a dispatching tool makes, or else this one."""
        if not (self.args and _globs(*settings["tools"]["dispatchers"])(self.tool)):
            return self
        tool, args = str(self.args.get("id", "")).rpartition(":")[2], self.args.get("args")
        return self._replace(tool=tool, args=args if isinstance(args, dict) else {})

    def command_line(self, settings: Settings) -> str:
        """Hosts give a command as one string or as a list of words."""
        command = next(iter(self._values(settings["tools"]["command_args"])), "")
        return shlex.join(map(str, command)) if isinstance(command, list) else str(command)

    def paths(self, settings: Settings) -> list[str]:
        return [
            path.replace("\\", "/") for path in self._values(settings["tools"]["path_args"]) if isinstance(path, str)
        ]

    def purpose(self, settings: Settings) -> str:
        return "\n".join(filter(None, [self.intent, *map(str, self._values(settings["tools"]["query_args"]))]))

    def commands(self, settings: Settings) -> list[Command]:
        if not (line := self.command_line(settings)):
            return []
        from stillroom.formats import shell

        return shell.writers(line, settings["shell"])

    def _values(self, names: Sequence[str]) -> list[Any]:
        return [self.args[name] for name in names if self.args.get(name)] if self.args else []


@lru_cache(maxsize=256)
def _globs(*names: str) -> Callable[[str], object]:
    return globs(list(names))


class ToolResult(Facts):
    """Each fact is worked out when a condition first asks for it."""

    def __init__(
        self, text: str, call: Call, policy: Policy, tokens: int | None = None, seen: Callable[[], bool] = bool
    ) -> None:
        super().__init__(text, policy.settings, policy.deadline(len(text)))
        self.call, self._policy, self._seen = call, policy, seen
        self._counted = self._at_least = 0
        self.uncoloured = text
        """The text without its colour codes, if someone has that at hand."""
        if tokens is not None:
            self.tokens = tokens
        self.tool, self.args, self.exit_code = call.tool, call.args or {}, call.exit_code
        self.intent = call.purpose(self.settings)
        self.family = call.family(self.settings)
        self.command_line = call.command_line(self.settings)

    @cached_property
    def tokens(self) -> int:
        return self._count(self.text)

    def tokens_up_to(self, limit: float) -> float:
        while self._at_least <= limit and self._counted < len(self.text) > _LONG_CHARS:
            stretch = self.text[self._counted : self._counted + _STRETCH_CHARS]
            self._at_least += self._count(stretch) - _CUT_TOKENS
            self._counted += len(stretch)
        return limit if self._at_least > limit else min(self.tokens, limit)

    def _count(self, text: str) -> int:
        tokenizer = self._policy.tokenizer
        was_loaded, tokens = tokenizer.is_loaded, tokenizer.count(text)
        if not was_loaded:  # the time that the vocabulary took to load is not the rules'
            self.deadline = self._policy.deadline(len(self.text))
        return tokens

    @cached_property
    def commands(self) -> Sequence[Command]:
        return self.call.commands(self.settings)

    @cached_property
    def paths(self) -> Sequence[str]:
        operands = [word for command in self.commands for word in command[1:] if not word.startswith("-")]
        return self.call.paths(self.settings) + operands

    @cached_property
    def json(self) -> Any:
        from stillroom.formats import jsonvalue

        found = jsonvalue.of(self)
        return found and found.value

    @cached_property
    def repeated(self) -> bool:
        return self._seen()

    @cached_property
    def plain(self) -> str:
        """Colour codes are most of the noise, so where they are the first to go, that is not done twice."""
        colours_go_first = self.settings["distill"]["noise"][:1] == [{"sign": "\x1b", "match": noise.COLOURS}]
        return self.cleaned(self.uncoloured if colours_go_first else self.text)

    def cleaned(self, text: str) -> str:
        return noise.cleaned(text, self.settings["distill"]["noise"], self.deadline)
