from pathlib import Path

import click

from stillroom.policy import loader
from stillroom.policy.problems import PolicyError


@click.group("policy")
def command() -> None:
    """Write and check policies."""


@command.command()
@click.argument("files", nargs=-1, type=click.Path(path_type=Path))
def validate(files: tuple[Path, ...]) -> None:
    """Check policy files."""
    try:
        for file in files or [None]:
            loader.load(file, check_built_ins=True)
    except PolicyError as error:
        click.echo(error)
        raise SystemExit(1) from None
