"""Quick questions that teach basic strategy and the Hi-Lo count."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from random import Random

from upcard.game.rules import Rules
from upcard.strategy.chart import Kind
from upcard.terminal.drills.counting import BetDrill, RunningCountDrill, TrueCountDrill
from upcard.terminal.drills.quiz import Drill, Quiz
from upcard.terminal.drills.strategy import StrategyDrill
from upcard.terminal.progress import Progress
from upcard.terminal.talk import Leave, Talk

_KINDS: dict[str, tuple[Kind, ...]] = {
    "strategy": ("hard", "soft", "pair"),
    "hard": ("hard",),
    "soft": ("soft",),
    "pairs": ("pair",),
}
_STAGES: dict[str, Callable[[Quiz, Rules, Random], Drill]] = {
    "running": RunningCountDrill,
    "true": TrueCountDrill,
    "bet": BetDrill,
}


def drill(talk: Talk, topic: str, rules: Rules, questions: int, seed: int | None) -> None:
    """Ask so many questions, or until the learner leaves, and then sum up."""
    quiz, rng = Quiz(talk, questions), Random(seed)
    with ExitStack() as leaving:
        drills: list[Drill]
        if topic in _KINDS:
            progress = leaving.enter_context(Progress.open())
            # A seed must ask everyone the same questions, whatever they have answered before.
            drills = [StrategyDrill(quiz, rules, rng, _KINDS[topic], progress, seed is None)]
        else:
            stages = _STAGES.values() if topic == "count" else [_STAGES[topic]]
            drills = [stage(quiz, rules, rng) for stage in stages]
        with suppress(Leave, KeyboardInterrupt):
            quiz.run(drills)
        quiz.sum_up(drills)
