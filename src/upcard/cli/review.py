"""``upcard review``: skill and luck in a history, or in your own play so far."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from upcard.cli._options import FILE, Whole, json_option, print_json
from upcard.cli._progress import progress_bar
from upcard.game.errors import UpcardError, either, quote
from upcard.support.text import counted, printable

if TYPE_CHECKING:
    from upcard.skill.review import Review

_TOP = 5
_WARNINGS = 5  # ``upcard replay`` lists every fault
_NAMES = 10


@click.command("review")
@click.argument("file", type=FILE, required=False)
@click.option("--exact", is_flag=True, help="Judge by the cards really unseen, not by the chart.")
@click.option("--player", metavar="NAME", help="Review only this player.")
@click.option(
    "--top", type=Whole(1, 10_000), help=f"List this many mistakes.  [default: {_TOP}; all in JSON]"
)
@json_option
def command(
    file: Path | None, exact: bool, player: str | None, top: int | None, as_json: bool
) -> int:
    """Show winnings, luck and the costliest mistakes.

    FILE is any history. Without one, it shows your own progress at the full-screen table.
    Rounds that do not add up are left out, and the exit status is then 1.

    \b
    Examples:
      upcard review
      upcard review games.jsonl
      upcard review contest.jsonl --player counter --exact
    """
    if file is None:
        if exact or player is not None or top:
            raise UpcardError(
                "--exact, --player and --top need a history: upcard review FILE."
                " To make one, play with --history FILE."
            )
        from upcard.terminal.report import progress_json, show_progress

        if as_json:
            print_json(progress_json())
        else:
            show_progress()
        return 0

    from upcard.report.review import player_json
    from upcard.skill.review import Review

    review = Review(exact, player)
    faults = _read(file, review)
    if player is not None and not review.players:
        raise UpcardError(f"Nobody in {file} is called {quote(player)}.{_choices(review.names)}")
    if as_json:
        players = [player_json(player, top) for player in review.players]
        print_json({"version": 1, "exact": exact, "faults": faults, "players": players})
    else:
        _show(file, review, top or _TOP)
    return 1 if faults else 0


def _read(file: Path, review: "Review") -> int:
    """Give the review every round that adds up, and return the number of faults."""
    from upcard.history.reader import Fault, read_history

    faults = done = 0
    warnings: list[str] = []
    with progress_bar(_lines_in(file), "lines") as advance:
        for item in read_history(file):
            advance(item.line - done)
            done = item.line
            if not isinstance(item, Fault):
                review.add(item)
                continue
            faults += not item.cut
            if len(warnings) < _WARNINGS:
                warnings.append(f"Warning: {file}, line {item.line:,}: {item.message}")
    if faults > _WARNINGS:
        warnings.append(f"For all {counted(faults, 'fault')}, run: upcard replay {file} --quiet")
    for warning in warnings:
        click.echo(printable(warning), err=True)
    return faults


def _lines_in(file: Path) -> int:
    """The length of the progress bar. A pipe can be read only once, so it is not counted."""
    from upcard.history.lines import check_is_history

    if not (sys.stderr.isatty() and file.is_file()):
        return 0
    check_is_history(file)  # a file of another kind is refused without reading it all
    with file.open("rb") as lines:
        return sum(1 for _ in lines)


def _choices(names: set[str]) -> str:
    if len(names) > _NAMES:
        return f" Leave out --player to list its {len(names):,} players."
    return f" Choose {either(map(quote, sorted(names)))}." if names else " It has no rounds."


def _show(file: Path, review: "Review", top: int) -> None:
    from rich.console import Console
    from rich.text import Text

    from upcard.report.review import review_report

    console, players = Console(highlight=False), review.players
    if not players:
        console.print(Text(printable(f"{file} has no rounds to review.")), soft_wrap=True)
        return
    for paragraph in review_report(review, top):
        console.print(paragraph)
        console.print()
    judge = "the cards really unseen" if review.exact else "the chart; --exact counts the cards"
    notes = [f"Intervals are 95%. Moves are judged by {judge}."]
    if any(player.score.raw.stderr is None for player in players):
        notes.append("An interval shows ? until a second shoe has been played.")
    if worst := next((m for player in players for m in player.mistakes.costliest(1)), None):
        notes.append(f"To see an example: upcard replay {file} --round {worst.round}")
    for note in notes:
        console.print(Text(printable(note), "dim"), soft_wrap=True)
