import re
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from stillroom.cli import _shared as shared
from stillroom.engine import Engine
from stillroom.errors import InputError
from stillroom.store.protocol import Counts
from stillroom.systems.ledger import Ledger, MessageChange, Request, Session, Usage

_LISTED_SESSIONS = 20
_USAGE = ("input", "cached", "share\ncached", "output")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@click.command("stats")
@click.option("--session", help="Only this session, with its requests. A part of its name will do.")
@click.option("--request", "number", type=int, help="Show what was changed in this request of the session.")
@click.option("--tenant", help="The tenant of a team's store. A part of its name will do.")
@click.option("--reset", is_flag=True, help="Set the counts to zero.")
@shared.policy_option
@shared.json_option
def command(
    session: str | None, number: int | None, tenant: str | None, reset: bool, policy: Path | None, as_json: bool
) -> None:
    """Show tokens saved by rule, net of recalls, and the tokens that the provider reported by session.

    A rule that is often recalled cuts too much.
    """
    engine = Engine.load(policy)
    if tenant:
        known = set(engine.store.tenants())
        if (tenant := _full_name(tenant, known)) not in known:
            raise InputError(f"the store has no tenant '{tenant}'; `stillroom stats` lists those that it has")
        engine = Engine(engine.policy, store=engine.store.for_tenant(tenant))
    statistics, ledger = engine.store.statistics, Ledger(engine.context)
    if session and not reset:
        session = _full_name(session, {*statistics.by("session"), *(each.name for each in ledger.sessions())})
    if number is not None:
        if not session or reset:
            raise click.UsageError("--request needs --session, and cannot be combined with --reset")
        _show_request(ledger.changes(session, number), ledger.requests(session)[number - 1], as_json)
        return
    if reset:
        statistics.reset(session)
        ledger.reset(session)
    total, rules = statistics.total(session), statistics.by("rule", session)
    sessions = [each for each in ledger.sessions() if session in (None, each.name)]
    requests = ledger.requests(session) if session else []
    tenants = [] if tenant else list(filter(None, engine.store.tenants()))
    if as_json:
        groups = {"rules": rules, "sessions": statistics.by("session", session), "days": statistics.by("day", session)}
        listed = {group: {name: counts.as_json() for name, counts in rows.items()} for group, rows in groups.items()}
        reported = {"reported": [each.as_json() for each in sessions], "requests": [it.as_json() for it in requests]}
        shared.write_json({"total": total.as_json(), **listed, **reported, "tenants": tenants})
        return
    if session and not (rules or sessions):
        shared.write(f"Nothing is recorded for the session '{session}'.\n")
    else:
        _print_rules(rules, total)
    if sessions:
        _print_sessions(sessions)
    if requests:
        _print_requests(requests)
    if tenants:
        click.echo("\n  ".join(["Each tenant has figures of its own; name one with --tenant:", *tenants]))


def _full_name(part: str, names: set[str]) -> str:
    found = {part} & names or {name for name in names if name.endswith(f"/{part}")}
    found = found or {name for name in names if part in name}
    if len(found) > 1:
        raise InputError(f"'{part}' is a part of several names: {', '.join(sorted(found)[:5])}")
    return next(iter(found), part)


def _print_rules(rules: dict[str, Counts], total: Counts) -> None:
    def row(name: str, counts: Counts) -> list[str]:
        return [name, *(f"{value:,}" for value in counts.as_json().values())]

    rows = [row(rule or "(none)", counts) for rule, counts in sorted(rules.items(), key=lambda row: -row[1].saved)]
    _print_table(["rule", *(name.replace("_", "\n") for name in total.as_json())], rows, row("total", total))


def _print_sessions(sessions: Sequence[Session]) -> None:
    shown = sessions[:_LISTED_SESSIONS]
    rows = ([each.name, _when(each.at), f"{each.requests:,}", *_figures(each.usage)] for each in shown)
    _print_table(["session", "last", "requests", *_USAGE], rows)
    if older := len(sessions) - len(shown):
        click.echo(f"--json lists {older:,} older sessions too.")


def _print_requests(requests: Sequence[Request]) -> None:
    rows = (
        [
            f"{each.number} {each.note}".strip(),
            _when(each.at),
            f"{each.sent:,}/{each.given:,}",
            f"{each.changes:,}",
            *_figures(each.usage),
        ]
        for each in requests
    )
    _print_table(["request", "time", "messages\nsent", "changes", *_USAGE], rows)


def _show_request(changes: Sequence[MessageChange], request: Request, as_json: bool) -> None:
    if as_json:
        shared.write_json({"request": request.as_json(), "changes": [change._asdict() for change in changes]})
        return
    _print_requests([request])
    for change in changes:
        text = f":\n{_CONTROLS.sub('�', change.text)}" if change.text else ""
        shared.write(f"--- {change.title}{text}\n\n")
    shared.write("All other messages were sent as they came.\n" if changes else "Nothing was changed.\n")


def _when(at: float) -> str:
    return time.strftime("%m-%d %H:%M", time.localtime(at))


def _figures(usage: Usage | None) -> list[str]:
    if not usage:
        return ["-"] * len(_USAGE)
    return [f"{usage.input:,}", f"{usage.cached:,}", f"{usage.cached / (usage.input or 1):.0%}", f"{usage.output:,}"]


def _print_table(titles: Sequence[str], rows: Iterable[Sequence[str]], totals: Sequence[str] = ()) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE, show_footer=bool(totals), pad_edge=False, collapse_padding=True)
    first, *footers = totals or [""] * len(titles)
    table.add_column(titles[0], first, overflow="fold")
    for title, footer in zip(titles[1:], footers, strict=True):
        table.add_column(title, footer, justify="right", no_wrap=True)
    for row in rows:
        table.add_row(*row)
    Console(markup=False, emoji=False).print(table)
