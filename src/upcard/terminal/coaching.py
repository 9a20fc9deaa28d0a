"""The coach, on a thread of its own, so that the table never waits for the solver.

Questions are answered in the order they were put. Those put before the chart is solved wait.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from threading import Thread
from time import monotonic
from typing import NamedTuple

from upcard import solver
from upcard.game.cards import Counts, card_of, full_shoe
from upcard.game.events import Decision
from upcard.game.hands import Hand
from upcard.game.moves import HIT, STAND, Move
from upcard.game.rules import Rules
from upcard.skill.coach import Coach, Hint, Verdict
from upcard.solver.background import chart_in_background
from upcard.strategy.chart import Chart
from upcard.support.text import counted, percent
from upcard.terminal.progress import Progress


class Question(NamedTuple):
    decision: Decision
    unseen: Counts
    move: Move | None  #: the move to judge, or None for a hint
    amount: int | None = None  #: what a double for less added


Answer = tuple[Question, Hint | Verdict]


class Coaching:
    def __init__(
        self,
        rules: Rules,
        progress: Progress,
        exact: bool = False,
        solve: Callable[[Rules], "Future[Chart]"] = chart_in_background,
    ) -> None:
        self.chart: Chart | None = None
        self.error: str | None = None
        self.waiting = 0  #: questions not yet answered
        self.judged = self.right = 0
        self._rules, self._progress, self._exact, self._solve = rules, progress, exact, solve
        self._questions: SimpleQueue[Question | None] = SimpleQueue()
        self._answers: SimpleQueue[Answer | None] = SimpleQueue()

    def start(self, wake: Callable[[], object]) -> None:
        """``wake`` is called, on another thread, whenever there is something new to collect."""
        Thread(target=self._work, args=(wake,), name="coach", daemon=True).start()

    def ask(self, question: Question) -> None:
        if not self.error:
            self.waiting += 1
            self._questions.put(question)

    def collect(self, timeout: float = 0) -> Iterator[Answer]:
        """The answers that come within so many seconds. Each verdict is noted as progress."""
        deadline = monotonic() + timeout
        while self.waiting:
            try:
                answer = self._answers.get(timeout=max(deadline - monotonic(), 0))
            except Empty:
                return
            if answer is None:
                self.waiting = 0
                return
            self.waiting -= 1
            question, reply = answer
            if isinstance(reply, Verdict):
                self._note(question, reply)
            yield answer

    def stop(self) -> None:
        self._questions.put(None)

    def summary(self) -> Iterator[str]:
        """What to tell the player on leaving."""
        if self.judged:
            share = percent(self.right / self.judged, 0)
            yield f"You got {self.right:,} of {counted(self.judged, 'decision')} right ({share})."
        if self.waiting:
            yield "The coach was still getting ready, so your last moves were not judged."

    def _note(self, question: Question, verdict: Verdict) -> None:
        self.judged += 1
        self.right += not verdict.mistake
        stake = question.decision.hand.stake
        self._progress.note(
            self._rules,
            verdict.situation,
            not verdict.mistake,
            verdict.cost / stake,
            played=verdict.played,
            best=verdict.right,
            stake=stake,
        )

    def _work(self, wake: Callable[[], object]) -> None:
        try:
            chart = self._solve(self._rules).result()
            if self._exact:
                _load_solver(self._rules)
            coach, self.chart = Coach(self._rules, chart, self._exact), chart
            wake()
            while question := self._questions.get():
                decision, unseen, move, amount = question
                reply = (
                    coach.judge(decision, move, unseen, amount)
                    if move
                    else coach.hint(decision, unseen)
                )
                self._answers.put((question, reply))
                wake()
        except Exception as error:  # whatever it was, the game is worth more than its coach
            self.error = f"The coach has stopped: {error or type(error).__name__}"
            self._answers.put(None)
            wake()


def _load_solver(rules: Rules) -> None:
    """The solver's first answer takes a second, so ask for one while the player is betting."""
    ten = card_of(10)
    solver.exact_values(rules, Hand.of([ten, ten]), ten, (HIT, STAND), full_shoe(rules.decks))
