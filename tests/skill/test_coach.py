from itertools import combinations_with_replacement

import pytest

from tests.skill.players import stacked
from upcard import Decision, Hand, Move, Rules, solver
from upcard.game.cards import card_of
from upcard.game.moves import legal_moves
from upcard.game.rules import PRESETS
from upcard.game.unseen import Unseen
from upcard.skill.coach import Coach

VEGAS = Rules()


def asked(stack, *moves, rules=VEGAS, exact=False, bet=100):
    round = stacked(stack, *moves, rules=rules, bet=bet)
    unseen = Unseen(rules)
    unseen.see(round.events)
    return Coach(rules, solver.chart(rules), exact), round.pending, unseen.counts


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(("hit_soft_17", "move"), [(False, "hit"), (True, "surrender")])
def test_hints_follow_the_rules_in_play(hit_soft_17, move, exact):
    rules = Rules(hit_soft_17=hit_soft_17)
    coach, decision, unseen = asked("10S AH 5D 7C", "decline", rules=rules, exact=exact)
    assert coach.hint(decision, unseen).move == move


def test_a_mistake_gets_the_right_move_its_cost_and_why():
    coach, decision, unseen = asked("10S 7H 6D 7C", bet=25)
    verdict = coach.judge(decision, Move.STAND, unseen)
    values = solver.advise(VEGAS, "10 6", "7").ev
    assert verdict.cost == pytest.approx(25 * (values["hit"] - values["stand"]), abs=0.1)
    assert verdict.text == (
        f"Hard 16 against 7: better to hit. Standing costs {verdict.cost:.2f} chips.\n"
        "A hit busts 62% of the time, but standing wins only 26%."
    )


def test_the_right_move_costs_nothing():
    coach, decision, unseen = asked("10S 6H 3D 7C")
    verdict = coach.judge(decision, Move.STAND, unseen)
    assert (verdict.mistake, verdict.cost) == (False, 0)
    assert verdict.summary == "Hard 13 against 6: right to stand."
    assert verdict.why.startswith("The dealer's 6 busts 42% of the time")


def test_insurance_is_judged_by_the_share_of_tens():
    coach, decision, unseen = asked("9S AH 9D 7C", exact=True)
    assert coach.judge(decision, Move.INSURE, unseen).cost == pytest.approx(50 * (1 - 288 / 309))
    rich = (4,) * 9 + (24,)
    verdict = coach.judge(decision, Move.DECLINE, rich)
    assert (verdict.situation, verdict.right) == (None, Move.INSURE)
    assert verdict.why == "Insurance needs 33.3% of the cards to be tens, and 40.0% are."


def test_an_exact_coach_says_when_the_cards_overrule_the_chart():
    coach, decision, _ = asked("10S 3H 2D 7C", exact=True)
    rich = (4,) * 9 + (30,)
    hint = coach.hint(decision, rich)
    assert hint.move is Move.STAND
    assert hint.why.startswith("The cards left change the play: standing ")
    assert Coach(VEGAS, coach.chart).hint(decision, rich).move is Move.HIT


def test_with_too_few_cards_to_solve_it_goes_by_the_chart():
    coach, decision, _ = asked("10S 3H 2D 7C", exact=True)
    assert coach.hint(decision, (0, 1) + (0,) * 8).move is Move.HIT


def test_the_hole_card_changes_nothing_that_it_says():
    deals = [asked(f"10S 10H 6D {hole}", exact=True) for hole in ("6C", "KC")]
    assert len({coach.hint(decision, unseen) for coach, decision, unseen in deals}) == 1


def test_doubling_for_less_costs_its_share():
    coach, decision, unseen = asked("6S 6H 5D 7C", rules=PRESETS["casual"])
    full = coach.values(decision, unseen)[Move.DOUBLE]
    verdict = coach.judge(decision, Move.DOUBLE, unseen, 50)
    assert verdict.cost == pytest.approx(50 * full / 2)
    assert "better to double in full" in verdict.summary
    assert not coach.judge(decision, Move.DOUBLE, unseen, 100).mistake


def test_a_seat_that_can_add_only_a_chip_is_told_to_hit():
    coach, decision, unseen = asked("5S 9H 6D 7C", rules=PRESETS["casual"], bet=4999)
    assert coach.hint(decision, unseen).move is Move.HIT


@pytest.mark.parametrize("rules", [*PRESETS.values(), Rules(hit_soft_17=True, resplit_aces=True)])
def test_every_line_fits_80_columns_and_agrees_with_the_chart(rules):
    coach, cards = Coach(rules, solver.chart(rules)), list(map(card_of, range(1, 11)))
    hands = [Hand.of(pair, 500) for pair in combinations_with_replacement(cards, 2)]
    hands += [hand.plus(cards[0]) for hand in hands[::3]]
    hands += [Hand.of([card, card], 500, from_split=True) for card in cards]
    for hand in hands:
        for upcard in cards if (legal := legal_moves(rules, hand, 1 + hand.from_split)) else ():
            decision = Decision(1, 0, 0, hand, upcard, legal, Move.STAND, 1000, 1)
            hint = coach.hint(decision, ())
            assert hint.move is coach.chart.move(hand, upcard, legal)
            verdicts = [coach.judge(decision, move, ()) for move in legal]
            assert [v.played for v in verdicts if not v.mistake] == [hint.move]
            for line in "\n".join([hint.text, *(v.text for v in verdicts)]).splitlines():
                assert len(line) <= 80, line
