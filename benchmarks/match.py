"""`upcard match` with a Python bot on one core, beside Gymnasium's Blackjack-v1.

    python benchmarks/match.py

Both play the same policy. upcard's time is the CPU time of the whole command and its worker:
start-up, solving the chart, scoring and judging every move. Gymnasium's is its loop alone.
"""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import gymnasium
import psutil

BOT = "def play(turn):\n    return 'hit' if turn.total < 17 else 'stand'\n"
FEW, MANY = 100_000, 1_000_000


def gymnasium_rate(episodes=FEW):
    env = gymnasium.make("Blackjack-v1")
    env.reset(seed=1)
    start = time.process_time()
    for _ in range(episodes):
        (total, _, _), _ = env.reset()
        over = False
        while not over:
            (total, _, _), _, over, _, _ = env.step(int(total < 17))
    return episodes / (time.process_time() - start)


def children_cpu():
    times = psutil.Process().cpu_times()
    return times.children_user + times.children_system


def match(bot, rounds, *options):
    """Rounds a CPU second, and the peak megabytes of the command and its worker together."""
    command = [sys.executable, "-m", "upcard", "match", bot, "--rounds", rounds, "--threads", 1]
    before, peak = children_cpu(), 0
    with subprocess.Popen(
        list(map(str, [*command, "--seed", 1, "--json", *options])), stdout=subprocess.PIPE
    ) as process:
        watched = psutil.Process(process.pid)
        while True:
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_info().rss for p in [watched, *watched.children()]))
            with suppress(subprocess.TimeoutExpired):
                output, _ = process.communicate(timeout=0.05)
                break
    assert json.loads(output)["bots"][0]["rounds"] == rounds
    return rounds / (children_cpu() - before), peak / 1e6


def verdict(met):
    return "met" if met else "MISSED"


def main():
    with tempfile.TemporaryDirectory() as folder:
        bot, history = Path(folder, "bot.py"), Path(folder, "history.jsonl")
        bot.write_text(BOT)
        match(bot, 1)  # the solver compiles on a first run
        peer = gymnasium_rate()
        print(f"{'':40}{'rounds a CPU second':>20}{'peak MB':>10}")
        print(f"{'Gymnasium Blackjack-v1':40}{peer:20,.0f}")
        runs = {}
        for options in ((), ("--history", history)):
            for rounds in (FEW, MANY):
                rate, memory = runs[rounds, bool(options)] = match(bot, rounds, *options)
                title = f"upcard match, {rounds:,} rounds{', history' if options else ''}"
                print(f"{title:40}{rate:20,.0f}{memory:10,.0f}", flush=True)
    ratio = runs[MANY, False][0] / peer
    growth = max(runs[MANY, kept][1] / runs[FEW, kept][1] for kept in (False, True))
    print(f"\nSpeed: {ratio:.2f} times Gymnasium's; the target is 1: {verdict(ratio >= 1)}.")
    print(f"Memory: {growth:.2f} times for ten times the rounds; flat is under 1.1:", end=" ")
    print(f"{verdict(growth < 1.1)}.")


if __name__ == "__main__":
    main()
