"""The sample bot of the 2015 talk. It never looks at the upcard."""

import random

from upcard.bots.api import Betting, Turn
from upcard.game.moves import DOUBLE, HIT, SPLIT, STAND, Move


def bet(table: Betting) -> int:
    return random.randint(table.min_bet, table.max_bet)


def play(turn: Turn) -> Move:
    if 9 <= turn.total <= 11 and DOUBLE in turn.legal:
        return DOUBLE
    if turn.total > 8 and SPLIT in turn.legal:
        return SPLIT
    return HIT if turn.total < 16 and HIT in turn.legal else STAND
