"""A split, with all its resplits, as a weighted sum of single hands.

When each hand is played without regard to the others, the cards that those others draw change
nothing on average, and so can be left in the shoe. All that counts is what is known of their
second cards: that each was a pair card (so it was resplit) or was not. And "not a pair card" is
"any card" less "a pair card". So every term is one hand, from a shoe that is short of some pair
cards. The weights are polynomials in t, where t to the power k stands for k more pair cards gone.
"""

from functools import cache, lru_cache

import numpy as np

from upcard.game.cards import Card
from upcard.game.hands import Hand
from upcard.game.moves import SPLIT, legal_moves
from upcard.game.rules import Rules
from upcard.solver.graphs import Floats


@lru_cache(maxsize=1024)
def most_hands_from(rules: Rules, card: Card, hands: int) -> int:
    """How many hands a pair of this card can become, at a seat that holds ``hands`` with it."""
    pair = Hand.of([card, card], from_split=True)
    most = 2
    while SPLIT in legal_moves(rules, pair, hands + most - 1):
        most += 1
    return most


@cache
def split_terms(most_hands: int) -> Floats:
    """For k = 0, 1, 2 ... pair cards gone besides the first two, a row of two weights.

    The first is for a hand that starts with one pair card and is never resplit. The second is
    for the part of that hand's value in which it draws another pair card, to be taken off again.
    """
    powers = 2 * most_hands - 3
    kept, resplit = np.zeros(powers), np.zeros(powers)

    def deal(hands: int, waiting: int, seen: Floats) -> None:
        if hands == most_hands:
            kept[:] += waiting * seen
        elif waiting:
            kept[:] += seen
            resplit[:] += seen
            pair_card = np.roll(seen, 1)  # times t
            deal(hands, waiting - 1, seen - pair_card)
            deal(hands + 1, waiting + 1, pair_card)

    deal(2, 2, np.eye(powers)[0])
    return np.column_stack([kept, resplit])
