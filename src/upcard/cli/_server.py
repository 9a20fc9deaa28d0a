"""What ``serve`` and ``contest`` share: their options, and a log that never stalls a table."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import Full, Queue
from threading import Thread
from typing import Any

import click

from upcard.cli._options import Callback, Whole, history_option, rules_options, seed_option
from upcard.game.errors import quote


class Seconds(click.ParamType):  # type: ignore[type-arg, unused-ignore]
    name = "SECONDS"

    def __init__(self, low: float, high: float) -> None:
        self.low, self.high = low, high

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        try:
            seconds = float(value)
        except ValueError:
            seconds = -1
        if not self.low <= seconds <= self.high:
            wanted = f"a number of seconds from {self.low:,} to {self.high:,}"
            self.fail(f"{quote(value)} is not {wanted}.", param, ctx)
        return seconds


def _option(name: str, default: object, help: str, **more: Any) -> Callable[[Callback], Callback]:
    return click.option(name, default=default, show_default=True, help=help, **more)


def server_options(command: Callback) -> Callback:
    port = Whole(0, 65_535)
    options = [
        rules_options("arena"),
        _option("--host", "127.0.0.1", "Listen here; 0.0.0.0 lets a room in.", metavar="ADDRESS"),
        _option("--port", 8000, "The bots' port; 0 picks a free one.", type=port),
        _option("--web-port", 8001, "The page's port; 0 picks a free one.", type=port),
        _option("--pace", 0.4, "Between table steps; 0 is full speed.", type=Seconds(0, 60)),
        _option("--timeout", 3.0, "For each of a bot's answers.", type=Seconds(0.001, 3600)),
        seed_option,
        history_option,
    ]
    for option in reversed(options):
        command = option(command)
    return command


@contextmanager
def log() -> Iterator[Callable[[str], None]]:
    """Print from a thread. If nobody reads the output, lines are lost and the tables play on."""
    lines: Queue[str | None] = Queue(10_000)

    def say(line: str | None) -> None:
        with suppress(Full):
            lines.put_nowait(line)

    def write() -> None:
        while (line := lines.get()) is not None:
            data = f"{line}\n".encode(sys.stdout.encoding, "replace")
            with suppress(OSError):
                while data:  # not print, whose lock would hang the exit if this were blocked
                    data = data[os.write(sys.stdout.fileno(), data) :]

    writer = Thread(target=write, daemon=True)
    writer.start()
    try:
        yield say
    finally:
        say(None)
        writer.join(2)
