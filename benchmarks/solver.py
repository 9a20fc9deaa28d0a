"""The solver beside a peer: the whole game for six decks, split to four hands, on one core.

Each run has a new shoe, six decks less a few random cards, so that no answer can be remembered.
The peer is a program that reads one shoe a line (ten counts, aces first) and answers each with a
line of two numbers: the round's value, and the CPU seconds that it took. Its rules must be those
of the vegas preset, without insurance. The target is set against Eric Farmer's library,
github.com/possibly-wrong/blackjack, built with -O3 -march=native and using CDZ-.

    python benchmarks/solver.py --peer COMMAND

To measure without AVX-512, set NUMBA_CPU_NAME=haswell and NUMBA_CPU_FEATURES= (empty), and build
the peer with -march=haswell.
"""

import argparse
import os
import random
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from itertools import combinations_with_replacement
from statistics import median
from time import perf_counter, process_time

import psutil

from upcard import Rules, Table
from upcard.game.cards import DECK, Counts, count_values
from upcard.solver import advise, batch, chart, exact_values, expected_value
from upcard.solver.changes import rule_changes

RULES = Rules.preset("vegas", insurance=False)
TIMES_THE_PEER = 8


def new_shoes(count: int) -> list[Counts]:
    chance, cards = random.Random(4), DECK * RULES.decks
    return [count_values(chance.sample(cards, len(cards) - 20)) for _ in range(count)]


def timed(work: Callable[[], object]) -> float:
    start = process_time()
    work()
    return process_time() - start


def report(what: str, figure: float, unit: str, limit: float | None = None) -> bool:
    met = limit is None or figure < limit
    target = f"   target under {limit:.3g}: {'met' if met else 'MISSED'}" if limit else ""
    print(f"{what:34}{figure:8.1f} {unit:2}{target}")
    return met


def whole_game(shoes: list[Counts], peer: str | None) -> bool:
    ours = 1000 * median(timed(partial(expected_value, RULES, shoe)) for shoe in shoes)
    if peer is None:
        return report("whole game, upcard (no --peer)", ours, "ms")
    lines = "".join(" ".join(map(str, shoe)) + "\n" for shoe in shoes)
    answers = subprocess.check_output(shlex.split(peer), input=lines, text=True).splitlines()
    values, seconds = zip(*(map(float, answer.split()) for answer in answers), strict=True)
    gap = max(abs(expected_value(RULES, s) - v) for s, v in zip(shoes, values, strict=True))
    theirs = 1000 * median(seconds)
    report("whole game, the peer", theirs, "ms")
    met = report("whole game, upcard", ours, "ms", theirs / TIMES_THE_PEER)
    print(f"  {theirs / ours:.1f} times as fast; the values differ by at most {gap:.0e}")
    return met and gap < 1e-9


def slowest_advice(shoes: list[Counts], pairs: bool) -> float:
    """Milliseconds for the slowest two cards and upcard, each timed on several shoes."""
    values = range(1, 11)
    return 1000 * max(
        median(timed(partial(advise, RULES, cards, upcard, shoe)) for shoe in shoes[:5])
        for cards in combinations_with_replacement(values, 2)
        for upcard in values
        if (cards[0] == cards[1]) == pairs
    )


def live_decision(rounds: int = 2000) -> float:
    """Microseconds for ``exact_values``, on average over the decisions of basic strategy."""
    table, strategy, questions = Table(RULES, seed=4), chart(RULES), []
    for _ in range(rounds):
        table.set_chips(0, RULES.chips)
        round = table.deal({0: RULES.min_bet})
        while asked := round.pending:
            questions.append((asked.hand, asked.upcard, asked.legal, table.unseen, asked.hands))
            round.act(asked.id, strategy.move(asked.hand, asked.upcard, asked.legal))
    seconds = timed(lambda: [exact_values(RULES, *question) for question in questions])
    return 1e6 * seconds / len(questions)


def shoes_a_second(threads: int) -> float:
    shoes, start = new_shoes(100 * threads), perf_counter()
    batch.round_values(RULES, shoes, threads)
    return len(shoes) / (perf_counter() - start)


def first_and_later_run() -> list[float]:
    command, seconds = [sys.executable, "-m", "upcard", "advise", "8", "8", "--vs", "A"], []
    with tempfile.TemporaryDirectory() as cache:
        for _ in range(2):
            start, env = perf_counter(), os.environ | {"NUMBA_CACHE_DIR": cache}
            subprocess.run(command, env=env, check=True, capture_output=True)
            seconds.append(perf_counter() - start)
    return seconds


def peak_megabytes() -> float:
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset / 1e6
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--peer", metavar="COMMAND")
    parser.add_argument("--runs", type=int, default=21)
    args = parser.parse_args()

    shoes = new_shoes(args.runs)
    expected_value(RULES)  # loads the compiled code
    cores = os.cpu_count() or 1
    first, later = first_and_later_run()
    met = [
        whole_game(shoes, args.peer),
        report("advice, slowest hand", slowest_advice(shoes, pairs=False), "ms", 5),
        report("advice, slowest pair", slowest_advice(shoes, pairs=True), "ms", 25),
        report("a live decision, on average", live_decision(), "us"),
        report(
            "every change that edge lists", 1000 * timed(lambda: list(rule_changes(RULES))), "ms"
        ),
        report("shoes a second, one thread", shoes_a_second(1), ""),
        report(f"shoes a second, {cores} threads", shoes_a_second(cores), ""),
        report("peak memory", peak_megabytes(), "MB", 300),
        report("upcard advise, first run", first, "s", 20),
        report("upcard advise, later runs", later, "s"),
    ]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
