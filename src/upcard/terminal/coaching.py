"""Questions to the coach, answered in another process so that the table never waits for them.

Answers come back in the order that the questions were put.
"""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from time import monotonic
from typing import Any, NamedTuple

from upcard import solver
from upcard.game.cards import Counts
from upcard.game.events import Decision
from upcard.game.moves import Move
from upcard.game.rules import Rules
from upcard.skill.coach import Coach, Hint, Verdict
from upcard.strategy.chart import Chart
from upcard.support.background import in_background
from upcard.support.text import counted, percent
from upcard.terminal.progress import Progress

Runner = Callable[..., Future[Any]]


class Question(NamedTuple):
    decision: Decision
    unseen: Counts
    move: Move | None  #: the move to judge, or None for a hint
    amount: int | None = None  #: what a double for less added


Answer = tuple[Question, Hint | Verdict]


def at_once(function: Callable[..., Any], *args: object) -> Future[Any]:
    """A ``Runner`` that works in this process, for a pipe, which would only wait anyway."""
    future: Future[Any] = Future()
    try:
        future.set_result(function(*args))
    except Exception as error:
        future.set_exception(error)
    return future


class Coaching:
    def __init__(
        self, rules: Rules, progress: Progress, exact: bool = False, run: Runner = in_background
    ) -> None:
        self.judged = self.right = 0
        self.error: str | None = None  #: why the coach has stopped
        self._coach, self._progress, self._run = Coach(rules, exact=exact), progress, run
        self._wake: Callable[[], object] = lambda: None
        self._chart: Future[Chart] = Future()
        self._asked: deque[tuple[Question, Future[Hint | Verdict]]] = deque()

    @property
    def chart(self) -> Chart | None:
        """None until it has been solved."""
        return self._chart.result() if self._chart.done() and not self._chart.exception() else None

    @property
    def waiting(self) -> int:
        """How many questions have not been answered yet."""
        return len(self._asked)

    def start(self, wake: Callable[[], object] = lambda: None) -> None:
        """``wake`` is called, on another thread, whenever there is something new to collect."""
        self._wake = wake
        self._chart = self._run(solver.chart, self._coach.rules)
        self._chart.add_done_callback(self._finished)
        self._call(self._coach.prepare)

    def ask(self, question: Question) -> None:
        if self.error:
            return
        decision, unseen, move, amount = question
        if move:
            answer = self._call(self._coach.judge, decision, move, unseen, amount)
        else:
            answer = self._call(self._coach.hint, decision, unseen)
        self._asked.append((question, answer))

    def collect(self, timeout: float = 0) -> Iterator[Answer]:
        """The answers that come within so many seconds. Each verdict is saved as progress."""
        deadline = monotonic() + timeout
        while self._asked:
            question, answer = self._asked[0]
            if not wait([answer], max(deadline - monotonic(), 0)).done:
                return
            self._asked.popleft()
            if answer.exception():
                self._finished(answer)
                continue
            reply = answer.result()
            if isinstance(reply, Verdict):
                self._note(question, reply)
            yield question, reply

    def stop(self) -> None:
        self._wake = lambda: None

    def summary(self) -> Iterator[str]:
        """What to tell the player on leaving."""
        if self.judged:
            share = percent(self.right / self.judged, 0)
            yield f"You got {self.right:,} of {counted(self.judged, 'decision')} right ({share})."
        if self.waiting:
            yield "The coach was still getting ready, so your last moves were not judged."

    def _call(self, function: Callable[..., Any], *args: object) -> Future[Any]:
        future = self._run(function, *args)
        future.add_done_callback(self._finished)
        return future

    def _finished(self, future: Future[Any]) -> None:
        """Whatever went wrong, the game goes on without its coach."""
        if (error := future.exception()) and not self.error:
            self.error = f"The coach has stopped: {error or type(error).__name__}"
        self._wake()

    def _note(self, question: Question, verdict: Verdict) -> None:
        self.judged += 1
        self.right += not verdict.mistake
        stake = question.decision.hand.stake
        self._progress.note(
            self._coach.rules,
            verdict.situation,
            not verdict.mistake,
            verdict.cost / stake,
            played=verdict.played,
            best=verdict.right,
            stake=stake,
        )
