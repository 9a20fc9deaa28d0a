"""``upcard simulate``: what a chart, a count or a cut card is worth, and its risk."""

from math import isfinite
from pathlib import Path
from typing import TYPE_CHECKING

import click
from msgspec.structs import asdict, replace

from upcard.cli._cluster import cluster_option, threads_option
from upcard.cli._options import (
    FILE,
    Whole,
    json_option,
    print_json,
    rounds_option,
    rules_options,
    seed_option,
)
from upcard.cli._progress import progress_bar
from upcard.game.errors import UpcardError
from upcard.game.rules import Rules
from upcard.support.text import counted, percent, printable, signed

if TYPE_CHECKING:
    from upcard.sim import Result, System

_ENOUGH_TO_MOVE = 999  # rounds; in fewer, a count might stay at 0 by chance


@click.command("simulate")
@rules_options()
@rounds_option(100_000_000, "How many to play, as in 1e9.")
@seed_option
@click.option(
    "--chart",
    "chart_file",
    type=FILE,
    metavar="FILE",
    help="Play this CSV, from 'upcard chart --out', in place of basic strategy.",
)
@click.option(
    "--count",
    metavar="hi-lo|TAGS",
    help="Count cards: hi-lo, or ten tags for the ace, 2 to 9 and the tens.",
)
@click.option(
    "--ramp",
    is_flag=False,
    flag_value="1-8",
    metavar="[RAMP]",
    help="Bets by true count: a spread (1-12), the bets from +1 up (1,2,4,8), counts with their"
    " bets (2:2,5:8), or flat. A bet of 0 sits out.  [default: 1-8]",
)
@click.option(
    "--indexes",
    metavar="FILE|none",
    help="A CSV of plays and insurance by true count.  [default: Hi-Lo's own, for Hi-Lo]",
)
@click.option(
    "--insure-at", type=int, metavar="COUNT", help="Take insurance from this true count up."
)
@click.option(
    "--bankroll",
    type=Whole(1, 10**12),
    help="In minimum bets, for the risk of ruin.  [default: the rules' chips]",
)
@click.option(
    "--trip",
    type=Whole(1, 10**6),
    default=10_000,
    help="The rounds that the bankroll must last, and that --plot draws.  [default: 10,000]",
)
@click.option(
    "--plot",
    type=FILE,
    metavar="FILE",
    help="Draw the bankroll, and the advantage by true count, as .png, .svg or .pdf.",
)
@threads_option
@cluster_option
@json_option
def command(
    rules: Rules,
    rounds: int,
    seed: int | None,
    chart_file: Path | None,
    count: str | None,
    ramp: str | None,
    indexes: str | None,
    insure_at: int | None,
    bankroll: float | None,
    trip: int,
    plot: Path | None,
    threads: int | None,
    cluster: str | None,
    as_json: bool,
) -> None:
    """Play millions of rounds to price a chart, a count or a cut card.

    One seat plays the dealer from real shoes. Amounts are in minimum bets. Ctrl-C stops early
    and prints the result so far.

    \b
    Examples:
      upcard simulate --rounds 1e9
      upcard simulate --chart mine.csv --seed 1
      upcard simulate --set decks=2 --set reshuffle_below=26 --count hi-lo
      upcard simulate --count hi-lo --ramp 1-12 --bankroll 1000 --plot risk.png
    """
    from upcard.sim import read_chart, simulate

    chart = read_chart(chart_file) if chart_file else None
    system = _system(rules, count, ramp, indexes, insure_at)
    bankroll = bankroll or rules.chips / rules.min_bet
    if plot:
        from upcard.report import plots

        plots.check_picture(plot)

    result: Result | None = None
    try:
        with progress_bar(rounds) as advance:

            def note(so_far: "Result") -> None:
                nonlocal result
                before, result = result, so_far
                advance(so_far.rounds - (before.rounds if before else 0))

            simulate(
                rules,
                rounds,
                chart=chart,
                system=system,
                seed=seed,
                threads=threads,
                cluster=cluster,
                progress=note,
            )
    except KeyboardInterrupt:
        click.echo("Stopped early." if result else "Stopped before any result.", err=True)
    if result and as_json:
        print_json(_as_json(result, bankroll, trip) | {"interrupted": result.rounds < rounds})
    elif result:
        click.echo("\n".join(_summary(result, bankroll, trip) + _by_count(result)))
    if not result or result.rounds < rounds:
        raise click.Abort
    if plot:
        from upcard.sim.simulation import prepare

        plots.draw(plot, prepare(rules, chart, system), result, bankroll, trip)
        click.echo(f"Drew {printable(str(plot))}.", err=True)


