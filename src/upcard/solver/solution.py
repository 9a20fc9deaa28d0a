"""Every hand against one upcard, from one shoe.

As in the kernels, a value here counts a round that ends at the peek as 0. Divide by ``passing``
for what a move is worth to a player who is looking at it.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from upcard.game.cards import Card, Counts
from upcard.game.errors import UpcardError
from upcard.game.hands import Hand
from upcard.game.moves import DOUBLE, HIT, SPLIT, STAND, SURRENDER, Move
from upcard.game.payouts import INSURANCE_PAYS, is_blackjack
from upcard.game.rules import Rules
from upcard.solver import kernels
from upcard.solver.graphs import ENDINGS, dealer_graph, node_of, player_graph, unsplit_states
from upcard.solver.kernels import HITS, STANDS
from upcard.solver.running_out import can_run_out
from upcard.solver.splits import split_terms
from upcard.solver.transitions import (
    BITS,
    BUST,
    DEALT,
    MORE_CARDS,
    NATURAL,
    ORIGINS,
    PAIR,
    TWO_CARDS,
    Flags,
    Floats,
    Ints,
    hands_by_state,
    origin_of,
    state_of,
    transitions,
)

PLAYS = (STAND, HIT, DOUBLE)  #: the kernels' columns
_TENS = 9  # their place in a shoe

# Plays that are level but for rounding are taken in the order above, on every machine alike.
_TIE_BREAK = 1e-13 * np.arange(len(PLAYS))


class _Options(NamedTuple):
    """How the hands of one origin may be played, and are paid."""

    allowed: Flags  #: [node, play]
    states: Ints  #: [node]


class Solution:
    """Solves the hands that begin with the cards ``first``, and splits of a single such card.

    ``shoe`` lacks the upcard, but still holds the player's cards.
    """

    def __init__(
        self, rules: Rules, upcard: Card, shoe: Counts, first: Sequence[Card] = ()
    ) -> None:
        self._rules, self._tables = rules, transitions(rules)
        self._shoe, self._start = shoe, node_of(first)
        self._dealer = dealer_graph(upcard.value - 1, tuple(self._tables.dealer_draws.tolist()))
        self._peeked = int(self._tables.peeks_for[upcard.value - 1])
        self._pays = self._past_the_peek(self._tables.pays[:, list(ENDINGS.values())])
        self._plays: dict[int, Floats] = {}
        self._policies: dict[int, Flags] = {}

    def values(self, hand: Hand, legal: Sequence[Move], hands: int = 1) -> dict[Move, float]:
        """Each legal move's value, or standing's if the hand has no choice."""
        plays = self._best_play(origin_of(hand))[node_of(hand.cards)].tolist()
        values = {
            move: value
            for move, value in zip(PLAYS, plays, strict=True)
            if move in legal or (move is STAND and not legal)
        }
        if SPLIT in legal:
            values[SPLIT] = self._split(hand.cards[0], hands)
        if SURRENDER in legal:
            values[SURRENDER] = self._tables.surrender_pays * self.passing(hand)
        return values

    def passing(self, hand: Hand) -> float:
        """The chance that the round goes on after the peek, if there is one."""
        return 1 - self._hole_chance(hand, self._peeked) if self._peeked >= 0 else 1.0

    def ended_by_peek(self, hand: Hand) -> float:
        """The part of a round's value that ``values`` leaves out."""
        state = _options(self._rules, DEALT).states[node_of(hand.cards)]
        return (1 - self.passing(hand)) * float(self._tables.pays[state, NATURAL])

    def insurance(self, hand: Hand) -> float:
        """What the side bet wins, for each chip of the hand's stake."""
        wins = self._hole_chance(hand, _TENS)
        return (wins * INSURANCE_PAYS - (1 - wins)) / 2

    def dealer_chances(self, hand: Hand) -> dict[str, float]:
        """How the dealer ends against a hand that stands, once any peek is passed."""
        # Seven copies of the hand, each of which is paid 1 on its own ending and 0 on the rest.
        copies = np.arange(len(ENDINGS))
        held = player_graph().held[[node_of(hand.cards)] * len(copies)]
        pays = self._past_the_peek(np.eye(len(copies)))
        (found,) = self._stand(np.array([self._shoe]), held, copies, pays, copies)
        shares = (found / self.passing(hand)).round(15).clip(0, 1)
        chances = dict(zip(ENDINGS, shares.tolist(), strict=True))
        if not is_blackjack(self._rules, hands_by_state()[NATURAL]):
            chances["21"], chances["blackjack"] = chances["21"] + chances["blackjack"], 0.0
        return chances

    def _past_the_peek(self, pays: Floats) -> Floats:
        counts = [self._peeked < 0 or ending != "blackjack" for ending in ENDINGS]
        return np.ascontiguousarray(pays * counts)

    def _hole_chance(self, hand: Hand, card: int) -> float:
        held = player_graph().held[node_of(hand.cards), card]
        return float((self._shoe[card] - held) / (sum(self._shoe) - len(hand.cards)))

    def _best_play(self, origin: int) -> Floats:
        if origin not in self._plays:
            allowed, states = _options(self._rules, origin)
            self._check_supply(allowed, self._start)
            (self._plays[origin],) = self._play(
                np.array([self._shoe]), allowed, states, self._start
            )
        return self._plays[origin]

    def _policy(self, origin: int) -> Flags:
        """CDZ-: a split hand makes the allowed play that is best for the same cards unsplit."""
        if origin not in self._policies:
            allowed = _options(self._rules, origin).allowed
            values = np.where(allowed, self._best_play(DEALT) - _TIE_BREAK, -np.inf)
            self._policies[origin] = allowed & (values.argmax(axis=1)[:, None] == range(len(PLAYS)))
        return self._policies[origin]

    def _split(self, card: Card, hands: int) -> float:
        pair = Hand.of([card, card], from_split=True)
        origin, single, both = origin_of(pair), node_of([card]), node_of(pair.cards)
        resplits = self._tables.legal[origin, hands + 1 :, PAIR, state_of(pair)] & BITS[SPLIT]
        most_hands = 2 + int(np.count_nonzero(resplits))
        policy, states = self._policy(origin), _options(self._rules, origin).states
        self._check_supply(policy, single, most_hands)

        copies, cards = self._shoe[card.value - 1] - 2, sum(self._shoe) - 2
        terms = split_terms(most_hands)[: copies + 1]
        shoes = np.array([self._shoe] * len(terms))
        shoes[:, card.value - 1] -= 1 + np.arange(len(terms))  # the hand takes its own card out
        value, chance = 0.0, 1.0
        for gone, plays in enumerate(self._play(shoes, policy, states, single)):
            kept, resplit = terms[gone]
            value += chance * kept * plays[single, HITS]
            if gone < copies:
                chance *= (copies - gone) / (cards - gone)
                value -= chance * resplit * max(plays[both].tolist())
        return float(value)

    def _play(self, shoes: Ints, allowed: Flags, states: Ints, start: int) -> Iterator[Floats]:
        """A table of plays for each shoe. The first shoe must hold all the cards of the others."""
        held, _, after = player_graph()
        playing, ending = kernels.reachable(held, after, shoes[0], allowed, start)
        stands = self._stand(shoes, held, states, self._pays, ending.nonzero()[0])
        hands, bust_pays = playing.nonzero()[0], self._tables.pays[BUST, BUST]
        for shoe, stand in zip(shoes, stands, strict=True):
            yield kernels.play_values(
                held, after, shoe, allowed, hands, stand, self._peeked, bust_pays
            )

    def _stand(self, shoes: Ints, held: Ints, states: Ints, pays: Floats, hands: Ints) -> Floats:
        drawn, _, after = self._dealer
        return kernels.stand_values(drawn, after, shoes, held, states, pays, hands)

    def _check_supply(self, allowed: Flags, start: int, most_hands: int = 1) -> None:
        if can_run_out(self._shoe, self._dealer, self._peeked, allowed, start, most_hands):
            raise too_few_cards(" after a split" if most_hands > 1 else "")


def too_few_cards(when: str = "") -> UpcardError:
    return UpcardError(
        f"The shoe is too small: its cards could run out{when} before the round is over."
        " Give a shoe with more cards."
    )


@lru_cache(maxsize=len(ORIGINS) * 32)
def _options(rules: Rules, origin: int) -> _Options:
    held, states, _ = player_graph()
    size = held.sum(axis=1)
    shape = np.where(size > 2, MORE_CARDS, np.where(held.max(axis=1) == 2, PAIR, TWO_CARDS))
    legal = transitions(rules).legal[origin, 1, shape, states]
    allowed = (legal[:, None] & [BITS[move] for move in PLAYS]) != 0
    allowed[:, STANDS] = size >= 2  # a hand that is asked nothing stands,
    allowed[size < 2] = [move is HIT for move in PLAYS]  # once it has been dealt two cards
    return _Options(allowed, unsplit_states() if origin == DEALT else states)
