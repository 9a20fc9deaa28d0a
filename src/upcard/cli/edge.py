"""``upcard edge``: the house edge, and what each rule does to it."""

import click

from upcard import solver
from upcard.cli._options import json_option, print_json, rules_options, state_game
from upcard.cli._shoe import shoe_left, shoe_options
from upcard.game.rule import as_typed
from upcard.game.rules import Rules
from upcard.solver.changes import Change, rule_changes
from upcard.support.text import counted, percent, signed
from upcard.terminal.talk import Talk

_PLACES = 3


@click.command("edge")
@shoe_options
@click.option("--brief", is_flag=True, help="Leave out what changing each rule would do.")
@rules_options()
@json_option
def command(
    counts: str | None, seen: tuple[str, ...], brief: bool, rules: Rules, as_json: bool
) -> None:
    """Give the house edge, and what changing each rule would do.

    It is exact for the next round from the shoe, played perfectly for the very cards held.

    \b
    Examples:
      upcard edge
      upcard edge --rules european --set decks=2
      upcard edge --rules classic --seen "5 5 6 4 2"
      upcard edge --shoe 4,4,4,4,0,4,4,4,4,16 --brief --json
    """
    shoe = shoe_left(rules, counts, seen)
    value = solver.expected_value(rules, shoe)
    changes = () if brief else rule_changes(rules, shoe)
    state_game(rules, as_json)
    if as_json:
        # Unlike -value, this never gives -0.0.
        print_json({"ev": value, "house_edge": 0 - value, "changes": list(changes)})
        return
    talk = Talk()
    source = counted(sum(shoe), "card") if shoe else counted(rules.decks, "full deck")
    talk.write(talk.paint(f"House edge: {percent(-value, _PLACES)}", bold=True))
    talk.say(
        f"From {source}, the best play {'wins' if value > 0 else 'loses'}"
        f" {abs(value) * 100:.{_PLACES}f} chips for every 100 bet."
    )
    if not brief:
        talk.write()
        _show_changes(talk, value, list(changes))


def _show_changes(talk: Talk, value: float, changes: list[Change]) -> None:
    values = {
        " ".join(f"{key}={as_typed(to)}" for key, to in change.settings.items()): change.ev
        for change in changes
    }
    width = max(map(len, values))
    talk.write(talk.paint(f"{'With --set':{width}}  {'Edge':>9}  {'Change':>9}", bold=True))
    for settings, changed in values.items():
        if changed is None:
            talk.write(f"{settings:{width}}  " + talk.paint("the shoe could run out", dim=True))
            continue
        rise = round((value - changed) * 100, _PLACES)
        colour = "red" if rise > 0 else "green" if rise else None
        change = talk.paint(f"{signed(rise, _PLACES) + '%':>9}", fg=colour)
        talk.write(f"{settings:{width}}  {percent(-changed, _PLACES):>9}  {change}")
    talk.write()
    talk.say("A change below zero helps the player.")
