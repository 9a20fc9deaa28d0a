"""The solver against an exhaustive play-out of small shoes, under any rules."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.solver.playout import PlayOut, RanOut
from tests.support import random_rules
from upcard import Move, Rules, UpcardError
from upcard.solver import exact_values, expected_value

HIT, STAND, DOUBLE, SPLIT, SURRENDER, INSURE, DECLINE = Move


def shoe_of(copies):
    return [copies.get(value, 0) for value in range(1, 11)]


@st.composite
def small_shoes(draw):
    """Three values at most, mostly high ones, or the play-out would take minutes."""
    copies = {
        draw(st.sampled_from([1, 1, 2, 3, 4])): draw(st.integers(0, 2)),
        draw(st.integers(5, 9)): draw(st.integers(1, 4)),
        draw(st.sampled_from([10, 10, 9, 8])): draw(st.integers(3, 11)),
    }
    return shoe_of(copies)


def agree(rules, shoe):
    """Return whether there is a value, having checked that both sides say the same."""
    try:
        expected = PlayOut(rules, shoe).expected_value()
    except RanOut:
        with pytest.raises(UpcardError, match="too small"):
            expected_value(rules, shoe)
        return False
    assert expected_value(rules, shoe) == pytest.approx(expected, abs=1e-12)
    return True


def test_any_rules_give_the_engines_value_or_run_out_as_it_does():
    answered = []

    @settings(max_examples=60)
    @given(random_rules(), small_shoes())
    def check(rules, shoe):
        answered.append(agree(rules, shoe))

    check()
    assert answered.count(True) >= 20
    assert answered.count(False) >= 5


PLAIN = Rules.preset("vegas", max_hands=2, surrender="none", insurance=False)


@pytest.mark.parametrize(
    ("before", "change", "copies"),
    [
        ({}, {"dealer_peeks": False}, {1: 1, 8: 2, 3: 1, 10: 7}),
        ({"max_hands": 1}, {"double_any_cards": True}, {2: 2, 3: 1, 6: 2, 10: 5}),
        ({}, {"hit_split_aces": True}, {1: 2, 5: 2, 10: 6}),
        ({"max_hands": 3}, {"resplit_aces": True}, {1: 4, 9: 11}),
        ({}, {"split_aces": False}, {1: 2, 7: 2, 10: 7}),
        ({"max_hands": 1}, {"blackjack_pays": "none"}, {1: 2, 9: 2, 10: 4}),
        ({"max_hands": 1}, {"insurance": True}, {1: 2, 7: 1, 10: 5}),
        ({"max_hands": 1, "dealer_peeks": False}, {"insurance": True}, {1: 2, 7: 1, 10: 5}),
    ],
)
def test_a_rule_that_the_references_lack_matters_and_is_right(before, change, copies):
    without, shoe = PLAIN.replace(**before), shoe_of(copies)
    assert agree(without.replace(**change), shoe)
    assert (
        abs(expected_value(without.replace(**change), shoe) - expected_value(without, shoe)) > 1e-5
    )


@pytest.mark.parametrize("peeks", [True, False])
@pytest.mark.parametrize(
    ("cards", "moves"),
    [
        ((8, 1, 3), ()),  # insurance
        ((8, 1, 3), (DECLINE,)),
        ((8, 10, 3, 3), (HIT,)),
        ((8, 10, 8, 10, 3), (SPLIT, STAND)),  # the second of two split hands
    ],
)
def test_a_live_decision_costs_what_it_does_at_the_table(peeks, cards, moves):
    rules = PLAIN.replace(dealer_peeks=peeks, insurance=True, double_any_cards=True)
    playout = PlayOut(rules, shoe_of({1: 1, 3: 2, 8: 2, 10: 7}), cdz=False)
    decision = playout.run(cards, moves, hole=3 if cards.count(3) < 2 else 8).pending
    unseen = playout.left(cards).values()

    ours = exact_values(
        rules, decision.hand, decision.upcard, decision.legal, unseen, decision.hands
    )

    theirs = playout.move_values(cards, moves)  # these count the seat's other bets too
    best = next(iter(ours))
    assert {move: ours[best] - value for move, value in ours.items()} == pytest.approx(
        {move: max(theirs.values()) - value for move, value in theirs.items()}, abs=1e-12
    )
