from pathlib import Path
from typing import Any, BinaryIO

import click

from stillroom.cli import _shared as shared
from stillroom.engine import Engine


@click.command("distill")
@click.argument("file", type=click.File("rb"), default="-")
@shared.call_options
@shared.session_option
@shared.policy_option
@shared.json_option
def command(file: BinaryIO, call: dict[str, Any], session: str | None, policy: Path | None, as_json: bool) -> None:
    """Distil FILE, or standard input."""
    engine = Engine.load(policy)
    view = engine.distill(shared.read_input(file, engine), session=session, **call)
    if as_json:
        shared.write_json(
            {key: getattr(view, key) for key in ("text", "ref", "rule", "tokens_in", "tokens_out", "error")}
        )
    else:
        shared.write_view(view)
