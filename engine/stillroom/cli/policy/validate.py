from pathlib import Path

import click

from stillroom.cli.policy import _common as common


@click.command("validate")
@common.files_argument
def command(files: tuple[Path, ...]) -> None:
    """Check policy files."""
    common.valid_subjects(files, False, "*", False)
