"""Child processes that can be ended with all that they started, on any platform."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from typing import Any, BinaryIO

#: Options for ``Popen``: Ctrl-C does not reach the child, and ``end_group`` reaches its children.
OWN_GROUP: dict[str, Any]
if sys.platform == "win32":
    OWN_GROUP = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    OWN_GROUP = {"start_new_session": True}


def end_group(pid: int) -> None:
    """End a process that was started with ``OWN_GROUP``, and its children."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):  # macOS says the second of a zombie
            os.killpg(pid, signal.SIGKILL)


def how_it_ended(status: int) -> str:
    if status < 0:
        return f"was ended by a signal ({signal.strsignal(-status)})"
    return f"ended with exit status {status}"


def python_running(module: str) -> list[str]:
    """The command for one of our modules. ``-P`` keeps a user's ``random.py`` out of its way."""
    return [sys.executable, "-P", "-m", module]


def take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """This process's input and output, moved to where no bot can read or print on them."""
    ours = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115, PTH123
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    return ours