def _system(
    rules: Rules, count: str | None, ramp: str | None, indexes: str | None, insure_at: int | None
) -> "System | None":
    """Any of these options asks for a count, which is Hi-Lo unless another is named."""
    from upcard.strategy.counting import HI_LO
    from upcard.strategy.notation import read_ramp, read_tags
    from upcard.strategy.spreadsheets import read_indexes
    from upcard.strategy.system import System

    if all(option is None for option in (count, ramp, indexes, insure_at)):
        return None
    tags = HI_LO if count is None else read_tags(count)
    system = System.hi_lo(rules) if tags == HI_LO else System(tags=tags)
    if indexes is not None:
        plays, index = ([], None) if indexes.lower() == "none" else read_indexes(Path(indexes))
        system = replace(system, deviations=plays, insure_at=index)
    if insure_at is not None:
        if not rules.insurance:
            raise UpcardError("These rules offer no insurance: add --set insurance=true.")
        system = replace(system, insure_at=insure_at)
    if ramp is not None:
        low_bet, steps = read_ramp(ramp)
        system = replace(system, low_bet=low_bet, ramp=steps)
    return System(**asdict(system))  # checked afresh, which ``replace`` does not do


def _as_json(result: "Result", bankroll: float, trip: int) -> dict[str, object]:
    return asdict(result) | {
        "seed": str(result.seed),  # as everywhere, because JSON readers round large numbers
        "per_100": 100 * result.ev,
        "advantage": result.advantage,
        "n0": result.n0,
        "bankroll": bankroll,
        "risk_of_ruin": result.risk_of_ruin(bankroll),
        "trip": trip,
        "trip_risk_of_ruin": result.risk_of_ruin(bankroll, trip),
    }


def _summary(result: "Result", bankroll: float, trip: int) -> list[str]:
    ev, stderr = result.ev, result.stderr
    facts = {
        "Rounds": f"{result.rounds:,} (seed {result.seed})",
        "Result": f"{signed(ev, 5)}{_error(stderr, 5)} bets a round",
        "Per 100 rounds": f"{signed(100 * ev, 3)}{_error(100 * stderr, 3)} bets",
        "Hands": f"{percent(result.won)} won, {percent(result.lost)} lost,"
        f" {percent(result.pushed)} pushed",
    }
    if not result.played:
        del facts["Hands"]
    if result.sd > 0:
        facts["Standard deviation"] = f"{result.sd:,.3f} bets a round"
    if result.by_count and result.mean_bet:
        facts["Mean bet"] = f"{result.mean_bet:,.3f}"
        facts["Advantage"] = f"{signed(100 * result.advantage, 3)}% of the bets placed"
        facts["N0"] = counted(round(result.n0), "round") if ev > 0 else "none: the game loses"
    if result.sd > 0:
        facts["Risk of ruin"] = (
            f"{percent(result.risk_of_ruin(bankroll, trip), 1)} in {counted(trip, 'round')} and"
            f" {percent(result.risk_of_ruin(bankroll), 1)} ever,"
            f" with {round(bankroll, 2):,.15g} bets"
        )
    lines = [f"{name:20}{fact}" for name, fact in facts.items()]
    return [*lines, "", "A bet is the table's minimum, and ± is one standard error."]


def _by_count(result: "Result") -> list[str]:
    lines = [
        f"{signed(row.count):>10}{percent(row.rounds / result.rounds):>10}{row.bet:>7,.4g}"
        f"{signed(100 * row.advantage, 2):>11}%{_error(100 * row.stderr, 2)}"
        for row in result.by_count
    ]
    heading = f"{'True count':>10}{'Rounds':>10}{'Bet':>7}{'Advantage':>12}"
    note = "True counts are rounded down. The first and last rows take in all beyond them."
    if len(lines) == 1 and result.rounds > _ENOUGH_TO_MOVE:
        note = (
            "The count never moved before a bet: these rules shuffle too soon for one."
            "\nTo deal deeper, lower reshuffle_below, as in --set reshuffle_below=15."
        )
    return ["", heading, *lines, "", note] if lines else []


def _error(stderr: float, places: int) -> str:
    return f" ± {stderr:,.{places}f}" if isfinite(stderr) else ""
