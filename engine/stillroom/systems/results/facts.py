"""A tool call and its result, as conditions see them."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from stillroom.calls.call import Call
from stillroom.calls.command import Command
from stillroom.calls.effects import Effects, effects
from stillroom.evaluator.facts import Facts
from stillroom.formats.parts.envelope import opened
from stillroom.policy.model import Policy
from stillroom.spec import listed
from stillroom.text import noise
from stillroom.text.patterns import pattern, surroundings

_LONG_CHARS = 80_000
_STRETCH_CHARS = 16_000
_MARKER_BYTES = 60
_CUT_TOKENS = 16  # more than cutting a text in two can add to its count

Earlier = Callable[[bool], str | None]
"""Takes whether the result is a file, and gives the rule that cut it before, if one did."""


class ToolResult(Facts):
    """Each fact is worked out when a condition first asks for it."""

    def __init__(
        self, text: str, call: Call, policy: Policy, tokens: int | None = None, earlier: Earlier = lambda _: None
    ) -> None:
        deadline = policy.deadline(len(text))
        self.sent, self.envelope = text, opened(text, policy.settings, deadline)
        """The result is as large as what the host sent. All other facts are about the output inside an envelope."""
        if self.envelope:
            text, call = self.envelope.text, self.envelope.call(call, policy.settings, deadline)
        super().__init__(text, policy.settings, deadline)
        self.call, self._policy, self._earlier = call, policy, earlier
        self._counted = self._at_least = 0
        if tokens is not None:
            self.tokens = tokens
        self.tool, self.args, self.exit_code = call.tool, call.args or {}, call.exit_code
        self.failed = call.failed
        self.intent = call.purpose(self.settings)
        self.family = call.family(self.settings)
        self.command_line = call.command_line(self.settings)

    @cached_property
    def tokens(self) -> int:  # type: ignore[override]
        return self._policy.tokenizer.count(self.sent)

    def tokens_up_to(self, limit: float) -> float:
        while self._at_least <= limit and self._counted < len(self.sent) > _LONG_CHARS:
            stretch = self.sent[self._counted : self._counted + _STRETCH_CHARS]
            self._at_least += self._policy.tokenizer.count(stretch) - _CUT_TOKENS
            self._counted += len(stretch)
        return limit if self._at_least > limit else min(self.tokens, limit)

    def fits(self, limit: int) -> bool:
        return self._policy.tokenizer.surely_fits(self.sent, limit) or self.tokens_up_to(limit + 1) <= limit

    @cached_property
    def commands(self) -> Sequence[Command]:  # type: ignore[override]
        return self.call.commands(self.settings)

    @cached_property
    def paths(self) -> Sequence[str]:  # type: ignore[override]
        operands = [word for command in self.commands for word in command[1:] if not word.startswith("-")]
        return self.call.paths(self.settings) + operands

    @cached_property
    def effects(self) -> Effects:  # type: ignore[override]
        return effects(self.call, self.settings, self.deadline)

    @cached_property
    def json(self) -> Any:
        from stillroom.formats.json import value as jsonvalue

        found = jsonvalue.of(self)
        return found and found.value

    @cached_property
    def repeated(self) -> bool:  # type: ignore[override]
        return self.cut_by is not None if self.call.repeated is None else self.call.repeated

    @cached_property
    def cut_by(self) -> str | None:
        return self._earlier(self.category == "file")

    @cached_property
    def host_cut(self) -> str:
        """The host's own marker, if it cut the output before we got it."""
        text = f"{self.text}\n{self.envelope.frame}" if self.envelope else self.text
        cuts = {sign: cut["match"] for cut in self.settings["distill"]["host_cuts"] for sign in listed(cut["sign"])}
        for sign, near in surroundings(tuple(cuts), text, _MARKER_BYTES):
            if found := pattern(cuts[sign]).search(near, self.deadline):
                return found[0].strip(" .…[]()<>")
        return ""

    def cleaned(self, text: str) -> str:
        return noise.cleaned(text, self.settings["distill"]["noise"], self.deadline)
