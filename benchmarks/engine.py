"""The engine's whole rounds a second, beside the episodes of Gymnasium's Blackjack-v1.

Both hit below 17 and stand otherwise. The engine also shuffles a real shoe, takes a bet, offers
insurance, peeks and pays; Gymnasium draws from an endless deck and does none of that.

    python benchmarks/engine.py
"""

import argparse
import sys
from statistics import median
from time import process_time

import gymnasium

from upcard import Move, Rules, Table

TARGET = 1.5


def upcard_rounds(rounds: int) -> None:
    table = Table(Rules.preset("vegas", chips=10**9), seed=1)
    for _ in range(rounds):
        round = table.deal({0: 10})
        while decision := round.pending:
            hit = decision.hand.total < 17 and not decision.insurance
            round.act(decision.id, Move.HIT if hit else decision.default)


def gymnasium_episodes(episodes: int) -> None:
    env = gymnasium.make("Blackjack-v1").unwrapped  # at its fastest, without the usual checks
    env.reset(seed=1)
    for _ in range(episodes):
        (total, _, _), _ = env.reset()
        over = False
        while not over:
            (total, _, _), _, over, _, _ = env.step(int(total < 17))


def rate(play, rounds: int) -> float:
    start = process_time()
    play(rounds)
    return rounds / (process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=20_000, help="in each run")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()

    # Taking turns spreads a noisy machine's noise over both.
    runs = [
        (rate(upcard_rounds, options.rounds), rate(gymnasium_episodes, options.rounds))
        for _ in range(options.runs)
    ]
    ours, theirs = map(median, zip(*runs, strict=True))
    met = ours / theirs >= TARGET
    print(f"{'upcard':18}{ours:9,.0f} rounds a CPU second")
    print(f"{'Gymnasium ' + gymnasium.__version__:18}{theirs:9,.0f} episodes a CPU second")
    print(f"{ours / theirs:.2f} times as fast; target {TARGET}: {'met' if met else 'MISSED'}")
    sys.exit(not met)


if __name__ == "__main__":
    main()
