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
    if str(file) != "-":
        _save(file / "policy.yaml" if file.is_dir() else file, text, as_json)
    elif as_json:
        common.write_json({"text": text})
    else:
        shared.write(text)


def _save(file: Path, text: str, as_json: bool) -> None:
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
