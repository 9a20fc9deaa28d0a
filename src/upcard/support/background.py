"""Calling functions in a child process, for a screen or a server that must not stall.

A thread would not do for the solver: importing Numba holds the GIL for most of a second, and
compiling holds it for longer. The child is a plain subprocess, because ``multiprocessing`` would
run the main script again.
"""

import pickle
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from queue import SimpleQueue
from tempfile import TemporaryFile
from threading import Thread
from typing import Any, NamedTuple, TypeVar

from upcard.game.errors import UpcardError
from upcard.support.processes import Child, how_it_ended, python_running, take_standard_streams

T = TypeVar("T")


class _Call(NamedTuple):
    request: bytes  #: the function and its arguments, pickled
    future: Future[Any]


def in_background(function: Callable[..., T], *args: object) -> Future[T]:
    """Call a function in the one child that serves this program. Calls are answered in order.

    The child starts at the first call and stays, so what it has imported or cached serves the
    later calls too. The function, its arguments and its result must be picklable.
    """
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()  # it may be shared, so nobody may cancel it
    _queue().put(_Call(pickle.dumps((function, args)), future))
    return future


@cache
def _queue() -> SimpleQueue[_Call]:
    calls: SimpleQueue[_Call] = SimpleQueue()
    Thread(target=_serve, args=(calls,), name="background", daemon=True).start()
    return calls


def _serve(calls: SimpleQueue[_Call]) -> None:
    """If the child dies, the call that it had fails, and the next call starts another."""
    while True:
        call = calls.get()
        try:
            with TemporaryFile() as log, Child(python_running(__name__), stderr=log) as child:
                with suppress(OSError, EOFError, pickle.UnpicklingError):
                    while True:
                        _relay(call, child)
                        call = calls.get()
                status = child.end()
                log.seek(0)
                last_line = log.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise UpcardError(f"The solver {how_it_ended(status)}: {last_line or 'no message'}.")
        except Exception as error:
            call.future.set_exception(error)


def _relay(call: _Call, child: Child) -> None:
    child.stdin.write(call.request)
    child.stdin.flush()
    result, error = pickle.load(child.stdout)
    if error is None:
        call.future.set_result(result)
    else:
        call.future.set_exception(error)


def _answer_calls() -> None:
    requests, replies = take_standard_streams()
    while requests.peek(1):  # type: ignore[attr-defined]
        function, args = pickle.load(requests)
        try:
            reply: tuple[object, Exception | None] = function(*args), None
        except Exception as error:
            reply = None, error
        replies.write(pickle.dumps(reply))
        replies.flush()


if __name__ == "__main__":
    _answer_calls()
