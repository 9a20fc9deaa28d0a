"""A default contest among thirty `upcard bot run` processes.

    python benchmarks/contest.py speed      on loopback, from the start to the results
    python benchmarks/contest.py network    with 50 ms round trips, a 10 s outage and a kill -9,
                                            beside the same seed on loopback
    python benchmarks/contest.py latency    one bot's longest wait, while its shoes are priced

The bots are those of benchmarks/field, or of --field FOLDER, entered two or three times each.
"""

import argparse
import gc
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.arena.proxy import Proxy
from tests.arena.serving import Client, Server

BOTS = 30
SEED = 2**100 + 1
OUTAGE = 10  # seconds


class Event:
    """One contest, in a data folder of its own."""

    def __init__(self, stack, options):
        self.stack, self.options = stack, options
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        os.environ["UPCARD_HOME"] = str(self.folder)
        self.bots = []
        terms = "--seed", SEED, "--rounds", options.rounds, "--deal", options.deal
        self.serve(*terms, "--results", self.folder / "results.json")

    def serve(self, *options):
        self.server = self.stack.enter_context(Server("contest", *options))

    def enter_bots(self, port):
        """Copies join after their originals, since the earlier entry wins an exact tie."""
        files = sorted(self.options.field.glob("*.py"))
        for first in range(0, BOTS, len(files)):
            names = [f"{file.stem}_{first}" for file in files[: BOTS - first]]
            for file, name in zip(files, names, strict=False):
                command = "bot", "run", file, f"--port={port}", f"--name={name}"
                bot = subprocess.Popen(
                    [sys.executable, "-m", "upcard", *command], stdout=subprocess.DEVNULL
                )
                self.stack.callback(bot.kill)
                self.bots.append(bot)
            for name in names:
                self.server.wait_for(f"{name} joined")

    def type(self, line):
        self.server.process.stdin.write(f"{line}\n")
        self.server.process.stdin.flush()

    def start(self):
        self.type("start")
        print(self.server.wait_for("Started: .*")[0])
        self.started = time.monotonic()

    def rounds_played(self):
        (history,) = self.folder.glob("contests/*.jsonl")
        return history.read_bytes().count(b'"type":"round"')

    def wait_for_share(self, share):
        while self.rounds_played() < share * BOTS * self.options.rounds:
            time.sleep(2)

    def finish(self):
        """The ranking. It prints the time since the start, and where the processor's time went."""
        server, used = psutil.Process(self.server.process.pid), {}
        parts = {"server": [server], "scorer": server.children()}
        parts["bots"] = [psutil.Process(bot.pid) for bot in self.bots]
        before = {part: cpu_seconds(processes) for part, processes in parts.items()}
        while self.server.process.poll() is None:
            for part, processes in parts.items():
                used[part] = max(used.get(part, 0), cpu_seconds(processes) - before[part])
            time.sleep(0.25)
        seconds = time.monotonic() - self.started
        bots = json.loads((self.folder / "results.json").read_text())["bots"]
        finished = sum(bot["finished"] for bot in bots)
        cpu = ", ".join(f"{part} {used:.0f} s" for part, used in used.items())
        print(f"{finished} of {len(bots)} bots finished, in {seconds:.0f} s. CPU: {cpu}.")
        return [(bot["name"], bot["tier"], bot["adjusted"]["mean"]) for bot in bots]


def cpu_seconds(processes):
    try:
        return sum(sum(process.cpu_times()[:2]) for process in processes)
    except psutil.NoSuchProcess:
        return 0


def speed(options):
    with ExitStack() as stack:
        event = Event(stack, options)
        event.enter_bots(event.server.port)
        event.start()
        return event.finish()


def network(options):
    with ExitStack() as stack:
        event = Event(stack, options)
        proxy = stack.enter_context(Proxy(event.server.port, delay=options.round_trip / 2))
        event.enter_bots(proxy.port)
        event.start()
        event.wait_for_share(1 / 3)
        proxy.hold()
        time.sleep(OUTAGE)
        proxy.release()
        event.wait_for_share(2 / 3)
        event.server.process.kill()
        event.server.wait()
        killed = time.monotonic()
        event.serve("--resume")
        proxy.target = event.server.port
        print(f"Listening again {time.monotonic() - killed:.1f} s after kill -9.")
        ranking = event.finish()
    on_loopback = speed(options)
    print(
        "The same ranking as on loopback:", [b[:2] for b in ranking] == [b[:2] for b in on_loopback]
    )
    print("The same scores, to the last digit:", ranking == on_loopback)
    for bot in sorted(set(ranking) - set(on_loopback)):
        print("  Not so on loopback:", *bot)


def latency(options):
    with ExitStack() as stack:
        event = Event(stack, options)
        bot, waits = Client(event.server, "Timer"), []
        gc.disable()  # or this script's own pauses would be taken for the server's
        event.start()
        bot.play(1)
        for _ in range(options.rounds - 1):
            began = time.perf_counter()
            bot.play(1)
            waits.append(1000 * (time.perf_counter() - began))
        waits.sort()
        print(
            f"A whole round took {waits[len(waits) // 2]:.2f} ms, and {waits[-1]:.1f} ms at most."
        )


def main():
    trials = {trial.__name__: trial for trial in (speed, network, latency)}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("trial", choices=trials)
    parser.add_argument("--field", type=Path, default=Path(__file__).with_name("field"))
    parser.add_argument("--rounds", type=int, default=5_000)
    parser.add_argument("--deal", default="duplicate")
    parser.add_argument("--round-trip", type=float, default=0.05, help="in seconds")
    options = parser.parse_args()
    trials[options.trial](options)


if __name__ == "__main__":
    main()
