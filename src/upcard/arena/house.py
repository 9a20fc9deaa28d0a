"""What the house knows: basic strategy for its bots, and a coach for people."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future

from upcard.arena.net.link import Link
from upcard.arena.settings import Settings
from upcard.arena.spectate.web_messages import Hint, Verdict
from upcard.game.cards import Counts
from upcard.game.events import Decision, Moved
from upcard.game.moves import DOUBLE, HIT, Move, dealer_draws
from upcard.protocol.answers import WIRE_MOVES
from upcard.skill.coach import Coach
from upcard.solver.background import chart_in_background
from upcard.strategy.chart import Chart


class House:
    """The chart is solved in another process, so the tables can open while it first compiles."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self._rules = settings, settings.rules
        self._chart: Chart | None = None
        self._coach: Coach | None = None

    async def learn(self, say: Callable[[str], None]) -> None:
        solving: Future[Chart] = chart_in_background(self._rules)
        try:
            self._chart = await asyncio.shield(asyncio.wrap_future(solving))
        except Exception as error:  # the tables are worth more than the house bots' skill
            say(f"The solver failed, so house bots play as the dealer does. {error}")
        else:
            self._coach = Coach(self._rules, self._chart) if self.settings.coach else None

    def move(self, decision: Decision) -> Move:
        if self._chart:
            return self._chart.move(decision.hand, decision.upcard, decision.legal)
        hits = HIT in decision.legal and dealer_draws(self._rules, decision.hand)
        return HIT if hits else decision.default

    def hint(self, link: Link, decision: Decision, unseen: Counts) -> None:
        """Send a person the right move for their open request."""
        if not self._coach:
            link.refuse("no_coach", "The coach is not at the table yet.")
        elif request_id := link.open_request:
            hint = self._coach.hint(decision, unseen)
            link.send(Hint(request_id, WIRE_MOVES[hint.move], hint.why))

    def judge(self, link: Link, moved: Moved, unseen: Counts) -> None:
        """Tell a person whether the move that they have just made was right."""
        if self._coach:
            amount = moved.paid if moved.move is DOUBLE else None
            verdict = self._coach.judge(moved.decision, moved.move, unseen, amount)
            link.send(Verdict(verdict.mistake, verdict.text))
