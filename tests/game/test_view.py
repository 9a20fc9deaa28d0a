"""The view that the terminal and the page draw from."""

from random import Random

from hypothesis import given
from hypothesis import strategies as st

from tests.game.playing import random_round, scripted
from tests.support import random_rules
from upcard import Move, Table
from upcard.game.view import TableView


@given(random_rules(), st.integers(0, 2**32))
def test_the_events_alone_give_the_engines_hands_and_chips(rules, seed):
    table, rng = Table(rules, seed=seed), Random(seed)
    for _ in range(5):
        round, view = random_round(table, rng), TableView()
        view.see(round.events)
        assert view.settled
        assert view.dealer == round.dealer
        assert {n: [h.hand for h in seat.hands] for n, seat in view.seats.items()} == round.hands
        assert {n: seat.net for n, seat in view.seats.items()} == round.net
        assert all(seat.chips == table.chips(n) for n, seat in view.seats.items())


def test_a_double_shows_its_stake_before_its_card_and_the_hole_card_stays_down():
    _, round = scripted("6H 9C 5D 8S TC", "d", bets={0: 10})
    view = TableView()
    for event in round.events:
        view.see([event])
        if getattr(event, "move", None) is Move.DOUBLE:
            break
    [doubled] = view.seats[0].hands
    assert (doubled.move, doubled.hand.stake, doubled.hand.total) == (Move.DOUBLE, 20, 11)
    assert (view.dealer.total, view.hole, view.settled) == (9, True, False)
