"""The one way that a function becomes machine code: compiled once, then loaded from a cache.

Numba checks its cache against the kernel's own file and no other. So a kernel may call only
kernels in that file, and takes what comes from elsewhere as arguments.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache

from upcard.game.errors import UpcardError
from upcard.support.files import data_folder

NOTICE = "Compiling for this machine. This takes a few seconds, on the first run only."

Kernel = TypeVar("Kernel", bound=Callable[..., Any])


def compiled(function: Kernel) -> Kernel:
    """Compile a function when it is first called. It runs without the GIL and checks nothing."""
    kernel = numba.njit(function, nogil=True, error_model="numpy", fastmath={"contract"})
    if not numba.config.DISABLE_JIT:
        _keep_on_disk(kernel)
        _notice.kernels.add(kernel)
    return cast(Kernel, kernel)


def _keep_on_disk(kernel: Any) -> None:
    try:
        kernel._cache = _Cache(kernel.py_func)  # beside the source, or else in the user's cache
    except RuntimeError:
        usual = numba.config.CACHE_DIR
        with suppress(RuntimeError, UpcardError):  # with nowhere to write, every run compiles
            numba.config.CACHE_DIR = str(data_folder() / "compiled")
            kernel._cache = _Cache(kernel.py_func)
        numba.config.CACHE_DIR = usual


class _Cache(FunctionCache):  # type: ignore[misc]
    """Numba's own, except that a full disk or a damaged file costs only a compilation."""

    def load_overload(self, *args: Any) -> Any:
        try:
            return super().load_overload(*args)
        except Exception:  # a damaged pickle can raise anything
            self._forget()
            return None

    def save_overload(self, *args: Any) -> None:
        try:
            super().save_overload(*args)
        except (OSError, EOFError, UnpicklingError):
            self._forget()  # the index is written first, and may name an older release's code

    def _forget(self) -> None:
        with suppress(OSError):
            self.flush()


class _Notice(event.Listener):  # type: ignore[misc]
    """Explains the wait, once. Numba reports a compilation only when its cache has missed."""

    def __init__(self) -> None:
        self.kernels: set[object] = set()
        self.due = True

    def on_start(self, compilation: Any) -> None:
        if self.due and compilation.data["dispatcher"] in self.kernels:
            self.due = False
            print(NOTICE, file=sys.stderr, flush=True)

    def on_end(self, compilation: Any) -> None:
        pass


_notice = _Notice()
event.register("numba:compile", _notice)
