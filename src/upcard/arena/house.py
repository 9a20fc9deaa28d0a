"""What the house knows: basic strategy for its bots, and a coach for people."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future

from upcard.game.events import Decision
from upcard.game.moves import HIT, Move, dealer_draws
from upcard.game.rules import Rules
from upcard.skill.coach import Coach
from upcard.solver.background import chart_in_background
from upcard.strategy.chart import Chart


class House:
    """The chart is solved in another process, so the tables can open while it first compiles."""

    def __init__(self, rules: Rules, coaches: bool) -> None:
        self._rules, self._coaches = rules, coaches
        self._chart: Chart | None = None
        self.coach: Coach | None = None

    async def learn(self, say: Callable[[str], None]) -> None:
        solving: Future[Chart] = chart_in_background(self._rules)
        try:
            self._chart = await asyncio.shield(asyncio.wrap_future(solving))
        except Exception as error:  # the tables are worth more than the house bots' skill
            say(f"The solver failed, so house bots play as the dealer does. {error}")
        else:
            self.coach = Coach(self._rules, self._chart) if self._coaches else None

    def move(self, decision: Decision) -> Move:
        if self._chart:
            return self._chart.move(decision.hand, decision.upcard, decision.legal)
        hits = HIT in decision.legal and dealer_draws(self._rules, decision.hand)
        return HIT if hits else decision.default
