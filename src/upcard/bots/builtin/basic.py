"""Basic strategy for the table's own rules. It bets the minimum and never takes insurance."""

from upcard.bots.api import Turn, hand_of
from upcard.game.moves import SURRENDER, Move
from upcard.game.rules import Rules
from upcard.solver import chart


def prepare(rules: Rules) -> None:
    chart(rules)


def play(turn: Turn) -> Move:
    return chart(turn.rules).move(hand_of(turn), turn.upcard, turn.legal)


def surrender_early(turn: Turn) -> bool:
    return play(turn) is SURRENDER
