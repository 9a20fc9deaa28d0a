"""How much the luck adjustment cuts the variance, and whether its intervals are honest.

python benchmarks/luck.py [--rounds N] [--seeds N]
"""

import argparse
import random
import time

from upcard import Rules, Table, solver
from upcard.bots.api import Betting, Bot, turn_of
from upcard.bots.builtin import basic, simple
from upcard.game.moves import bet_limits, most_at_stake
from upcard.game.rules import PRESETS
from upcard.skill.luck import luck, prepare
from upcard.skill.score import Score

BOTS = {"basic": Bot.from_module("basic", basic), "simple": Bot.from_module("simple", simple)}
TARGETS = {("vegas", "basic"): 100, ("vegas", "simple"): 30}


def rounds_of(bot, rules, seed, rounds):
    """Neither bot counts cards or takes insurance. Chips are topped up before each round."""
    random.seed(seed)
    table = Table(rules, seed=seed)
    limits = bet_limits(rules, rules.chips)
    for _ in range(rounds):
        bet = bot.bet(Betting(*limits, rules.chips, (), rules))
        table.set_chips(0, most_at_stake(rules, bet))
        round = table.deal({0: bet})
        while decision := round.pending:
            move = (
                decision.default if decision.insurance else bot.play(turn_of(decision, (), rules))
            )
            round.act(decision.id, move)
        yield round


def score_of(bot, rules, seed, rounds):
    score = Score()
    for round in rounds_of(bot, rules, seed, rounds):
        score.add_round(round, 0)
    return score


def variance_cuts(rounds):
    print(f"Variance of the mean, raw over adjusted ({rounds:,} rounds each)")
    for preset, rules in PRESETS.items():
        for name, bot in BOTS.items():
            score = score_of(bot, rules, 1, rounds)
            cut = (score.raw.stderr / score.adjusted.stderr) ** 2
            target = f"   target {TARGETS[preset, name]}" if (preset, name) in TARGETS else ""
            print(f"  {preset:9} {name:7} {cut:6.0f} times{target}")


def coverage(seeds):
    """The truth is a long run on other shoes, whose own error is small beside an interval."""
    rules = Rules.preset("vegas")
    print(f"95% intervals that cover the true value on vegas ({seeds} seeds; target 92 to 98%)")
    for name, bot in BOTS.items():
        truth = score_of(bot, rules, 0, 500_000).adjusted.mean
        for rounds in (150, 500, 2000):
            scores = [score_of(bot, rules, rounds * 10**6 + n, rounds) for n in range(seeds)]
            raw = sum(s.raw.low <= truth <= s.raw.high for s in scores) / seeds
            adjusted = sum(s.adjusted.low <= truth <= s.adjusted.high for s in scores) / seeds
            print(f"  {name:7} {rounds:5,} rounds   adjusted {adjusted:.1%}   raw {raw:.1%}")


def against_the_solver(rounds):
    """From a big new shoe, the chart is within a whisker of the best play."""
    rules = Rules.preset("vegas", decks=8, reshuffle_below=416, min_bet=100)
    result = score_of(BOTS["basic"], rules, 1, rounds).adjusted
    print("basic from a new eight-deck shoe, in chips a round at a bet of 100")
    print(f"  adjusted {result.mean:.3f} ± {result.margin():.3f}")
    print(f"  solver   {100 * solver.expected_value(rules):.3f}, under the best play")


def speed():
    rules = Rules.preset("vegas", decks=5)  # rules whose tables are not yet built
    start = time.process_time()
    prepare(rules)
    print(f"Tables: {(time.process_time() - start) * 1e3:.0f} ms")
    rounds = list(rounds_of(BOTS["basic"], rules, 1, 20_000))
    start = time.process_time()
    for round in rounds:
        luck(round)
    print(f"Luck: {(time.process_time() - start) / len(rounds) * 1e6:.1f} microseconds a round")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=200_000)
    parser.add_argument("--seeds", type=int, default=300, help="0 leaves out the coverage")
    options = parser.parse_args()
    speed()
    variance_cuts(options.rounds)
    against_the_solver(options.rounds // 4)
    if options.seeds:
        coverage(options.seeds)
