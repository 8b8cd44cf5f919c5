"""What a tool call would write to a file."""

from collections.abc import Mapping
from typing import Any

from stillroom.distill.call import Call
from stillroom.evaluator.patterns import pattern
from stillroom.policy.model import Policy


def written(call: Call, policy: Policy) -> object:
    """The call's arguments, less the text that an edit replaces. None if it writes nothing."""
    settings, guard = policy.settings, policy.settings["guard"]
    call = call.inner(settings)
    line = call.command_line(settings)
    redirects = line and pattern(guard["writing_command"]).search(line, policy.deadline(len(line)))
    if redirects or call.family(settings) in guard["families"]:
        return _without(call.args, guard["old_text_args"])
    return None


def _without(value: Any, names: list[str]) -> Any:
    if isinstance(value, Mapping):
        return {name: _without(inner, names) for name, inner in value.items() if name not in names}
    return [_without(inner, names) for inner in value] if isinstance(value, list) else value
