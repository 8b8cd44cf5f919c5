from stillroom.spec import Schema, array, integer, mapping, pattern, record, some, text

_WORDS = text("A word.")
_COMMANDS = text("A program, with any subcommands and options.")


def _signs(doc: str) -> Schema:
    return record(
        doc,
        families=array("Families of tools that do this to the file that they name.", text("A family.")),
        actions=array("Values of a tool's `command` argument that do, whatever its family.", _WORDS),
        commands=array("Shell commands that do this to the files that they name.", _COMMANDS),
        match=some(pattern("Found in a command line or a patch that does. A group `path` names the file.")),
    )


SETTINGS = {
    "tools": record(
        "What is known about the host's tools.",
        families=mapping("Tool names by family, as globs. The first family that fits wins.", array("Names.", _WORDS)),
        dispatchers=array("Tools that run another, named at the end of their `id` argument, with `args`.", _WORDS),
        command_args=array("Arguments that hold a shell command.", _WORDS),
        script_args=array("Arguments of a shell tool that hold a script, which calls other tools.", _WORDS),
        script_tool=pattern("Finds the name of a tool that such a script calls.") | {"minLength": 1},
        script_command=pattern("Finds a command that such a script runs, with its quotes.") | {"minLength": 1},
        query_args=array("Arguments that say what the agent is looking for; they join the intent.", _WORDS),
        path_args=array("Arguments that hold a file's path.", _WORDS),
        exit_code=some(
            pattern("How a host gives a command's exit code, with a group `code`.") | {"namedGroup": "code"}
        ),
        exit_code_chars=integer("How far from either end of an output that is looked for.", 1),
    ),
    "shell": record(
        "How a command line is read.",
        shells=array("Programs that run a command line.", _WORDS),
        shell_option=pattern("Their option that the line follows, such as `-c`.") | {"minLength": 1},
        wrappers=array("Commands that run another, such as `sudo`; the inner one is matched.", _COMMANDS),
        wrapper_options=array("Options of wrappers that take a value.", _WORDS),
        remotes=mapping(
            "Commands that run another on the machine or container that they name first, such as `ssh`.",
            array("Its options that take a value.", _WORDS),
        ),
        filters=array("Commands that pass lines on in a pipe, leaving the output to the command before.", _COMMANDS),
        silent=array("Commands that print nothing.", _COMMANDS),
    ),
    "effects": record(
        "What a call does to files. The distiller, the history, the capsule and the write guard all go by this.",
        read=_signs("Calls that show a file."),
        change=_signs("Calls that change a part of a file."),
        replace=_signs("Calls that write a whole file."),
        file=pattern("A command's argument that could be a file."),
        first_is_no_file=array("Programs whose first argument is a script or a subcommand.", _WORDS),
        no_file_after=mapping("By program, the options whose value is not such a file.", array("Options.", _WORDS)),
        most_files=mapping(
            "By command, how many of its first arguments are such files: 0 if it is given a patch to apply.",
            integer("How many.", 0),
        ),
    ),
}

RETIRED = {
    "openclaw.exit_code": "tools.exit_code+",
    "guard.families": "effects.change.families+",
    "guard.writing_command": "effects.change.match+",
    "capsule.files.families": "effects.change.families+",
    "capsule.files.edited": "effects.change.match+",
    "capsule.files.read": "effects.read.match+",
    "capsule.files.searches": None,
    "capsule.files.arguments": None,
    "history.working_set.readers": "effects.read.families+",
    "history.working_set.writers": "effects.change.families+",
    "history.working_set.replacers": "effects.replace.families+",
    "history.working_set.viewing_actions": "effects.read.actions+",
    "history.working_set.reading_commands": "effects.read.commands+",
    "history.working_set.patched_files": None,
}
