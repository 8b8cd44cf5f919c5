"""How a call ended. Most formats have no flag for it, so the start of the output is read too."""

from typing import Literal, NamedTuple

from stillroom.calls.call import Call
from stillroom.calls.effects import Effects
from stillroom.policy.model import Policy
from stillroom.text.globs import globs
from stillroom.text.patterns import pattern


class Outcome(NamedTuple):
    state: Literal["", "failed", "refused"] = ""
    spoken: str = ""
    """What the user is said to have answered, or given as the reason for a refusal."""
    is_unconfirmed: bool = False
    """Whether nothing shows that a change to a file was made. Editors fail in too many wordings to list."""

    @property
    def is_doubtful(self) -> bool:
        return bool(self.state) or self.is_unconfirmed


def outcome_of(call: Call, output: str, done: Effects, policy: Policy) -> Outcome:
    signs, deadline = policy.settings["capsule"]["outcomes"], policy.deadline(len(output))
    family, said = call.family(policy.settings), pattern(signs["spoken"]).match(output, deadline)
    is_long = not call.is_error and output.count("\n") >= signs["message_lines"]
    spoken = output[said.end() :] if said else output if globs(signs["question_tools"])(call.tool) else ""
    if call.exit_code != 0 and (said or not is_long) and pattern(signs["refused"]).match(output, deadline):
        return Outcome("refused", spoken)
    spoken = "" if family else spoken  # a file, a page or a command does not speak for the user
    goes_by_words = call.exit_code is None and not (is_long and done.read)
    if call.failed or (goes_by_words and pattern(signs["failed"]).match(output, deadline)):
        return Outcome("failed", spoken, is_unconfirmed=family == "shell")  # it may have failed after the change
    is_edit = bool(done.written) and family != "shell"
    return Outcome("", spoken, is_edit and not confirms_a_change(output, policy))


def confirms_a_change(output: str, policy: Policy) -> bool:
    written = pattern(policy.settings["capsule"]["outcomes"]["written"])
    return bool(written.match(output, policy.deadline(len(output))))
