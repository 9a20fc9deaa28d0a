"""What must hold under any rules, whatever legal moves are played."""

from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.game.playing import events_of, random_answer, random_bets, random_round
from tests.support import random_rules
from upcard import Hand, IllegalMove, Move, Table
from upcard.game.cards import DECK, count_values, full_shoe
from upcard.game.events import (
    BetPlaced,
    HandSettled,
    HoleRevealed,
    InsuranceSettled,
    Moved,
    Shuffled,
)
from upcard.game.payouts import is_blackjack
from upcard.game.record import record, replay
from upcard.game.unseen import Unseen

ROUNDS = 15
NAMES = {seat: f"Seat {seat}" for seat in range(7)}

any_table = given(random_rules(), st.integers(0, 2**32))


def without_ids(events):
    """Decision ids run on through a table's life, so a round replayed alone has others."""
    return [
        (event.decision.hand, event.decision.legal, event.move, event.paid, event.chips)
        if type(event) is Moved
        else event
        for event in events
    ]


@any_table
def test_chips_are_conserved(rules, seed):
    table, rng = Table(rules, seed=seed), Random(seed)
    for _ in range(ROUNDS):
        bets = random_bets(table, rng)
        before = [table.chips(seat) for seat in range(rules.seats)]
        round = table.deal(bets)
        while decision := round.pending:
            assert decision.chips == table.chips(decision.seat)
            round.act(decision.id, *random_answer(rules, decision, rng))

        held, staked, insured = list(before), Counter(), {}
        for event in round.events:
            match event:
                case BetPlaced(seat=seat, bet=moved):
                    won = 0
                case Moved(paid=moved):
                    seat, won = event.decision.seat, 0
                    if event.move is Move.INSURE:
                        insured[seat] = moved
                case InsuranceSettled(seat=seat, net=won):
                    moved = -insured.pop(seat)
                case HandSettled(seat=seat, net=won):
                    moved = -event.hand.stake
                    assert moved <= won <= -2 * moved
                case _:
                    continue
            staked[seat] += moved
            held[seat] += won - moved
            assert event.chips == held[seat] >= 0
        assert not any(staked.values()), "a stake was left on the table"
        for seat, chips in enumerate(before):
            assert table.chips(seat) == held[seat] == chips + round.net.get(seat, 0)


@any_table
def test_cards_are_conserved(rules, seed):
    table, rng, unseen = Table(rules, seed=seed), Random(seed), Unseen(rules)
    gone, hidden = Counter(), Counter()
    for _ in range(ROUNDS):
        round = random_round(table, rng)
        unseen.see(round.events)
        dealt = round.record.cards
        hole = [] if events_of(round, HoleRevealed) else [dealt[2 * len(round.bets) + 1]]
        held = [card for hands in round.hands.values() for hand in hands for card in hand.cards]
        assert Counter(dealt) == Counter([*held, *round.dealer.cards, *hole])

        shuffles = [event.mid_round for event in events_of(round, Shuffled)]
        if True in shuffles:
            gone, hidden = Counter(), Counter()
        gone.update(dealt)
        hidden.update(hole)
        assert gone <= Counter(DECK * rules.decks) or len(dealt) > 52 * rules.decks
        if False in shuffles:
            gone, hidden = Counter(), Counter()
        assert table.unseen == unseen.counts
        assert table.cards_left == 52 * rules.decks - gone.total() >= 1
        seen = count_values((gone - hidden).elements())
        assert tuple(map(sum, zip(unseen.counts, seen, strict=True))) == full_shoe(rules.decks)


@settings(max_examples=60)
@any_table
def test_an_illegal_move_changes_nothing(rules, seed):
    """A table that is pestered with illegal moves plays exactly as its twin does."""
    twin, table = Table(rules, seed=seed), Table(rules, seed=seed)
    twins_rng, rng = Random(seed), Random(seed)
    for _ in range(5):
        round = table.deal(random_bets(table, rng))
        while decision := round.pending:
            legal = decision.legal[0]
            attempts = [(decision.id, move) for move in Move if move not in decision.legal]
            attempts += [(decision.id, "hti"), (decision.id - 1, legal), (decision.id, legal, 1)]
            attempts += [(decision.id, "double", n) for n in (0, decision.hand.stake + 1)]
            for attempt in attempts:
                with pytest.raises(IllegalMove):
                    round.act(*attempt)
            assert round.pending is decision
            round.act(decision.id, *random_answer(rules, decision, rng))
        assert round.events == random_round(twin, twins_rng).events


@any_table
def test_a_replay_gives_the_same_events(rules, seed):
    table, rng = Table(rules, seed=seed), Random(seed)
    for _ in range(ROUNDS):
        round = random_round(table, rng)
        assert without_ids(replay(rules, record(round, NAMES)).events) == without_ids(round.events)


@settings(max_examples=300)
@given(random_rules(), st.integers(0, 2**32))
def test_the_hole_card_changes_nothing_public_before_its_reveal(rules, seed):
    cards = list(DECK * rules.decks)
    Random(seed).shuffle(cards)

    def public_story():
        table, rng = Table(rules, seed=seed, stack=cards), Random(seed)
        round = table.deal(random_bets(table, rng))
        views = []
        while decision := round.pending:
            views.append((round.dealer, repr(round.hands), dict(round.net), table.cards_left))
            round.act(decision.id, *random_answer(rules, decision, rng))
        ends = [n for n, event in enumerate(round.events) if type(event) is HoleRevealed]
        return round, (views, round.events[: min(ends, default=None)])

    round, story = public_story()
    hole = 2 * len(round.bets) + 1
    dealers = [Hand.of([round.upcard, card]) for card in (cards[hole], cards[-1])]
    cards[hole], cards[-1] = cards[-1], cards[hole]
    peeked_at_blackjack = rules.dealer_peeks and any(is_blackjack(rules, d) for d in dealers)
    if not peeked_at_blackjack and len(round.record.cards) < len(cards):
        assert public_story()[1] == story
