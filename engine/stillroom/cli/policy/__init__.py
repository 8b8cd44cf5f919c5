import click

from stillroom.spec import modules_of


@click.group("policy")
def command() -> None:
    """Write and check policies."""


for _module in modules_of(__name__):
    command.add_command(_module.command)
