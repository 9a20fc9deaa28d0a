"""A bot that makes any legal bet and any legal move: the floor that every other should beat."""

import random

from upcard.bots.api import Betting, Turn
from upcard.game.moves import Move


def bet(table: Betting) -> int:
    return random.randint(table.min_bet, table.max_bet)


def play(turn: Turn) -> Move:
    return random.choice(turn.legal)


def insure(turn: Turn) -> bool:
    return random.random() < 0.5


def surrender_early(turn: Turn) -> bool:
    return random.random() < 0.5
