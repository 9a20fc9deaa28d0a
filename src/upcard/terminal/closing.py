"""Treating a closed terminal window as leaving the table, so that the round is still settled."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, current_thread, main_thread

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _CLOSING_EVENTS = (2, 5, 6)  # the window is closed, the user logs off, the system shuts down
    _GRACE = 4.5  # seconds; Windows ends the process after five

    @contextmanager
    def when_window_closes(leave: Callable[[], object]) -> Iterator[None]:
        """Call ``leave``, which should make this block end, if the window is closed during it.

        Windows sends no signal for this. It calls a handler on a new thread, and ends the process
        as soon as the handler returns, so the handler waits for the end of the block.
        """
        finished = Event()

        @ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.DWORD)
        def handler(event: int) -> bool:
            if event not in _CLOSING_EVENTS:
                return False
            leave()
            finished.wait(_GRACE)
            return True

        set_handler = ctypes.windll.kernel32.SetConsoleCtrlHandler
        set_handler(handler, True)
        try:
            yield
        finally:
            finished.set()
            set_handler(handler, False)

else:

    @contextmanager
    def when_window_closes(leave: Callable[[], object]) -> Iterator[None]:
        """Call ``leave``, which should make this block end, if the window is closed during it."""
        signals = (signal.SIGHUP, signal.SIGTERM) if current_thread() is main_thread() else ()
        before = {number: signal.signal(number, lambda *_: leave()) for number in signals}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
