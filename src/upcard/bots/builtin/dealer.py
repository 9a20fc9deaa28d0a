"""A bot that bets the minimum and plays as the dealer must."""

from upcard.bots.api import Turn, hand_of
from upcard.game.moves import HIT, STAND, Move, dealer_draws


def play(turn: Turn) -> Move:
    return HIT if HIT in turn.legal and dealer_draws(turn.rules, hand_of(turn)) else STAND
