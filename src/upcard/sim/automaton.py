"""A game and a way to play it, compiled to a table that gives the next state for each card.

The table is found by playing every card from every state with the functions of ``game/``, so
the rules, the chart and the indexes are all in it and the kernel needs none of them. Hands that
will fare alike share a state, which keeps the table within a processor's cache.

Two things would multiply the states past that: the count, and a seat's other split hands. The
kernel keeps those itself, and a *junction* is a state that takes no card but asks about them.
"""

from collections.abc import Hashable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from upcard.game.cards import Card, card_of
from upcard.game.errors import UpcardError
from upcard.game.hands import Hand
from upcard.game.modelled import BOTH, Modelled
from upcard.game.moves import (
    DOUBLE,
    HIT,
    SPLIT,
    SURRENDER,
    Move,
    dealer_draws,
    insurance_cost,
    legal_moves,
    offers_insurance,
    peeks_for,
)
from upcard.game.payouts import INSURANCE_PAYS, is_blackjack, outcome_of, winnings
from upcard.game.rules import Rules
from upcard.sim import kernel
from upcard.strategy.chart import Chart, Situation
from upcard.strategy.system import System

MODELLED = Modelled(
    "The simulator",
    decks=range(1, 13),
    hit_soft_17=BOTH,
    dealer_peeks=BOTH,
    blackjack_pays=("3:2", "6:5", "1:1", "none"),
    double_on=("any", "9-11", "10-11"),
    double_after_split=BOTH,
    double_any_cards=BOTH,
    double_for_less=BOTH,
    max_hands=range(1, kernel.MOST_HANDS + 1),
    split_aces=BOTH,
    resplit_aces=BOTH,
    hit_split_aces=BOTH,
    surrender=("none", "late"),
    insurance=BOTH,
)

_NO_CARDS = Hand()
_CARDS = tuple(map(card_of, range(1, 11)))
#: One hand for each way that a dealer can end: 17 to 21, a bust, a blackjack.
_DEALER_ENDS = tuple(
    Hand.of(map(card_of, values))
    for values in ((10, 7), (10, 8), (10, 9), (10, 10), (10, 5, 6), (10, 6, 6), (10, 1))
)


class _Dealer(NamedTuple):
    """What lies on the dealer's side while the seat plays."""

    upcard: int
    hole: int
    insurance: int


class _Stakes(NamedTuple):
    """What the dealer's hand will settle."""

    scores: tuple[int, ...]  #: for each way that it can end
    split: bool  #: the scores leave out the hands, which the kernel holds


class _Junction(NamedTuple):
    question: int
    number: int
    no: "Step"
    yes: "Step"


#: A method that takes the next card, followed by its other arguments.
Waiting = tuple[Any, ...]
#: Where a round has got to. If it is over, that is its score.
Step = Waiting | _Junction | int


def build(rules: Rules, chart: Chart, system: System) -> kernel.Automaton:
    rounds = _Rounds(rules, chart, system)
    queue: list[Waiting] = [(rounds.first_card,), (rounds.idle,)]  # START and IDLE
    states = {state: number for number, state in enumerate(queue)}
    junctions: dict[_Junction, int] = {}
    rows: list[tuple[int, ...]] = []

    def edge(step: Step) -> int:
        if isinstance(step, int):
            return kernel.OVER + kernel.EVEN + step
        if isinstance(step, _Junction):
            if (number := junctions.get(step)) is None:
                rows.append((step.question, step.number, edge(step.no), edge(step.yes)))
                number = junctions[step] = kernel.JUNCTION + len(rows) - 1
        elif (number := states.get(step)) is None:
            number = states[step] = len(states)
            queue.append(step)
        return number

    # The queue grows as new states are found.
    edges = [edge(take(card, *given)) for take, *given in queue for card in _CARDS]
    if max(len(states), len(rows)) > kernel.JUNCTION:
        raise UpcardError("There are too many indexes to simulate. Keep one or two for each hand.")
    return kernel.Automaton(
        np.array(edges, np.int16),
        np.array(rows, np.int16).reshape(-1, 4),
        np.array(list(rounds.kinds), np.int16).reshape(-1, len(_DEALER_ENDS)),
    )


