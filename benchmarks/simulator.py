"""The simulator beside a peer, on the vegas rules: one core, two threads, and memory.

The peer is a program that takes a number of rounds as its last argument, plays about that many on
one core with flat bets, and prints {"rounds": N, "seconds": S}, in CPU seconds without start-up.
The targets are set against monte_carlo_house_edge_cpu in Hugues Hoppe's notebook,
github.com/hhoppe/blackjack, with six decks, a stand on soft 17 and a cut card at 235.

What is compared is the CPU time to a given standard error. The peer leaves the luck in, so that is
the ratio of the rounds a second, times the cut in the variance. The peer does not count cards, so
it is credited with playing Hi-Lo as fast as it plays flat bets.

    python benchmarks/simulator.py --peer COMMAND
"""

import argparse
import json
import shlex
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter, process_time, sleep
from typing import Any

import psutil

from upcard import Rules
from upcard.sim import Result, System, simulate

RULES = Rules.preset("vegas")
PEER_ROUNDS = 20_000_000


def timed(rounds: int, clock: Callable[[], float], **options: Any) -> tuple[float, Result]:
    """The seconds for a run, at the best of three, and its result. Building the tables counts."""
    times = []
    for seed in range(3):
        start = clock()
        result = simulate(RULES, rounds, seed=seed, **options)
        times.append(clock() - start)
    return min(times), result


def peer_speed(command: str) -> float:
    answer = json.loads(subprocess.check_output([*shlex.split(command), str(PEER_ROUNDS)]))
    return float(answer["rounds"] / answer["seconds"])


def peak_megabytes(rounds: int) -> float:
    command = [sys.executable, "-m", "upcard", "simulate", "--rounds", str(rounds)]
    process, peak = psutil.Popen(command, stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss)
        sleep(0.02)
    if process.returncode:
        sys.exit(f"upcard simulate ended with status {process.returncode}.")
    return peak / 1e6


def report(what: str, figure: float, unit: str, target: str = "", met: bool = True) -> bool:
    verdict = f"   target {target}: {'met' if met else 'MISSED'}" if target else ""
    print(f"{what:34}{figure:8.2f} {unit:10}{verdict}", flush=True)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--peer", help="the peer's command")
    parser.add_argument("--rounds", type=float, default=2e8, help="in each timed run")
    parser.add_argument("--long", type=float, default=1e10, help="rounds in the memory run")
    options = parser.parse_args()
    rounds, long = int(options.rounds), int(options.long)
    simulate(RULES, 1)  # compile, and solve the chart

    peer = peer_speed(options.peer) if options.peer else None
    met = [report("Peer, flat bets", peer / 1e6, "M rounds/s")] if peer else []
    for name, system, least in ("Flat bets", None, 200), ("Hi-Lo", System.hi_lo(RULES), 50):
        seconds, _ = timed(rounds, process_time, system=system, threads=1, raw=True)
        report(f"{name}, raw", rounds / seconds / 1e6, "M rounds/s")
        seconds, result = timed(rounds, process_time, system=system, threads=1)
        report(f"{name}, luck taken out", rounds / seconds / 1e6, "M rounds/s")
        cut = (result.raw_stderr / result.stderr) ** 2
        report("  The variance is cut", cut, "times")
        if peer:
            sooner = rounds * cut / seconds / peer
            met.append(
                report("  Sooner than the peer", sooner, "times", f"{least}", sooner >= least)
            )

    (one, _), (two, _) = (timed(3 * rounds, perf_counter, threads=threads) for threads in (1, 2))
    met.append(report("Two threads", one / two, "times one", "1.8", one >= 1.8 * two))

    before, after = peak_megabytes(10**8), peak_megabytes(long)
    report(f"Memory, {10**8:,} rounds", before, "MB")
    met.append(
        report(
            f"Memory, {long:,} rounds",
            after,
            "MB",
            "flat, under 300",
            after < min(1.05 * before, 300),
        )
    )
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
