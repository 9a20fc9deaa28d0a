"""Typing into a command: through a pipe in this process, or at a real terminal."""

import os
import re
import select
import subprocess
import time
from concurrent.futures import Future
from contextlib import contextmanager

import pytest
from click.testing import CliRunner

from tests.support import UPCARD
from upcard.cli import upcard
from upcard.terminal.coaching import at_once


def invoke(*args, keys=(), charset="utf-8", columns=80):
    return CliRunner(charset=charset).invoke(
        upcard,
        list(map(str, args)),
        input="".join(f"{key}\n" for key in keys),
        env={"COLUMNS": str(columns)},
        catch_exceptions=False,
    )


def typed(*args, **options):
    """What a command that ends well prints."""
    result = invoke(*args, **options)
    assert result.exit_code == 0, result.output
    return result.stdout


class HeldBack:
    """Runs the coach's calls only once it is released, as a solver that is still compiling."""

    def __init__(self):
        self._calls = []

    def __call__(self, function, *args):
        if self._calls is None:
            return at_once(function, *args)
        self._calls.append((Future(), function, args))
        return self._calls[-1][0]

    def release(self):
        calls, self._calls = self._calls, None
        for future, function, args in calls:
            future.set_result(function(*args))


class Terminal:
    def __init__(self, fd, process):
        self._fd, self.process = fd, process
        self._bytes, self._read_to = b"", 0

    @property
    def raw(self):
        return self._bytes.decode(errors="replace")

    def expect(self, text):
        """Wait for this text, and return what came since the last wait, without its colours."""
        deadline = time.monotonic() + 120
        while True:
            plain = re.sub(r"\x1b\[[\d;]*m|\r", "", self.raw)
            if (found := plain.find(text, self._read_to)) >= 0:
                start, self._read_to = self._read_to, found + len(text)
                return plain[start : self._read_to]
            assert select.select([self._fd], [], [], max(deadline - time.monotonic(), 0))[0], plain
            try:
                self._bytes += os.read(self._fd, 65536)
            except OSError:
                pytest.fail(f"It ended without saying {text!r}:\n{plain}")

    def answer(self, prompt, keys=""):
        said = self.expect(prompt)
        os.write(self._fd, f"{keys}\n".encode())
        return said


@contextmanager
def at_a_terminal(*args, **env):
    ours, theirs = pytest.importorskip("pty").openpty()
    usual = {"TERM": "xterm", "NO_COLOR": "", "COLUMNS": "80", "PYTHONIOENCODING": "utf-8"}
    with subprocess.Popen(
        [*UPCARD, *map(str, args)],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env=os.environ | usual | env,
    ) as process:
        os.close(theirs)
        try:
            yield Terminal(ours, process)
        finally:
            process.kill()
            os.close(ours)
