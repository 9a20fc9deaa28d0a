"""Each position's expected value (ev) per chip staked, under the best play from an infinite deck.

These values steer ``luck``, which stays unbiased whatever they are: better ones only take out
more variance. So they trade the solver's exactness for being ready in a moment, with no Numba.
Each table is made of rows. A row gives the position's ev after each card that may come next.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import mul

from upcard.game.cards import card_of, full_shoe
from upcard.game.hands import Hand
from upcard.game.modelled import BOTH, Modelled
from upcard.game.moves import DOUBLE, HIT, SPLIT, STAND, dealer_draws, legal_moves, peeks_for
from upcard.game.payouts import Outcome, is_blackjack, odds, outcome_of, winnings
from upcard.game.rules import Rules

#: Ten values: after an ace, after a 2, and so on up to a ten-valued card.
Row = Sequence[float]

#: The mean of these over a shoe's cards is about how much a round from it is worth, over a round
#: from a new shoe. Each is 311 times what six decks lose with that card gone, by the solver.
RICHNESS: Row = (0.29, -0.22, -0.26, -0.35, -0.45, -0.24, -0.12, 0.03, 0.13, 0.29)

_CARDS = [card_of(value) for value in range(1, 11)]
_DECK = full_shoe(1)

MODELLED = Modelled(
    "The luck adjustment",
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


class Positions:
    """The rows for one set of rules. Upcards are given by value."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._rows: dict[tuple[object, ...], Row] = {}
        self._standing: dict[tuple[int, bool, int], float] = {}
        self._peeks: dict[tuple[int, int, int], float] = {}
        self._alone = [Hand.of([card]) for card in _CARDS]
        self._blackjack_per = odds(rules, Outcome.BLACKJACK)[1]
        self._deal = _opening(self._alone, self._before_peek)
        self._paid_blackjack = _opening(self._alone, self._chance_of_blackjack)

    def deal(self, bet: int, first: int, upcard: int) -> Row:
        """The next card of the deal. The seat's ``first`` and the ``upcard`` are 0 until dealt."""
        row = self._deal[first][upcard]
        if not bet % self._blackjack_per:
            return row
        # The odd part of a chip stays with the house.
        kept = self._pays(Outcome.BLACKJACK) - winnings(self.rules, Outcome.BLACKJACK, bet) / bet
        chances = self._paid_blackjack[first][upcard]
        return [ev - kept * chance for ev, chance in zip(row, chances, strict=True)]

    def peek(self, hand: Hand, upcard: int) -> float:
        """What an opening hand gains, or rather loses, if the peek finds a blackjack."""
        key = hand.cards[0].value, hand.cards[1].value, upcard
        if key not in self._peeks:
            self._peeks[key] = self._against_blackjack(hand) - self._best(hand, upcard)
        return self._peeks[key]

    def hit(self, hand: Hand, upcard: int, hands: int = 1) -> Row:
        """The hand takes a card and plays on. It may be one card of a split into ``hands``."""
        # All that the legal moves can depend on, once another card has come.
        key = "hit", hand.total, hand.soft, hand.from_split, len(hand.cards) == 1 and hands, upcard
        return self._rows.get(key) or self._fill(
            key, hand, lambda after: self._best(after, upcard, hands)
        )

    def double(self, hand: Hand, upcard: int) -> Row:
        """The hand takes its last card."""
        key = "double", hand.total, hand.soft, upcard
        return self._rows.get(key) or self._fill(
            key, hand, lambda after: self._stand(after, upcard)
        )

    def dealer(self, hand: Hand, dealer: Hand) -> Row:
        """The dealer turns or draws a card against this finished hand."""
        blackjack = is_blackjack(self.rules, hand)
        key = "dealer", hand.total, blackjack, dealer.total, dealer.soft, len(dealer.cards) == 1
        return self._rows.get(key) or self._fill(key, dealer, lambda after: self._end(hand, after))

    def _stand(self, hand: Hand, upcard: int) -> float:
        """A finished hand, once any peek has found nothing."""
        if hand.bust:
            return self._pays(Outcome.BUST)
        key = hand.total, is_blackjack(self.rules, hand), upcard
        if key not in self._standing:
            dealer = self._alone[upcard - 1]
            ruled_out = peeks_for(self.rules, dealer.cards[0])
            self._standing[key] = _mean(self.dealer(hand, dealer), ruled_out)
        return self._standing[key]

    def _best(self, hand: Hand, upcard: int, hands: int = 1) -> float:
        """A hand in play, once any peek has found nothing."""
        best = self._stand(hand, upcard)
        for move in legal_moves(self.rules, hand, hands):
            if move is HIT:
                best = max(best, _mean(self.hit(hand, upcard)))
            elif move is DOUBLE:
                best = max(best, 2 * _mean(self.double(hand, upcard)))
            elif move is SPLIT:
                half = Hand.of(hand.cards[:1], from_split=True)
                best = max(best, 2 * _mean(self.hit(half, upcard, hands + 1)))
            elif move is not STAND:
                best = max(best, self._pays(Outcome.SURRENDER))
        return best

    def _against_blackjack(self, hand: Hand) -> float:
        return self._pays(outcome_of(self.rules, hand, self._alone[0].plus(_CARDS[9])))

    def _before_peek(self, hand: Hand, dealer: Hand) -> float:
        upcard = dealer.cards[0]
        wanted = peeks_for(self.rules, upcard)
        found = _DECK[wanted - 1] / sum(_DECK) if wanted else 0
        return found * self._against_blackjack(hand) + (1 - found) * self._best(hand, upcard.value)

    def _chance_of_blackjack(self, hand: Hand, dealer: Hand) -> float:
        if not is_blackjack(self.rules, hand):
            return 0
        return self._before_peek(hand, dealer) / self._pays(Outcome.BLACKJACK)

    def _end(self, hand: Hand, dealer: Hand) -> float:
        if dealer_draws(self.rules, dealer):
            return _mean(self.dealer(hand, dealer))
        return self._pays(outcome_of(self.rules, hand, dealer))

    def _pays(self, outcome: Outcome) -> float:
        wins, per = odds(self.rules, outcome)
        return wins / per

    def _fill(self, key: tuple[object, ...], hand: Hand, ev: Callable[[Hand], float]) -> Row:
        row = self._rows[key] = tuple([ev(hand.plus(card)) for card in _CARDS])
        return row


def _opening(alone: list[Hand], ev: Callable[[Hand, Hand], float]) -> list[list[Row]]:
    """The rows of the deal, by the seat's first card and then the upcard; 0 is not yet dealt."""
    by_first: list[list[Row]] = []
    for first in alone:
        seconds = [[ev(first.plus(card), dealer) for card in _CARDS] for dealer in alone]
        by_first.append([list(map(_mean, seconds)), *seconds])
    return [[[_mean(rows[0]) for rows in by_first]], *by_first]


def _mean(row: Row, ruled_out: int = 0) -> float:
    weights = list(_DECK)
    if ruled_out:
        weights[ruled_out - 1] = 0
    return sum(map(mul, weights, row)) / sum(weights)


@lru_cache(maxsize=32)
def positions(rules: Rules) -> Positions:
    MODELLED.check(rules)
    return Positions(rules)