class _Rounds:
    """Every course that a round can take for one seat, in the order that ``Round`` takes it."""

    def __init__(self, rules: Rules, chart: Chart, system: System) -> None:
        self.rules, self.chart, self.system = rules, chart, system
        self.kinds: dict[tuple[int, ...], int] = {}
        self._examples: dict[Hashable, Hand] = {}
        # Each of these is asked the same thing many times over.
        self._decide = cache(self._decide_afresh)
        self._reveal = cache(self._reveal_afresh)
        self._scores = cache(self._scores_afresh)
        self._plus = cache(self._plus_afresh)

    def idle(self, card: Card) -> Step:
        return (self.idle,)

    def first_card(self, card: Card) -> Step:
        return self._upcard, Hand.of([card], kernel.TENTHS)

    def _upcard(self, card: Card, hand: Hand) -> Step:
        return self._second_card, hand, card

    def _second_card(self, card: Card, hand: Hand, upcard: Card) -> Step:
        return self._hole_card, self._plus(hand, card), upcard

    def _hole_card(self, card: Card, hand: Hand, upcard: Card) -> Step:
        # If the peek finds its card, the hand is finished as it is.
        go_on = self._finish if card.value == peeks_for(self.rules, upcard) else self._decide
        declined = go_on(hand, _Dealer(upcard.value, card.value, 0))
        if self.system.insure_at is None or not offers_insurance(self.rules, upcard):
            return declined
        insured = go_on(hand, _Dealer(upcard.value, card.value, insurance_cost(hand.stake)))
        return _Junction(kernel.COUNT_REACHES, self.system.insure_at, declined, insured)

    def _hit_card(self, card: Card, hand: Hand, dealer: _Dealer) -> Step:
        return self._decide(self._plus(hand, card), dealer)

    def _double_card(self, card: Card, hand: Hand, dealer: _Dealer) -> Step:
        return self._finish(self._plus(hand, card), dealer)

    def _dealer_card(self, card: Card, dealer: Hand, stakes: _Stakes) -> Step:
        return self._dealer_plays(self._plus(dealer, card), stakes)

    def _decide_afresh(self, hand: Hand, dealer: _Dealer) -> Step:
        rules = self.rules
        step = self._choose(hand, dealer, legal_moves(rules, hand, 2 if hand.from_split else 1))
        if hand.from_split and hand.pair:
            full = self._choose(hand, dealer, legal_moves(rules, hand, rules.max_hands))
            if full != step:
                return _Junction(kernel.HANDS_REACH, rules.max_hands, step, full)
        return step

    def _choose(self, hand: Hand, dealer: _Dealer, legal: tuple[Move, ...]) -> Step:
        if not legal:
            return self._finish(hand, dealer)
        upcard = card_of(dealer.upcard)

        def from_count(count: int) -> Step:
            return self._act(self.system.move(self.chart, hand, upcard, legal, count), hand, dealer)

        deviations = self.system.deviations_for(Situation.of(hand, upcard, legal))
        indexes = sorted({deviation.index for deviation in deviations})
        step = lower = from_count(min(indexes, default=1) - 1)
        for index in indexes:
            if (higher := from_count(index)) != lower:
                step, lower = _Junction(kernel.COUNT_REACHES, index, step, higher), higher
        return step

    def _act(self, move: Move, hand: Hand, dealer: _Dealer) -> Step:
        if move is HIT:
            return self._hit_card, self._drawing(hand), dealer
        if move is DOUBLE:
            return self._double_card, self._drawing(replace(hand, stake=2 * hand.stake)), dealer
        if move is SPLIT:
            half = self._hit_card, Hand.of(hand.cards[:1], hand.stake, from_split=True), dealer
            return _Junction(kernel.SPLIT, 0, half, half)
        return self._finish(replace(hand, surrendered=True) if move is SURRENDER else hand, dealer)

    def _finish(self, hand: Hand, dealer: _Dealer) -> Step:
        scores, live = self._scores(hand), not (hand.bust or hand.surrendered)
        if not hand.from_split:
            draw = live and not is_blackjack(self.rules, hand)
            return self._reveal(dealer, _Stakes(scores, False), live, draw)
        stakes = _Stakes((0,) * len(scores), True)
        none_live, some_live = (self._reveal(dealer, stakes, each, each) for each in (False, True))
        kind = self.kinds.setdefault(scores, len(self.kinds))
        return _Junction(kernel.FINISH, (kind << 1) | live, none_live, some_live)

    def _reveal_afresh(self, dealer: _Dealer, stakes: _Stakes, live: bool, draw: bool) -> Step:
        rules, upcard = self.rules, card_of(dealer.upcard)
        hand = self._plus(self._plus(_NO_CARDS, upcard), card_of(dealer.hole))
        insurance = dealer.insurance * (INSURANCE_PAYS if is_blackjack(rules, hand) else -1)
        # A peek has settled insurance already. Without one, it is reason to turn the card over.
        revealed = live or (dealer.insurance > 0 and not peeks_for(rules, upcard))
        extra = insurance * kernel.NET + revealed * kernel.REVEALED
        stakes = _Stakes(tuple(score + extra for score in stakes.scores), stakes.split)
        return self._dealer_plays(hand, stakes) if draw else self._settle(hand, stakes)

    def _dealer_plays(self, dealer: Hand, stakes: _Stakes) -> Step:
        if dealer_draws(self.rules, dealer):
            return self._dealer_card, self._drawing(dealer), stakes
        return self._settle(dealer, stakes)

    def _settle(self, dealer: Hand, stakes: _Stakes) -> Step:
        # A dealer who stops short of 17 does so because the total no longer matters.
        end = 6 if is_blackjack(self.rules, dealer) else min(max(dealer.total - 17, 0), 5)
        score = stakes.scores[end]
        return _Junction(kernel.SETTLE, end, score, score) if stakes.split else score

    def _scores_afresh(self, hand: Hand) -> tuple[int, ...]:
        """A finished hand's score, for each way that the dealer can end."""
        rules = self.rules
        nets = (winnings(rules, outcome_of(rules, hand, end), hand.stake) for end in _DEALER_ENDS)
        return tuple(
            net * kernel.NET + (kernel.WON if net > 0 else kernel.LOST if net else kernel.PUSHED)
            for net in nets
        )

    def _plus_afresh(self, hand: Hand, card: Card) -> Hand:
        """The hand with one more card, or an earlier one that will be offered the same moves."""
        hand = hand.plus(card)
        split_ace = hand.from_split and hand.cards[0].value == 1
        return self._example(hand, min(len(hand.cards), 3), hand.pair, split_ace)

    def _drawing(self, hand: Hand) -> Hand:
        """A hand of two or more cards that is about to take another: only its total matters."""
        return self._example(hand)

    def _example(self, hand: Hand, *traits: int) -> Hand:
        key = min(hand.total, 22), hand.soft, hand.stake, hand.from_split, traits
        return self._examples.setdefault(key, hand)
