"""``upcard learn``: the first lesson."""

import click


@click.command("learn")
def command() -> None:
    """Learn the game in five minutes of guided hands.

    It covers totals, the dealer's rule, blackjack, a push, each move, insurance and even money.
    Nothing is saved, and your bankroll is not used.

    \b
    Examples:
      upcard learn
    """
    from upcard.terminal.lesson import teach
    from upcard.terminal.talk import Talk

    teach(Talk())
