"""The time to a line game's first prompt, beside the time Python takes to import click and Rich.

Each is timed from starting the process until it has printed its prompt and waits for input.

    python benchmarks/startup.py
"""

import argparse
import subprocess
import sys
from statistics import median
from time import perf_counter

TARGET = 2

# Importing ``rich`` alone loads almost none of it; printing anything takes ``rich.console``.
PEER = "import click and Rich"
PLAY = "-m", "upcard", "play"
COMMANDS = {
    PEER: (("-c", "import click, rich.console; input('ready')"), b"ready"),
    "upcard --style plain": ((*PLAY, "--style", "plain"), b"3) Quit"),
    "upcard --style cards": ((*PLAY, "--style", "cards"), b"or QUIT:"),
}


def seconds_to_prompt(args: tuple[str, ...], prompt: bytes) -> float:
    start, said, pipe = perf_counter(), b"", subprocess.PIPE
    with subprocess.Popen([sys.executable, *args], stdin=pipe, stdout=pipe, bufsize=0) as process:
        while prompt not in said:
            if not (more := process.stdout.read(4096)):
                sys.exit(f"{' '.join(args)} ended without its prompt.")
            said += more
        seconds = perf_counter() - start
        process.communicate(b"quit\n")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=21)
    runs = parser.parse_args().runs

    times: dict[str, list[float]] = {name: [] for name in COMMANDS}
    for _ in range(runs):  # taking turns spreads a noisy machine's noise over all
        for name, command in COMMANDS.items():
            times[name].append(seconds_to_prompt(*command))
    medians = {name: median(seconds) for name, seconds in times.items()}
    for name, seconds in medians.items():
        print(f"{name:24}{seconds * 1000:5.0f} ms {seconds / medians[PEER]:6.2f} times")
    met = max(medians.values()) <= TARGET * medians[PEER]
    print(f"target at most {TARGET} times: {'met' if met else 'MISSED'}")
    sys.exit(not met)


if __name__ == "__main__":
    main()
