"""The solver against an exhaustive play-out of small shoes, under any rules."""

import pytest
from hypothesis import given, settings

from tests.solver.playout import PlayOut, RanOut, shoe_of, small_shoes
from tests.support import random_rules
from upcard import Move, Rules, UpcardError
from upcard.solver import exact_values, expected_value

HIT, STAND, DOUBLE, SPLIT, SURRENDER, INSURE, DECLINE = Move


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
NO_PEEK = {"dealer_peeks": False}
OPENING_BET = {"dealer_blackjack_takes": "opening-bet"}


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
        ({}, {"surrender": "early"}, {1: 1, 8: 3, 6: 1, 10: 7}),
        ({}, {"surrender": "early-except-ace"}, {1: 1, 8: 3, 6: 1, 10: 7}),
        ({"dealer_peeks": False}, {"surrender": "early"}, {1: 1, 8: 3, 6: 1, 10: 7}),
        ({"surrender": "early"}, {"peek_under": "ace"}, {1: 1, 8: 2, 3: 1, 10: 7}),
        (NO_PEEK, OPENING_BET, {1: 1, 8: 2, 3: 1, 10: 7}),
        (NO_PEEK | {"max_hands": 3}, OPENING_BET, {1: 1, 8: 3, 10: 11}),
        ({"peek_under": "ace"}, OPENING_BET, {1: 2, 8: 2, 10: 7}),
        ({}, {"push_22": True}, {2: 1, 6: 3, 10: 8}),
        (NO_PEEK | {"hit_split_aces": True}, {"charlie": 5}, {1: 2, 2: 3, 10: 7}),
        ({"double_any_cards": True, "push_22": True}, {"charlie": 5}, {2: 5, 10: 7}),
        ({}, {"charlie": 6}, {2: 6, 10: 7}),
        ({}, {"charlie": 7}, {1: 2, 2: 5, 10: 6}),
        ({"double_on": "9-11"}, {"double_on": "8-11"}, {4: 3, 6: 2, 10: 8}),
        ({}, {"blackjack_pays": "7:5"}, {1: 2, 10: 8}),
        ({}, {"blackjack_pays": "2:1"}, {1: 2, 10: 8}),
    ],
)
def test_a_rule_that_the_references_lack_matters_and_is_right(before, change, copies):
    without, shoe = PLAIN.replace(**before), shoe_of(copies)
    assert agree(without.replace(**change), shoe)
    assert (
        abs(expected_value(without.replace(**change), shoe) - expected_value(without, shoe)) > 1e-5
    )


@pytest.mark.parametrize("changes", [{}, NO_PEEK, NO_PEEK | OPENING_BET])
@pytest.mark.parametrize(
    ("cards", "moves"),
    [
        ((8, 1, 3), ()),  # insurance
        ((8, 1, 3), (DECLINE,)),
        ((8, 10, 3, 3), (HIT,)),
        ((8, 10, 8, 10, 3), (SPLIT, STAND)),  # the second of two split hands
    ],
)
def test_a_live_decision_costs_what_it_does_at_the_table(changes, cards, moves):
    rules = PLAIN.replace(insurance=True, double_any_cards=True, **changes)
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


@pytest.mark.parametrize(
    ("changes", "kind"), [({}, "surrender"), (NO_PEEK, "play"), (NO_PEEK | OPENING_BET, "play")]
)
@pytest.mark.parametrize("cards", [(8, 1, 8), (8, 10, 8), (10, 10, 3), (3, 1, 8)])
def test_an_early_surrender_and_its_alternatives_win_what_they_do_at_the_table(
    changes, kind, cards
):
    rules = PLAIN.replace(surrender="early", **changes)
    playout = PlayOut(rules, shoe_of({1: 2, 3: 1, 8: 3, 10: 7}))
    decision = playout.run(cards, (), hole=8).pending
    unseen = playout.left(cards).values()

    ours = exact_values(rules, decision.hand, decision.upcard, decision.legal, unseen)

    assert (decision.kind, ours[SURRENDER]) == (kind, -0.5)
    assert ours == pytest.approx(playout.move_values(cards), abs=1e-12)
