"""What every drill shares: numbering the questions, marking them and summing up."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random
from time import monotonic

from upcard.game.rules import Rules
from upcard.support.text import percent
from upcard.terminal.talk import Talk

_WORTH_A_CHEER = 5  # right answers in a row


class Quiz:
    def __init__(self, talk: Talk, questions: int) -> None:
        self.talk, self._questions = talk, questions
        self._answered = self._right = self._streak = self._best_streak = 0
        self._posed_at = self._seconds = 0.0

    def run(self, drills: Sequence["Drill"]) -> None:
        """Share the questions among the drills, in order."""
        current = None
        for number in range(self._questions):
            drill = drills[number * len(drills) // self._questions]
            if drill is not current:
                if current:
                    self.talk.write()
                drill.introduce()
                if not current:
                    self.talk.say("Type q to stop.", dim=True)
                current = drill
            drill.ask()

    def pose(self, question: str) -> None:
        number = self.talk.paint(f"{self._answered + 1:,}/{self._questions:,}", dim=True)
        self.talk.write(f"\n{number}  {question}")
        self._posed_at = monotonic()

    def mark(self, right: bool, *lesson: str) -> None:
        """Count an answer. The ``lesson`` is for a wrong one."""
        self._seconds += monotonic() - self._posed_at
        self._answered += 1
        self._right += right
        self._streak = self._streak + 1 if right else 0
        self._best_streak = max(self._best_streak, self._streak)
        if right:
            cheer = "" if self._streak % _WORTH_A_CHEER else f" That is {self._streak:,} in a row."
            self.talk.say(f"Right.{cheer}", fg="green")
        else:
            self.talk.say(f"Not quite. {lesson[0]}", fg="yellow", bold=True)
            for line in lesson[1:]:
                self.talk.say(line, fg="yellow")

    def sum_up(self, drills: Sequence["Drill"]) -> None:
        talk, answered = self.talk, self._answered
        talk.write()
        if not answered:
            talk.say("No questions were answered.")
            return
        share = percent(self._right / answered, 0)
        talk.say(f"You got {self._right:,} of {answered:,} right ({share}).", bold=True)
        if self._best_streak > 1:
            talk.say(f"Your best run was {self._best_streak:,} in a row.")
        if talk.live:
            talk.say(f"You took {self._seconds / answered:.1f} seconds an answer.")
        for drill in drills:
            drill.sum_up()


class Drill(ABC):
    """One kind of question."""

    def __init__(self, quiz: Quiz, rules: Rules, rng: Random) -> None:
        self.quiz, self.talk, self.rules, self.rng = quiz, quiz.talk, rules, rng

    @abstractmethod
    def introduce(self) -> None:
        """Say what must be known to answer."""

    @abstractmethod
    def ask(self) -> None:
        """Pose one question and mark it."""

    def sum_up(self) -> None:  # noqa: B027 (most drills have nothing to add)
        pass
