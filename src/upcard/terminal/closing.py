"""Treating a closed terminal window as leaving the table, so that the round is still settled.

``with when_window_closes(leave, settle):`` calls ``leave``, which should make the block end in the
usual way. On Windows the program may be stuck reading from a console that has gone. If the block
does not end in time, ``settle`` is called from another thread.
"""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, current_thread, main_thread

Action = Callable[[], object]

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _CLOSING_EVENTS = (2, 5, 6)  # the window is closed, the user logs off, the system shuts down
    _PATIENCE = 2  # seconds; Windows ends the process after five

    @contextmanager
    def when_window_closes(leave: Action, settle: Action) -> Iterator[None]:
        # Windows sends no signal. It calls a handler on a new thread, and ends the process as soon
        # as the handler returns.
        finished = Event()

        def on_event(event: int) -> bool:
            if event not in _CLOSING_EVENTS:
                return False
            leave()
            if not finished.wait(_PATIENCE):
                settle()
            return True

        handler = ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.DWORD)(on_event)
        set_handler = ctypes.windll.kernel32.SetConsoleCtrlHandler
        set_handler(handler, True)
        try:
            yield
        finally:
            finished.set()
            set_handler(handler, False)

else:

    @contextmanager
    def when_window_closes(leave: Action, settle: Action) -> Iterator[None]:
        signals = (signal.SIGHUP, signal.SIGTERM) if current_thread() is main_thread() else ()
        before = {number: signal.signal(number, lambda *_: leave()) for number in signals}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
