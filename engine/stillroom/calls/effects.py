"""What a call does to files, through a shell too."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from stillroom.calls.call import Call
from stillroom.calls.command import Command, among
from stillroom.spec import Settings
from stillroom.text.patterns import Deadline, pattern, patterns
from stillroom.text.values import strings

UNNAMED = ""
"""Stands for a file whose name the call does not show."""


class Effects(NamedTuple):
    read: Sequence[str] = ()
    change: Sequence[str] = ()
    replace: Sequence[str] = ()
    """Written anew, so that whatever was seen of them before is obsolete."""

    @property
    def written(self) -> list[str]:
        return [*self.change, *self.replace]

    @property
    def files(self) -> list[str]:
        return _named([*self.read, *self.written])

    @property
    def told(self) -> list[str]:
        """The files that one verb is true of: those written, or else those read."""
        return _named(self.written or self.read)


def _named(paths: Sequence[str]) -> list[str]:
    return [path for path in dict.fromkeys(paths) if path != UNNAMED]


def effects(call: Call, settings: Settings, deadline: Deadline) -> Effects:
    call, known = call.inner(settings), settings["effects"]
    family, line, paths = call.family(settings), call.command_line(settings), call.paths(settings)
    if paths and (name := next((name for name in Effects._fields if line in known[name]["actions"]), None)):
        return Effects(**{name: paths})
    if name := next((name for name in Effects._fields if family in known[name]["families"]), None):
        # A patch names its files in its text.
        found = {} if paths else _in_text("\n".join(strings(call.args)), known, deadline)
        return Effects(**found) if any(found.values()) else Effects(**{name: paths or [UNNAMED]})
    return _of_line(line, call.script(settings), settings, deadline) if line else Effects()


def _of_line(line: str, around: str, settings: Settings, deadline: Deadline) -> Effects:
    """`around` is the script that runs the line, if one does."""
    from stillroom.calls import shell

    known, script = settings["effects"], shell.parse(line, settings["shell"])
    is_file, found = pattern(known["file"]), _in_text(f"{around}\n{line}", known, deadline)
    for command in script.commands:
        name = next((name for name in Effects._fields if among(command, known[name]["commands"])), None)
        if name and (name != "read" or command in script.printing):
            found[name] += [word for word in _operands(command, known) if is_file.match(word, deadline)] or [UNNAMED]
    found["change"] += [path for path in script.appended if not path.startswith("/dev/")]
    found["replace"] += [path for path in script.overwritten if not path.startswith("/dev/")]
    # Where one sign names a file, another that names none is most likely about the same.
    return Effects(**{name: _named(paths) or paths[:1] for name, paths in found.items()})


def _operands(command: Command, known: Mapping[str, Any]) -> list[str]:
    program = command[0]
    pairs = [pair for pair in pairwise(command) if not pair[1].startswith("-")][program in known["first_is_no_file"] :]
    most = min((most for name, most in known["most_files"].items() if among(command, [name])), default=None)
    return [word for before, word in pairs if before not in known["no_file_after"].get(program, ())][:most]


def _in_text(text: str, known: Mapping[str, Any], deadline: Deadline) -> dict[str, list[str]]:
    def paths(sources: list[str]) -> Iterator[str]:
        for each in patterns(sources):
            yield from (found.groupdict().get("path") or UNNAMED for found in each.finditer(text, deadline))

    return {name: list(paths(known[name]["match"])) for name in Effects._fields}
