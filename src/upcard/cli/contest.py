"""``upcard contest``."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from upcard.cli._options import FILE, Whole, rounds_option
from upcard.cli._server import Seconds, log, server_options
from upcard.game.errors import UpcardError, either
from upcard.game.rules import Rules

if TYPE_CHECKING:
    from upcard.arena.contest.contest import Contest
    from upcard.arena.contest.ledger import Ledger
    from upcard.skill.standings import Standing

_TERMS = ("rounds", "timeout", "time_bank", "start_with")
_PLACE = ("host", "port", "web_port")
_FREE_ON_RESUME = (*_PLACE, "pace", "results", "resume", "competition")


@click.command("contest")
@server_options
@rounds_option(5_000, "Rounds for each bot.")
@click.option("--start-with", type=Whole(1, 200), help="Start as soon as this many bots are in.")
@click.option(
    "--time-bank",
    type=Seconds(0.001, 1_000_000),
    help="For a bot's whole contest.  [default: by the rounds and the bots]",
)
@click.option(
    "--results", type=FILE, metavar="FILE", help="Write the ranking (.json or .csv), then exit."
)
@click.option("--resume", is_flag=True, help="Go on with the last contest, on its own terms.")
@click.option("--competition", is_flag=True, expose_value=False, help="Always on in a contest.")
def command(
    rules: Rules,
    seed: int | None,
    history: Path | None,
    results: Path | None,
    resume: bool,
    **options: Any,
) -> None:
    """Hold a contest for bots, and rank them by skill, not luck.

    Bots join a lobby. When you start it, each plays the same number of rounds from its own
    secret shoes, while the page shows a live leaderboard and then a podium.

    \b
    Examples:
      upcard contest --host 0.0.0.0
      upcard contest --rounds 10000 --start-with 30 --results results.csv
      upcard contest --resume
    """
    import asyncio

    from upcard.arena.contest.contest import Contest
    from upcard.arena.contest.ledger import latest_ledger, new_ledger
    from upcard.arena.contest.results import check_results_file
    from upcard.arena.settings import Settings
    from upcard.game.shuffles import secret_seed, seed_hash
    from upcard.history.writer import HistoryWriter

    terms = {name: options.pop(name) for name in (*_TERMS, *_PLACE)}
    given = _given_options()
    if resume:
        ledger = latest_ledger()
        ledger.results = str(results.resolve()) if results else ledger.results
        for name in given.keys() & _PLACE:
            setattr(ledger, name, terms[name])
        rules = Rules().replace(**ledger.rules)
        if not Path(ledger.history).is_file():
            raise UpcardError(f"Cannot resume without the contest's history, {ledger.history}.")
    else:
        ledger = new_ledger(
            rules, secret_seed() if seed is None else seed, history, results, **terms
        )
    if ledger.results:
        check_results_file(Path(ledger.results), Path(ledger.history))
    options |= {name: getattr(ledger, name) for name in (*_PLACE, "timeout")}
    settings = Settings(rules, competition=True, coach=False, **options)
    promise = seed_hash(int(ledger.seed))
    with (
        ledger.claimed(),
        HistoryWriter(Path(ledger.history), rules, "contest", promise, ledger.id) as writer,
        log() as say,
    ):
        if resume:
            if fixed := [flag for name, flag in given.items() if name not in _FREE_ON_RESUME]:
                say(f"The contest keeps its own terms, whatever is given for {either(fixed)}.")
            say(f"Replaying {ledger.history} ...")
        if int(ledger.seed) < 2**64 or rules.shuffle == "classic":
            say("Warning: a short --seed or shuffle=classic lets a bot work out the cards.")
        contest = Contest(settings, say, ledger, writer, lambda final: _publish(say, ledger, final))
        asyncio.run(_hold(contest))


def _given_options() -> dict[str, str]:
    """The options that were typed: each one's flag, by its name."""
    context = click.get_current_context()
    return {
        option.name: option.opts[0]
        for option in context.command.params
        if option.name and context.get_parameter_source(option.name) is ParameterSource.COMMANDLINE
    }


async def _hold(contest: "Contest") -> None:
    import asyncio
    from threading import Thread

    from upcard.arena.server import serve

    loop = asyncio.get_running_loop()

    def start() -> None:
        try:
            contest.start()
        except UpcardError as error:
            contest.say(str(error))

    def wait_for_enter() -> None:
        with suppress(OSError, RuntimeError):
            while os.read(0, 1024):
                loop.call_soon_threadsafe(start)

    if not _in_background():
        Thread(target=wait_for_enter, daemon=True).start()
    await serve(contest)


def _in_background() -> bool:
    """A shell stops a background job that reads from the terminal."""
    if sys.platform != "win32" and os.isatty(0):
        with suppress(OSError):
            return os.tcgetpgrp(0) != os.getpgrp()
    return False


def _publish(say: Callable[[str], None], ledger: "Ledger", standings: list["Standing"]) -> None:
    from rich.console import Console

    from upcard.arena.contest.results import verdict, write_results
    from upcard.report.standings import standings_table

    console = Console(highlight=False)
    with console.capture() as table:
        console.print(standings_table(standings))
    say(f"\n{table.get()}\n{verdict(standings)}")
    say(f"The seed was {ledger.seed}. Verify every card with:")
    say(f'  upcard replay --quiet "{ledger.history}"')
    if ledger.results:
        try:
            write_results(Path(ledger.results), ledger, standings)
        except UpcardError as error:
            again = "Nothing is lost. Write them with: upcard contest --resume --results FILE"
            raise UpcardError(f"{error} {again}") from None
        say(f"The results are in {ledger.results}.")
    else:
        say("The podium stays on the page. Ctrl-C closes the contest.")
