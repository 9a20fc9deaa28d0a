from math import hypot

from tests.bots.samples import match
from tests.sim.referee import compare
from upcard import Move, Rules
from upcard.bots.api import Betting, Bot
from upcard.bots.builtin import counter
from upcard.game.events import Moved
from upcard.sim import System, simulate
from upcard.solver import chart

TWO_DECKS = Rules.preset("vegas", decks=2, reshuffle_below=26)


def test_it_bets_and_plays_every_round_as_the_simulator_does():
    bot = Bot.from_module("counter", counter)
    shoes = compare(TWO_DECKS, chart(TWO_DECKS), System.hi_lo(TWO_DECKS), 4000, 1, bot)
    rounds = [round for shoe in shoes for round in shoe]
    assert {round.bets[0] for round in rounds} == {10, 20, 40, 60, 80}
    assert {e.move for round in rounds for e in round.events if isinstance(e, Moved)} == set(Move)


def test_it_bets_no_more_than_it_may():
    rich_in_tens = (8, 0, 0, 0, 0, 0, 8, 8, 8, 32)
    assert counter.bet(Betting(10, 500, 1000, rich_in_tens, TWO_DECKS)) == 80
    assert counter.bet(Betting(10, 35, 35, rich_in_tens, TWO_DECKS)) == 35


def test_it_beats_basic_by_the_margin_that_the_simulator_predicts():
    line = "counter basic --rules vegas --set decks=2 --set reshuffle_below=26 --deal separate"
    first, second = match(*line.split(), rounds=10_000, seed=1)["bots"]
    assert (first["name"], second["name"]) == ("counter", "basic")
    counting, flat = (
        simulate(TWO_DECKS, 2_000_000, system=system, seed=1)
        for system in (System.hi_lo(TWO_DECKS), None)
    )
    margin = (first["adjusted"]["mean"] - second["adjusted"]["mean"]) / TWO_DECKS.min_bet
    errors = [bot["adjusted"]["stderr"] / TWO_DECKS.min_bet for bot in (first, second)]
    error = hypot(*errors, counting.stderr, flat.stderr)
    assert margin > 3 * error > abs(margin - (counting.ev - flat.ev))
