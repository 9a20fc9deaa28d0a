import subprocess
import sys
from math import inf, isnan

import numpy as np
import pytest
from msgspec.structs import replace

from tests.sim.published import ROWS, rules_of, worst_miss
from upcard import Rules, UpcardError
from upcard.report.plots import play_trips
from upcard.sim import System, simulate
from upcard.sim.simulation import prepare

VEGAS = Rules()
TWO_DECKS = VEGAS.replace(decks=2, reshuffle_below=26)


@pytest.fixture(scope="module")
def counted():
    return simulate(TWO_DECKS, 10_000_000, system=System.hi_lo(TWO_DECKS), seed=1)


@pytest.mark.parametrize("line", [6616, 6639, 6603])
def test_published_house_edges_are_met(line):
    (row,) = (row for row in ROWS if row["source_line"] == line)
    assert worst_miss(row, simulate(rules_of(row), 50_000_000, seed=line)) < 1


def test_a_seed_gives_one_answer_on_any_number_of_threads():
    system = System(ramp={1: 1.1, 3: 2.7})  # sums of these depend on their order, as floats
    so_far = []
    one = simulate(VEGAS, 7_000_001, system=system, seed=5, threads=1, progress=so_far.append)
    assert simulate(VEGAS, 7_000_001, system=system, seed=5, threads=4) == one
    assert [result.rounds for result in so_far][-1] == one.rounds == 7_000_001
    assert len({result.ev for result in so_far}) == len(so_far) == 4


def test_a_run_without_a_seed_can_be_repeated():
    casual = Rules.preset("casual")
    first, second = simulate(casual, 1000), simulate(casual, 1000)
    assert first.seed != second.seed
    assert simulate(casual, 1000, seed=first.seed) == first


def test_hi_lo_gains_about_half_a_percent_for_each_true_count(counted):
    rows = [row for row in counted.by_count if abs(row.count) <= 4]
    slope, _ = np.polyfit([row.count for row in rows], [row.advantage for row in rows], 1)
    assert 0.0045 < slope < 0.0065
    assert [row.bet for row in rows] == [1, 1, 1, 1, 1, 1, 2, 4, 6]
    assert sum(row.rounds for row in counted.by_count) == counted.rounds
    assert counted.ev > 10 * counted.stderr
    assert counted.ev * counted.n0 == pytest.approx(counted.sd * counted.n0**0.5)


def test_the_risk_of_ruin_is_how_often_trips_are_ruined(counted):
    game = prepare(TWO_DECKS, None, System.hi_lo(TWO_DECKS))
    moments, paths = play_trips(game, bankroll=100, rounds=2000, seed=1)
    assert (moments[0], moments[-1], set(paths[:, 0])) == (0, 2000, {100})
    assert np.mean(paths[:, -1] == 0) == pytest.approx(counted.risk_of_ruin(100, 2000), abs=0.035)
    assert counted.risk_of_ruin(100, 10**9) == pytest.approx(counted.risk_of_ruin(100))


def test_a_losing_game_ruins_everyone_in_the_end(counted):
    losing = replace(counted, ev=-0.05)
    assert (losing.risk_of_ruin(10**9), losing.n0) == (1, inf)
    assert losing.risk_of_ruin(10**9, 1000) == 0
    assert losing.risk_of_ruin(10**6, 10**9) == 1
    with pytest.raises(UpcardError, match="bankroll above 0"):
        losing.risk_of_ruin(0)


def test_one_round_has_no_spread():
    result = simulate(Rules.preset("casual"), 1, seed=1)
    assert all(map(isnan, (result.sd, result.stderr, result.risk_of_ruin(10))))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rounds": 0}, "rounds must be a whole number from 1"),
        ({"rounds": 2.5}, "not 2.5"),
        ({"threads": 0}, "threads must be"),
        ({"seed": -1}, "seed must be"),
        ({"cluster": ""}, "address is empty"),
        ({"threads": 2, "cluster": "x"}, "cannot go with a cluster"),
    ],
)
def test_bad_arguments_are_refused(options, message):
    with pytest.raises(UpcardError, match=message):
        simulate(VEGAS, **options)


def test_importing_it_is_light():
    code = "import sys, upcard.sim, upcard.bots.builtin.counter; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
