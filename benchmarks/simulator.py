"""The simulator beside a peer, on the vegas rules: one core, two threads, and memory.

The peer is a program that takes a number of rounds as its last argument, plays about that many on
one core with flat bets, and prints {"rounds": N, "seconds": S}, in CPU seconds without start-up.
The targets are set against monte_carlo_house_edge_cpu in Hugues Hoppe's notebook,
github.com/hhoppe/blackjack, with six decks, a stand on soft 17 and a cut card at 235.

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

import psutil

from upcard import Rules
from upcard.sim import System, simulate

RULES = Rules.preset("vegas")
PEER_ROUNDS = 20_000_000


def speed(rounds: int, clock: Callable[[], float], threads: int, system: System | None) -> float:
    """Millions of rounds a second, at the best of three. Building the tables is included."""
    times = []
    for seed in range(3):
        start = clock()
        simulate(RULES, rounds, system=system, seed=seed, threads=threads)
        times.append(clock() - start)
    return rounds / min(times) / 1e6


def peer_speed(command: str) -> float:
    answer = json.loads(subprocess.check_output([*shlex.split(command), str(PEER_ROUNDS)]))
    return float(answer["rounds"] / answer["seconds"] / 1e6)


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
    parser.add_argument("--rounds", type=float, default=1e9, help="in each timed run")
    parser.add_argument("--long", type=float, default=1e10, help="rounds in the memory run")
    options = parser.parse_args()
    rounds, long = int(options.rounds), int(options.long)
    simulate(RULES, 1)  # compile, and solve the chart

    peer = peer_speed(options.peer) if options.peer else None
    met = [report("Peer, flat bets", peer, "M rounds/s")] if peer else []
    for name, system, least in ("flat bets", None, 10), ("Hi-Lo, 1 to 8", System.hi_lo(RULES), 5):
        ours = speed(rounds, process_time, 1, system)
        report(f"upcard, {name}", ours, "M rounds/s")
        if peer:
            met.append(report("", ours / peer, "times", f"{least}", ours >= least * peer))

    one, two = (speed(rounds, perf_counter, threads, None) for threads in (1, 2))
    report("upcard, two threads", two, "M rounds/s")
    met.append(report("", two / one, "times one", "1.8", two >= 1.8 * one))

    before, after = peak_megabytes(10**8), peak_megabytes(long)
    report(f"Memory, {10**8:,} rounds", before, "MB")
    met.append(report(f"Memory, {long:,} rounds", after, "MB", "within 5%", after < 1.05 * before))
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
