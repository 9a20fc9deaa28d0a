"""The child process that plays chunks: ``python -m upcard.bots.match.worker``.

It reads pickled chunks, and writes pickles back: while it plays, a ``Pulse`` now and then and
each line that the bot prints; then the chunk's ``Tally``. The end of its input means "stop": the
rounds so far are sent, and it leaves. It never outlives its parent by more than a moment.
"""

import faulthandler
import os
import pickle
import time
from contextlib import redirect_stderr, redirect_stdout, suppress
from queue import SimpleQueue
from threading import Event, Lock, Thread
from typing import NoReturn

from upcard.bots.loader import Command
from upcard.bots.match.chunk import Chunk, Pulse, Sitting
from upcard.bots.match.players import seated
from upcard.bots.tracebacks import crash, hang, printing, silent_for, time_to_start
from upcard.game.shuffles import derive_seed
from upcard.skill import luck
from upcard.strategy.chart import solved_charts
from upcard.support.processes import end_group, take_standard_streams

_TICK = 0.1  # seconds


class _Worker:
    def __init__(self) -> None:
        self._input, self._output = take_standard_streams()
        # Standard error is kept for the stacks of a process that dies outright, or seizes up.
        self._stacks = os.dup(2)
        os.dup2(1, 2)
        faulthandler.enable(self._stacks)
        self._chunks: SimpleQueue[Chunk] = SimpleQueue()
        self._stopping, self._sending = Event(), Lock()
        self._sitting: Sitting | None = None

    def serve(self) -> NoReturn:
        self._put_off_alarm()
        Thread(target=self._listen, daemon=True).start()
        Thread(target=self._watch, daemon=True).start()
        while True:
            self._play(self._chunks.get())

    def _play(self, chunk: Chunk) -> None:
        solved_charts[chunk.rules] = chunk.chart  # so a bot that wants it need not load Numba
        luck.prepare(chunk.rules)
        source, sitting = chunk.source, Sitting(chunk)
        seed = derive_seed(chunk.seed, f"bot {chunk.number}")
        stream = printing(source, self._send)
        self._sitting, stopped = sitting, None
        self._send(Pulse(0, _patience(sitting)))
        try:
            with (
                redirect_stdout(stream),
                redirect_stderr(stream),
                seated(
                    source, chunk.rules, chunk.timeout, seed, self._send, sitting.refuse
                ) as player,
            ):
                if not isinstance(source, Command):
                    self._send(Pulse(0, chunk.timeout))
                sitting.play(player, self._stopping.is_set)
                self._sitting = None
        except BaseException as error:  # sys.exit() is a crash like any other
            stopped = crash(source, error)
        self._sitting = None
        self._send(sitting.result(stopped))

    def _watch(self) -> None:
        """Ticks are counted, not the clock read, so a laptop's sleep is not taken for a hang."""
        last, waited = None, 0.0
        while True:
            time.sleep(_TICK)
            self._put_off_alarm()
            if not (sitting := self._sitting):
                continue
            now, patience = (sitting, sitting.asked), _patience(sitting)
            last, waited = now, waited + _TICK if now == last else 0.0
            if waited < patience:
                self._send(Pulse(sitting.dealt, patience - waited))
                continue
            why = silent_for(patience, starting=patience > sitting.chunk.timeout)
            self._send(sitting.result(hang(sitting.chunk.source, why)))
            _leave()

    def _put_off_alarm(self) -> None:
        """If one C call holds the GIL, the watch stops too, and the alarm writes the stacks."""
        faulthandler.dump_traceback_later(2, file=self._stacks)

    def _listen(self) -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                self._chunks.put(pickle.load(self._input))
        self._stopping.set()
        time.sleep(1)  # for the round in play
        if sitting := self._sitting:
            self._send(sitting.result())
        _leave()

    def _send(self, message: object) -> None:
        try:
            with self._sending:
                self._output.write(pickle.dumps(message))
                self._output.flush()
        except OSError:
            _leave()


def _patience(sitting: Sitting) -> float:
    """How long the bot may take over what it is doing now."""
    source, timeout = sitting.chunk.source, sitting.chunk.timeout
    # A program is only known to have started once it has answered.
    starting = sitting.asked <= (1 if isinstance(source, Command) else 0)
    return time_to_start(source, timeout) if starting else timeout


def _leave() -> NoReturn:
    end_group(os.getpid())
    os._exit(1)


if __name__ == "__main__":
    _Worker().serve()
