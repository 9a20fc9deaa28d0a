"""What is left on the ordinary screen once the table has gone."""

from collections.abc import Iterator
from contextlib import suppress

from rich.console import Console
from rich.text import Text

from upcard.game.round import Round
from upcard.support.text import printable, signed
from upcard.terminal.full.controls import Controls
from upcard.terminal.player import SEAT, parting_words
from upcard.terminal.report import habits_table, luck_and_skill

_PATIENCE = 5  # seconds; enough to solve a chart, though not always to compile the solver


def say_farewell(controls: Controls, stood_on: Round | None) -> None:
    """``stood_on`` is the round that the player walked away from."""
    console, sitting, coaching = Console(highlight=False), controls.sitting, controls.coaching
    with suppress(KeyboardInterrupt):
        list(coaching.collect(0.1))
        if coaching.waiting:
            with console.status("The coach is looking over your last moves"):
                list(coaching.collect(_PATIENCE))
    coaching.stop()

    for line in _summary(controls, stood_on):
        console.print(Text(line))
    if habits := sitting.progress.habits(sitting.rules):
        console.print("", Text("Your costliest habits", "bold"), habits_table(habits), sep="\n")
        console.print(Text("\n'upcard drill' works on them; 'upcard review' shows your progress."))
    for trouble in controls.troubles:
        Console(stderr=True).print(Text(printable(trouble)), soft_wrap=True)


def _summary(controls: Controls, stood_on: Round | None) -> Iterator[str]:
    sitting, coaching, score = controls.sitting, controls.coaching, controls.sitting.score
    if stood_on:
        yield f"You left in mid-round, so you stood: {signed(stood_on.net[SEAT])}."
    yield parting_words(sitting.chips, score.rounds, score.net)
    if sitting.practice:
        yield "This was practice, so your saved bankroll is as it was."
    if score.rounds:
        yield luck_and_skill(score)
    yield from coaching.summary()
    yield from controls.spot_checks.summary()
