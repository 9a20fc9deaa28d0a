"""How much the luck adjustment cuts the variance, and whether its intervals are honest.

python benchmarks/luck.py [--rounds N] [--only cuts|coverage]
"""

import argparse
import random
import time
from collections import defaultdict

from duplicate import BY_THEIR_BETS, rounds_at

from upcard import Rules, Table, solver
from upcard.bots.api import Bot
from upcard.bots.builtin import basic, simple
from upcard.game.duplicate import greatest_bet
from upcard.game.rules import PRESETS, fitted
from upcard.skill.luck import luck, prepare
from upcard.skill.score import Score

BOTS = {"basic": Bot.from_module("basic", basic), "simple": Bot.from_module("simple", simple)}
TARGETS = {("vegas", "basic"): 100, ("vegas", "simple"): 30}
FURTHER_RULES = [
    {"surrender": "early"},
    {"surrender": "early-except-ace"},
    {"surrender": "early", "dealer_peeks": False},
    {"dealer_blackjack_takes": "opening-bet", "dealer_peeks": False},
    {"peek_under": "ace"},
    {"charlie": 5},
    {"charlie": 6},
    {"charlie": 7},
    {"push_22": True},
    {"blackjack_pays": "2:1"},
    {"blackjack_pays": "7:5"},
    {"double_on": "8-11"},
]


def rounds_of(bot, rules, seed, rounds):
    random.seed(seed)
    return rounds_at(Table(rules.replace(max_bet=greatest_bet(rules)), seed=seed), bot, rounds)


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


def further_rules(rounds):
    print(f"The same for basic on vegas with one rule changed ({rounds:,} rounds; target 50)")
    for changes in FURTHER_RULES:
        score = score_of(BOTS["basic"], fitted(Rules(), changes)[1], 1, rounds)
        print(f"  {(score.raw.stderr / score.adjusted.stderr) ** 2:6.0f} times   {changes}")


def coverage(rounds, runs=2000):
    """Short runs are made of shoes picked at random from one long run, whose mean is the truth."""
    print(f"95% intervals that cover the truth, of {runs:,} short runs (target 92 to 98%)")
    for preset in ("vegas", "arena"):
        for bot in BY_THEIR_BETS:
            whole, shoes = Score(), defaultdict(list)
            for round in rounds_of(bot, PRESETS[preset], 1, rounds):
                before = whole.luck
                whole.add_round(round, 0)
                shoes[round.record.shoe].append((round.net[0], whole.luck - before, round.bets[0]))
            found = []
            for length in (150, 500, 2000):
                results = [short_run(list(shoes.values()), length) for _ in range(runs)]
                covered = sum(result.low <= whole.skill <= result.high for result in results)
                found.append(f"{length:,} rounds {covered / runs:.1%}")
            print(f"  {preset:6} {bot.name:13} {'   '.join(found)}", flush=True)


def short_run(shoes, length):
    score = Score()
    while score.rounds < length:
        number = score.rounds
        for result in random.choice(shoes)[: length - score.rounds]:
            score.add(number, *result)
    return score.adjusted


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
    parser.add_argument("--only", choices=["cuts", "coverage"])
    options = parser.parse_args()
    if options.only != "coverage":
        speed()
        variance_cuts(options.rounds)
        further_rules(options.rounds // 4)
        against_the_solver(options.rounds // 4)
    if options.only != "cuts":
        coverage(options.rounds)
