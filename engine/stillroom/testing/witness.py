"""Draws a call, and lines of text, that are likely to meet a condition."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from hypothesis import strategies as st

from stillroom.policy.model import Policy
from stillroom.spec import listed


@dataclass
class Witness:
    """`not`, `json` and `args` are left to chance, and to the entry's own tests."""

    policy: Policy
    draw: st.DrawFn
    call: dict[str, Any] = field(default_factory=dict)
    regexes: dict[str, list[str]] = field(default_factory=dict)
    """By the key that asks for them, such as `starts` or `lines`."""
    least_tokens: int = 0

    def meet(self, when: Mapping[str, Any]) -> None:
        # A kind's own condition comes first, so that the entry's has the last word.
        for key in sorted(when, key=lambda key: key not in ("kind", "category")):
            if key == "all":
                for part in when[key]:
                    self.meet(part)
            elif choices := listed(when[key]):
                self._meet(key, self.draw(st.sampled_from(choices)))

    def _meet(self, key: str, value: Any) -> None:
        tools = self.policy.settings["tools"]
        match key:
            case "any":
                self.meet(value)
            case "kind" | "category":
                name = "id" if key == "kind" else key
                fitting = [each for each in self.policy.entries("classifiers") if each.get(name) == value]
                when = self.draw(st.sampled_from(fitting)).get("when", {}) if fitting else {}
                self.meet({key: inner for key, inner in when.items() if key not in ("kind", "category")})
            case "family":
                self._meet("tool", self.draw(st.sampled_from(tools["families"].get(value) or [""])))
            case "tool":
                self.call["tool"] = _spelled(value)
            case "command" | "any_command":
                self.call["command"] = value
            case "path":
                self._argument(next(iter(tools["path_args"]), "path"), _spelled(value))
            case "has_arg":
                self._argument(value, 1)
            case "exit_code" | "repeated":
                self.call[key] = value
            case "failed":
                self.call["exit_code"] = int(value)
            case "tokens":
                self.least_tokens = int(value.get("min", 0))
            case "lines":
                self.regexes.setdefault(key, []).extend(listed(value["match"]))
            case "starts" | "match" | "intent" | "command_line":
                self.regexes.setdefault(key, []).append(value)

    def _argument(self, name: str, value: object) -> None:
        self.call["args"] = {**self.call.get("args", {}), name: value}


def _spelled(glob: str) -> str:
    return glob.replace("*", "x").replace("?", "x")
