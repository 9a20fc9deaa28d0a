"""How soon the full-screen table appears, and how soon it answers a key.

It runs the real command in a pseudo-terminal (so not on Windows), with a saved bankroll and the
coach on, and times the bytes that come back. Beside it runs the least that Textual can do: an
application that shows one word, and changes it on a key.

    python benchmarks/screen.py [--starts 7] [--rounds 10] [-- OPTIONS FOR upcard]
"""

import argparse
import fcntl
import os
import pty
import re
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
from collections import defaultdict
from contextlib import suppress
from time import perf_counter

START_TARGET, KEY_TARGET = 1000, 50  # milliseconds
SIZES = (80, 24), (160, 50)
QUIET = 0.45  # seconds without output, longer than any pause in the dealing

WARM_UP = "import upcard, upcard.solver; upcard.solver.chart(upcard.Rules())"
BARE_TEXTUAL = """
from textual.app import App
from textual.widgets import Static

class Bare(App):
    keys = 0
    def compose(self):
        yield Static("Deal for")
    def on_key(self):
        self.keys += 1
        self.query_one(Static).update(str(self.keys))

Bare().run()
"""


class Terminal:
    def __init__(self, command, size, home):
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        env = os.environ | {"UPCARD_HOME": home, "TERM": "xterm-256color", "COLORTERM": "truecolor"}
        for name in ("NO_COLOR", "COLUMNS", "LINES"):
            env.pop(name, None)
        began = perf_counter()
        self.process = subprocess.Popen(command, stdin=slave, stdout=slave, stderr=slave, env=env)
        os.close(slave)
        shown = b""
        while b"Deal for" not in shown:  # the last row of the table
            shown += self.read(30) or sys.exit("The table did not appear.")
        self.start = 1000 * (perf_counter() - began)

    def read(self, seconds):
        ready = select.select([self.master], [], [], seconds)[0]
        return os.read(self.master, 1 << 20) if ready else b""

    def press(self, key):
        """The milliseconds until the first frame has arrived, and the text of all that follow."""
        began = perf_counter()
        os.write(self.master, key)
        shown = self.read(5) or sys.exit(f"{key} was not answered.")
        answered = perf_counter()
        while more := self.read(0.002):
            shown, answered = shown + more, perf_counter()
        return 1000 * (answered - began), self.settle(shown)

    def settle(self, shown=b"", quiet=QUIET):
        while more := self.read(quiet):
            shown += more
        return re.sub(r"\x1b\[[\d;?]*\w", "", shown.decode(errors="replace"))

    def close(self):
        self.process.terminate()  # not killed, or its solver would run on into the next start
        with suppress(OSError):  # how Linux says that the other end has closed
            while self.read(10):
                pass
        self.process.wait()
        os.close(self.master)


def play(terminal, rounds):
    """Play on by whatever the screen offers. A stand includes saving the round."""
    times, shown = defaultdict(list), ""

    def press(name, key):
        took, text = terminal.press(key)
        times[name].append(took)
        return text

    for number in range(rounds):
        if "Start afresh" in shown:
            press("bet", b"\r")
        press("bet", b"2")
        press("bet", b"0")
        shown = press("deal", b"\r")
        if "Insurance for" in shown:
            shown = press("move", b"n")
        if "Hint" in shown and number % 2:
            shown = press("move", b"h")
        if "Hint" in shown:
            press("hint", b"t")
            shown = press("move", b"s")
    return times


def report(name, times, peer, target):
    middle, worst = statistics.median(times), max(times)
    verdict = "met" if worst <= target else "median met" if middle <= target else "MISSED"
    print(
        f"  {name:16}{middle:8.1f}{worst:8.1f}{statistics.median(peer):14.1f}{target:8}  {verdict}"
    )
    return middle <= target


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--starts", type=int, default=7)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("options", nargs="*", help="for upcard, after --")
    args = parser.parse_args()
    ours = [sys.executable, "-m", "upcard", *args.options]
    bare = [sys.executable, "-c", BARE_TEXTUAL]
    met = []
    with tempfile.TemporaryDirectory() as home:
        # A warm start: the solver has been compiled.
        subprocess.run([sys.executable, "-c", WARM_UP], check=True)
        for size in SIZES:
            starts, bare_starts = [], []
            for _ in range(args.starts):
                for command, times in (ours, starts), (bare, bare_starts):
                    terminal = Terminal(command, size, home)
                    times.append(terminal.start)
                    terminal.close()

            terminal = Terminal(bare, size, home)
            terminal.settle()
            bare_keys = [terminal.press(b"h")[0] for _ in range(10)]
            terminal.close()
            terminal = Terminal(ours, size, home)
            terminal.settle()
            keys = play(terminal, args.rounds)
            terminal.close()

            print("{}x{}, in ms".format(*size).ljust(18) + "  median   worst  bare Textual  target")
            met.append(report("table on screen", starts, bare_starts, START_TARGET))
            met += [report(f"key: {n}", times, bare_keys, KEY_TARGET) for n, times in keys.items()]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
