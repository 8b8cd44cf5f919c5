import click

from stillroom.cli import _shared as shared
from stillroom.policy.schema import policy_schema


@click.command("schema")
@click.option("--json", is_flag=True, expose_value=False, help="The output is always JSON.")
def command() -> None:
    """Print the JSON Schema of a policy file, for an editor's completion and hover."""
    shared.write_json(policy_schema())
