"""The `deskhand` command."""

import gc

import typer

from bot.cli import admin, functions, requests, serving, transfer, usage

cli = typer.Typer(
    help="A self-hosted assistant for Slack and Teams: one message, one checked plan, one Confirm.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    serving.serve,
    serving.demo,
    requests.ask,
    requests.plan,
    requests.run,
    functions.functions,
    usage.usage,
    admin.doctor,
    admin.teams_package,
    admin.backup,
    admin.restore,
    admin.erase,
):
    cli.command()(command)
cli.add_typer(transfer.imports, name="import")
cli.add_typer(transfer.exports, name="export")


def main() -> None:
    # Start-up makes many objects that stay, and the default has the collector walk them again and again.
    gc.set_threshold(50_000)
    try:
        cli(prog_name="deskhand")
    finally:
        gc.freeze()
