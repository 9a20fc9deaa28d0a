"""The rules as arrays, for compiled code. Every entry is found by asking ``game/``.

A kernel takes these as arguments and never as globals: Numba would freeze a global into its
cache, and go on using it after the engine had changed.

A hand's *state* is its total and softness as one small number. Axes for cards run from 0 for an
ace to 9 for a ten, like ``Counts``.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from upcard.game.cards import card_of
from upcard.game.hands import Hand
from upcard.game.modelled import BOTH, Modelled
from upcard.game.moves import Move, dealer_draws, legal_moves, offers_insurance, peeks_for
from upcard.game.payouts import Outcome, odds, outcome_of
from upcard.game.rules import Rules

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

# States 0 to 21 are the hard totals, and 0 is a hand with no cards.
BUST = 22
SOFT = 12  #: added to a soft total, so that soft 11 to 21 are states 23 to 33
NATURAL = 34  #: 21 on two unsplit cards; it is paid as the rules say, blackjack or not
STATES = 35

# Besides its state, a hand's moves depend on where it came from and on its shape.
DEALT, FROM_SPLIT, FROM_SPLIT_ACES = ORIGINS = range(3)
TWO_CARDS, PAIR, MORE_CARDS = SHAPES = range(3)

#: A set of moves is the sum of their bits.
BITS = {move: 1 << place for place, move in enumerate(Move)}

CARDS = tuple(card_of(value) for value in range(1, 11))

MODELLED = Modelled(
    "The solver",
    decks=range(1, 13),
    hit_soft_17=BOTH,
    dealer_peeks=BOTH,
    blackjack_pays=("3:2", "6:5", "1:1", "none"),
    double_on=("any", "9-11", "10-11"),
    double_after_split=BOTH,
    double_any_cards=BOTH,
    double_for_less=BOTH,
    max_hands=range(1, 5),
    split_aces=BOTH,
    resplit_aces=BOTH,
    hit_split_aces=BOTH,
    surrender=("none", "late"),
    insurance=BOTH,
)


class Transitions(NamedTuple):
    """One set of rules, for a seat whose chips cover every move."""

    after: Ints  #: [state, card]: the state after drawing; never NATURAL, which takes two cards
    dealer_draws: Flags  #: [state]
    legal: Ints  #: [origin, hands that the seat holds, shape, state]: a set of moves
    pays: Floats  #: [the player's state, the dealer's]: won for each chip staked
    surrender_pays: float
    peeks_for: Ints  #: [upcard]: the hole card that ends the round at once, or -1
    insured: Flags  #: [upcard]: insurance is offered


def state_of(hand: Hand) -> int:
    """A hand's state, by its total alone."""
    return BUST if hand.bust else hand.total + SOFT * hand.soft


def origin_of(hand: Hand) -> int:
    if not hand.from_split:
        return DEALT
    return FROM_SPLIT_ACES if hand.cards[0].value == 1 else FROM_SPLIT


def shape_of(hand: Hand) -> int:
    return PAIR if hand.pair else TWO_CARDS if len(hand.cards) == 2 else MORE_CARDS


def bits_of(moves: Iterable[Move]) -> int:
    return sum(BITS[move] for move in moves)


@cache
def sample_hands() -> dict[tuple[int, int, int], Hand]:
    """A hand of two or more cards for each origin, shape and state that can occur."""
    samples: dict[tuple[int, int, int], Hand] = {}
    hands = [
        Hand.of([first, second], stake=1, from_split=from_split)
        for from_split in (False, True)
        for first in CARDS
        for second in CARDS
    ]
    for hand in hands:  # the list grows until no draw finds anything new
        key = origin_of(hand), shape_of(hand), state_of(hand)
        if key not in samples:
            samples[key] = hand
            hands += [] if hand.bust else [hand.plus(card) for card in CARDS]
    return samples


@cache
def hands_by_state() -> tuple[Hand, ...]:
    """A hand in each state. Its cards are left out, so that only NATURAL can be a blackjack."""
    hard = [Hand(total=total) for total in range(BUST + 1)]
    soft = [Hand(total=state - SOFT, soft=True) for state in range(BUST + 1, NATURAL)]
    return (*hard, *soft, Hand.of([CARDS[0], CARDS[-1]]))


@cache
def states_after() -> Ints:
    """``Transitions.after``, which is the same under all rules."""
    return np.array(
        [[state_of(hand.plus(card)) for card in CARDS] for hand in hands_by_state()], np.int64
    )


@lru_cache(maxsize=64)
def transitions(rules: Rules) -> Transitions:
    """The arrays for these rules. They are shared: do not write to them."""
    MODELLED.check(rules)

    def paid(outcome: Outcome) -> float:
        wins, per = odds(rules, outcome)
        return wins / per

    legal = np.zeros((len(ORIGINS), rules.max_hands + 1, len(SHAPES), STATES), np.int64)
    for (origin, shape, state), hand in sample_hands().items():
        for held in range(1, rules.max_hands + 1):
            legal[origin, held, shape, state] = bits_of(legal_moves(rules, hand, held))
    hands = hands_by_state()
    return Transitions(
        after=states_after(),
        dealer_draws=np.array([dealer_draws(rules, hand) for hand in hands]),
        legal=legal,
        pays=np.array([[paid(outcome_of(rules, a, b)) for b in hands] for a in hands]),
        surrender_pays=paid(Outcome.SURRENDER),
        peeks_for=np.array([peeks_for(rules, card) - 1 for card in CARDS], np.int64),
        insured=np.array([offers_insurance(rules, card) for card in CARDS]),
    )
