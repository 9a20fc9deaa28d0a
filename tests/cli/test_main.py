"""The ``upcard`` command itself: help, and streams that cannot be written."""

import subprocess
from pathlib import Path

import pytest

from tests.support import UPCARD
from tests.terminal.typist import typed


def test_help_is_a_word_too():
    assert typed("help") == typed("--help")
    assert typed("help", "drill") == typed("drill", "--help")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize(
    ("tail", "status", "message"),
    [
        (">/dev/full", 2, "Error: Cannot finish: no space left on device.\n"),
        ("vgas 2>/dev/full", 2, ""),
        (">&-", 0, ""),
    ],
)
def test_a_full_or_closed_stream_gives_no_traceback(tail, status, message):
    done = subprocess.run(
        ["sh", "-c", f'"$@" rules {tail}', "sh", *UPCARD], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (status, message)
