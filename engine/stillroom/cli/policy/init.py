import shlex
from importlib.resources import files
from pathlib import Path

import click

from stillroom.cli import _shared as shared
from stillroom.cli.policy import _common as common
from stillroom.errors import InputError
from stillroom.paths import SCHEMAS


@click.command("init")
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True), default="policy.yaml")
@shared.json_option
def command(file: Path, as_json: bool) -> None:
    """Write a starter policy to FILE: policy.yaml unless given, or - for standard output."""
    starter = files("stillroom.authoring").joinpath("starter.yaml").read_text("utf-8")
    text = f"# yaml-language-server: $schema={(SCHEMAS / 'policy.schema.json').as_uri()}\n{starter}"
    if str(file) == "-":
        common.write_json({"text": text}) if as_json else shared.write(text)
        return
    file = file / "policy.yaml" if file.is_dir() else file
    if file.exists():
        raise InputError(f"{file} exists already; name another file")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, "utf-8")
    if as_json:
        common.write_json({"file": str(file), "text": text})
    else:
        common.say(
            f"Wrote {file}.",
            f"Test it:  stillroom policy test {shlex.quote(str(file))}",
            f"Use it:   export STILLROOM_POLICY={shlex.quote(str(file.absolute()))}",
        )
