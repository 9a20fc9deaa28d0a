"""A ``cmd:`` bot: another program, spoken to through its standard input and output."""

import os
import subprocess
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from threading import Thread
from typing import IO, Self

from upcard.bots.loader import Command
from upcard.bots.tracebacks import Rationed, Show, Stopped, tidy
from upcard.protocol.answers import LONGEST_LINE, Data, InvalidMessage, read_line
from upcard.support.files import reason
from upcard.support.processes import OWN_GROUP, end_group, how_it_ended

#: Set to 1 for a ``cmd:`` bot, so that one file can use TCP when alone and its streams here.
STDIO_VARIABLE = "UPCARD_STDIO"

_LAST_WORDS = 15  # lines, enough for a stack trace


class Program:
    """A running ``cmd:`` bot. What it prints, on either stream, goes to ``show``."""

    def __init__(self, command: Command, show: Show, *, own_group: bool = True) -> None:
        self.wants_insurance = False
        self.name: object = None  #: the one that it asked for
        self.stray: str | None = None  #: the first line on its standard output that was no message
        self._own_group, self._show = own_group, Rationed(show)
        self._last_words: deque[str] = deque(maxlen=_LAST_WORDS)
        try:
            self._process = subprocess.Popen(
                command.words,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=command.folder if os.path.isdir(command.folder) else None,  # noqa: PTH112
                env=os.environ | {STDIO_VARIABLE: "1", "PYTHONUNBUFFERED": "1"},
                **(OWN_GROUP if own_group else {}),
            )
        except OSError as error:
            raise Stopped(f"It could not be started: {reason(error)}.") from None
        assert self._process.stdin and self._process.stdout and self._process.stderr
        self._input, self._output = self._process.stdin, _lines(self._process.stdout)
        self._listener = Thread(target=self._listen, args=[self._process.stderr], daemon=True)
        self._listener.start()

    def send(self, data: bytes) -> None:
        with suppress(OSError, ValueError):  # it has gone, and ``read`` will say how
            self._input.write(data)
            self._input.flush()

    def read(self) -> tuple[str, Data]:
        """Wait for its next message. ``Stopped`` is raised once there can be no more."""
        for line in self._output:
            try:
                alias, data = read_line(line)
            except InvalidMessage as error:
                if b"alias" in line:
                    raise Stopped(f"It sent a broken message. {error}") from None
                self.stray = self.stray or tidy(line.decode(errors="replace"))
                self._printed(line)
                continue
            if alias == "hello":
                features = data.get("features")
                self.wants_insurance = isinstance(features, list) and "insurance" in features
            if alias in ("hello", "set_name"):
                self.name = self.name or data.get("name") or data.get("newName")
            if alias:
                return alias, data
        raise self._ending()

    def close(self) -> None:
        """End its input, which is its cue to leave, and end it if it does not."""
        closing = Thread(target=self._close_input, daemon=True)  # it waits on a blocked ``send``
        closing.start()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(0.5)
        if self._own_group:
            end_group(self._process.pid)
        self._process.kill()
        self._process.wait()
        self._listener.join(1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _close_input(self) -> None:
        with suppress(OSError):
            self._input.close()

    def _ending(self) -> Stopped:
        try:
            how = how_it_ended(self._process.wait(2))
        except subprocess.TimeoutExpired:
            how = "closed its standard output"
        self._listener.join(1)
        return Stopped(f"It {how}.", list(self._last_words))

    def _listen(self, errors: IO[bytes]) -> None:
        for line in _lines(errors):
            self._printed(line)

    def _printed(self, line: bytes) -> None:
        if text := line.decode(errors="replace").rstrip():
            self._last_words.append(tidy(text))
            self._show(text)


def _lines(stream: IO[bytes]) -> Iterator[bytes]:
    """A stream's lines. An endless one comes in pieces, so that it cannot fill the memory."""
    with stream:
        while line := stream.readline(LONGEST_LINE):
            yield line
