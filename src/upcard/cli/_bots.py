"""What the commands that take a BOT share."""

from typing import Any

import click
from click.shell_completion import CompletionItem

from upcard.game.errors import quote

_SHORTEST, _LONGEST = 0.1, 3600


def complete_bots(ctx: click.Context, param: click.Parameter, typed: str) -> list[Any]:
    from upcard.bots.loader import BUILT_IN

    return [name for name in BUILT_IN if name.startswith(typed)] or [CompletionItem(typed, "file")]


def _check_timeout(ctx: click.Context, param: click.Parameter, seconds: float) -> float:
    if not _SHORTEST <= seconds <= _LONGEST:  # click's own range lets "nan" through
        raise click.BadParameter(f"{quote(seconds)} is not from {_SHORTEST} to {_LONGEST:,}.")
    return seconds


timeout_option = click.option(
    "--timeout",
    type=float,
    default=3,
    show_default=True,
    metavar="SECONDS",
    callback=_check_timeout,
    help="How long a bot may take over one answer.",
)
