"""``upcard drill``: quick questions on strategy and on counting."""

import click

from upcard.cli._options import SEED, Whole, rules_options
from upcard.game.rules import Rules

_TOPICS = ("strategy", "hard", "soft", "pairs", "count", "running", "true", "bet")


@click.command("drill")
@click.argument(
    "topic", type=click.Choice(_TOPICS, case_sensitive=False), default="strategy", metavar="[TOPIC]"
)
@rules_options()
@click.option(
    "--questions",
    "-n",
    type=Whole(1, 10**6),
    default=20,
    show_default=True,
    help="How many to ask.",
)
@click.option("--seed", type=SEED, help="The same seed and answers bring the same questions.")
def command(topic: str, rules: Rules, questions: int, seed: int | None) -> None:
    """Practise basic strategy or the Hi-Lo count with quick questions.

    What you get wrong comes back, and the costlier the mistake, the more often.

    \b
    TOPIC is one of:
      strategy           any hand against any upcard (the default)
      hard, soft, pairs  only those hands
      count              Hi-Lo in three stages: running, true, then bet
      running            keep the running count as cards are dealt
      true               turn a running count into a true count
      bet                size a bet by the count

    \b
    Examples:
      upcard drill
      upcard drill soft --set hit_soft_17=true
      upcard drill count --questions 30
    """
    from upcard.terminal.drills import drill
    from upcard.terminal.talk import Talk

    drill(Talk(), topic, rules, questions, seed)
