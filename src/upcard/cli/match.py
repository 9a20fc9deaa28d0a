"""``upcard match``: bots ranked offline, on the same shoes."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import click

from upcard.cli._bots import complete_bots, timeout_option
from upcard.cli._cluster import cluster_option, threads_option
from upcard.cli._options import (
    Whole,
    history_option,
    json_option,
    print_json,
    rounds_option,
    rules_options,
    seed_option,
)
from upcard.cli._progress import progress_bar
from upcard.cli._server import Seconds
from upcard.game.rules import Rules
from upcard.support.text import printable

_TOP = 3
_BANK_SECONDS, _BANK_SECONDS_A_ROUND = 20, 0.002


@click.command("match")
@click.argument("bots", nargs=-1, required=True, metavar="BOT...", shell_complete=complete_bots)
@rounds_option(20_000, "Rounds for each bot.")
@rules_options("arena")
@seed_option
@history_option
@click.option(
    "--top", type=Whole(1, 10_000), help=f"Mistakes to list a bot.  [default: {_TOP}; all in JSON]"
)
@timeout_option
@click.option(
    "--time-bank",
    type=Seconds(0.001, 1_000_000),
    help="A bot's time for all its rounds.  [default: for a folder, 20 s and 2 ms a round]",
)
@threads_option
@cluster_option
@json_option
def command(
    bots: tuple[str, ...],
    rounds: int,
    rules: Rules,
    seed: int | None,
    history: Path | None,
    top: int | None,
    timeout: float,
    time_bank: float | None,
    threads: int | None,
    cluster: str | None,
    as_json: bool,
) -> int:
    """Rank bots by skill on the same shoes, and list their mistakes.

    A BOT is a built-in (basic, counter, simple, dealer, random), a Python file, or cmd:COMMAND.
    One that crashes or hangs is listed last, and the rest finish. Ctrl-C prints the result so far.
    The exit status is 1 if no bot finished.

    \b
    Examples:
      upcard match basic simple
      upcard match mybot.py basic --history match.jsonl
      upcard match "cmd:node mybot.js" basic --rules vegas
      upcard match counter basic --set decks=2 --rounds 1M --seed 7
    """
    from upcard.bots.match.entries import find_field
    from upcard.bots.match.run import Match
    from upcard.game.shuffles import short_seed
    from upcard.solver import chart
    from upcard.support.cluster import check_place

    check_place(threads, cluster)
    scratch = TemporaryDirectory(prefix="upcard-", ignore_cleanup_errors=True)
    field = find_field(bots, Path(click.get_current_context().with_resource(scratch)))
    if field.skipped:
        click.echo(
            printable(f"These are not bots, and were skipped: {', '.join(field.skipped)}"), err=True
        )
    if field.handed_in:
        click.echo(
            "Entries run with your own rights: they can read and change your files.", err=True
        )
        time_bank = time_bank or _BANK_SECONDS + _BANK_SECONDS_A_ROUND * rounds
    seed = short_seed() if seed is None else seed
    match = Match(
        field.entries,
        rules,
        chart(rules),
        rounds=rounds,
        seed=seed,
        timeout=timeout,
        time_bank=time_bank,
        history=history,
    )
    with _on_ctrl_c(match.stop), progress_bar(rounds * len(match.sources)) as advance:
        match.play(threads, cluster, advance, _show_printing)

    from rich.console import Console

    from upcard.bots.match.result import closing_notes, heading, match_json, remarks
    from upcard.report.match import match_report

    if as_json:
        print_json(match_json(match, top))
    else:
        console = Console(highlight=False, markup=False, emoji=False)
        about = {name: remarks(tally) for name, tally in match.tallies.items()}
        for part in match_report(
            heading(match), match.standings, about, top or _TOP, bool(history)
        ):
            console.print(part)
        for note in closing_notes(match):
            console.print(note, style="dim", soft_wrap=True)
    if match.stop.is_set():
        return 130
    return 0 if any(standing.finished for standing in match.standings) else 1


def _show_printing(name: str, line: str) -> None:
    print(f"{name} | {line}", file=sys.stderr)  # a progress bar redirects this to above itself


@contextmanager
def _on_ctrl_c(stop: Event) -> Iterator[None]:
    """The first Ctrl-C only sets ``stop``, so that no result is left half counted."""

    def stop_gently(*_: object) -> None:
        signal.signal(signal.SIGINT, usual)
        stop.set()

    usual = signal.signal(signal.SIGINT, stop_gently)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
