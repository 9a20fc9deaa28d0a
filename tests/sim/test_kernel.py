from collections import Counter
from random import Random
from statistics import fmean, stdev

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.sim.referee import compare, random_chart, random_system
from tests.support import random_rules
from upcard import Rules, UpcardError
from upcard.game.events import HoleRevealed, InsuranceSettled, Shuffled
from upcard.game.shuffles import derive_seed
from upcard.sim import Deviation, System, kernel
from upcard.sim.game import Game, new_work
from upcard.solver import chart
from upcard.strategy.chart import ROWS, UPCARDS, Chart
from upcard.strategy.system import FLAT

VEGAS = Rules()


def always(hard, pair):
    return Chart(*({key: [pair if k == "pair" else hard] * 10 for key in ROWS[k]} for k in ROWS))


def happened(shoes, kind):
    return [e for shoe in shoes for round in shoe for e in round.events if isinstance(e, kind)]


@pytest.fixture(scope="module")
def vegas():
    return Game.of(VEGAS, chart(VEGAS), FLAT)


@pytest.mark.parametrize("counting", [False, True])
@settings(max_examples=6)
@given(rules=random_rules(min_bet=10, max_bet=None), seed=st.integers(0, 999))
def test_fed_the_same_cards_it_settles_as_the_engine_does(counting, rules, seed):
    random = Random(seed)
    compare(rules, random_chart(random), random_system(random) if counting else FLAT, 600, seed)


def test_a_shoe_that_runs_out_is_refilled_and_counted_as_the_engine_does():
    random = Random(1)
    rules = VEGAS.replace(decks=1, reshuffle_below=0)
    shoes = compare(rules, random_chart(random), random_system(random), 2000, 1)
    assert sum(event.mid_round for event in happened(shoes, Shuffled)) > 100


def test_without_a_peek_insurance_turns_over_a_hole_card_that_would_stay_down():
    rules = Rules.preset("european", insurance=True, decks=2, reshuffle_below=30)
    shoes = compare(rules, always("Dh", "P"), System(insure_at=0), 2000, 2)
    lost = [round for shoe in shoes for round in shoe if all(h.bust for h in round.hands[0])]
    insured = {bool(happened([[r]], InsuranceSettled)) for r in lost if len(r.dealer.cards) == 2}
    assert insured == {True}
    assert len(happened([lost], HoleRevealed)) < len(lost)


def test_four_split_hands_settle_against_one_dealer():
    rules = VEGAS.replace(resplit_aces=True, hit_split_aces=True, reshuffle_below=1000)
    shoes = compare(rules, always("Ds", "P"), FLAT, 2000, 3)
    assert Counter(len(round.hands[0]) for (round,) in shoes)[4] > 20


def test_the_most_that_a_seat_can_win_or_lose_fits_in_a_score():
    doubled_hands_and_insurance = (2 * kernel.MOST_HANDS + 1) * kernel.TENTHS
    assert (doubled_hands_and_insurance + 1) * kernel.NET < kernel.EVEN


def test_the_figures_are_those_of_the_engines_rounds():
    rules = VEGAS.replace(decks=1, reshuffle_below=20)
    system = System.hi_lo(rules)
    shoes = compare(rules, chart(VEGAS), system, 1500, 4)
    game = Game.of(rules, chart(VEGAS), system)
    result = game.totals((1500, 4)).result(game.bets, 4)

    wins = [[round.net[0] / 10 for round in shoe] for shoe in shoes]
    every = [win for shoe in wins for win in shoe]
    misses = [sum(shoe) - result.ev * len(shoe) for shoe in wins]
    assert result.ev == pytest.approx(fmean(every))
    assert result.sd == pytest.approx(stdev(every))
    assert result.stderr == pytest.approx(stdev(misses) * len(wins) ** 0.5 / len(every))
    assert result.mean_bet == pytest.approx(fmean(r.bets[0] / 10 for s in shoes for r in s))
    assert sum(row.rounds * row.bet * row.advantage for row in result.by_count) == pytest.approx(
        sum(every)
    )
    assert sorted(game.wins(1500, 4)) == pytest.approx(sorted(every))


def test_the_standard_error_is_the_spread_between_runs(vegas):
    results = [vegas.totals((30_000, seed)).result(vegas.bets, seed) for seed in range(300)]
    spread = stdev(result.ev for result in results)
    assert spread == pytest.approx(fmean(result.stderr for result in results), rel=0.13)


@pytest.mark.parametrize("rounds", [1, 2, 58, 59, 60, 1000, 30_209, 123_457])
def test_the_rounds_are_met_exactly(vegas, rounds):
    assert vegas.totals((rounds, 1)).result(vegas.bets, 1).rounds == rounds


def test_the_generator_is_numpys_sfc64():
    seed = derive_seed(1, "a test")
    work, words = new_work(seed), []
    for _ in range(3):
        kernel.generate(work.streams, work.words)
        words += work.words.tolist()
    for stream, child in enumerate(np.random.SeedSequence(seed).spawn(kernel.STREAMS)):
        ours = words[stream :: kernel.STREAMS]
        assert ours == np.random.SFC64(child).random_raw(len(ours)).tolist()


def test_a_card_is_the_one_at_its_random_place_in_the_sorted_shoe():
    work, random = new_work(0), np.random.default_rng(1)
    held = random.integers(0, 63, (10, kernel.LANES))
    work.shoes[:] = held.cumsum(axis=0).ravel()
    numbers = random.integers(0, 2**32, kernel.LANES)
    # Half are on either side of a boundary between places, where the low bits decide.
    left = held.sum(axis=0)
    numbers[::2] = (-(-(2**32) * held[:5].sum(axis=0) // left) - numbers % 2)[::2]
    halves = np.concatenate([numbers >> 16, numbers & 0xFFFF]).astype(np.uint16)
    kernel._deal(work.shoes, halves, work.dealt, 0)
    for lane, card in enumerate(work.dealt[0]):
        assert card == np.arange(10).repeat(held[:, lane])[numbers[lane] * left[lane] >> 32]
        held[card, lane] -= 1
    assert work.shoes.tolist() == held.cumsum(axis=0).ravel().tolist()


def test_indexes_that_would_overflow_the_table_are_refused(monkeypatch):
    monkeypatch.setattr(kernel, "JUNCTION", 2000)
    rules = Rules.preset("casual")
    plays = [
        Deviation("hard", key, upcard, "HS"[index % 2], index)
        for key in ROWS["hard"]
        for upcard in UPCARDS
        for index in range(3)
    ]
    Game.of(rules, always("S", "S"), FLAT)
    with pytest.raises(UpcardError, match="too many indexes"):
        Game.of(rules, always("S", "S"), System(deviations=plays))
