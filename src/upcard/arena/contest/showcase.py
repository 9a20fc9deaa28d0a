"""The projector's table in a contest. Bots play too fast to watch, so it replays their rounds."""

import asyncio
from collections.abc import Sequence
from itertools import cycle

from upcard.arena.contest.entrant import Entrant
from upcard.arena.spectate.broadcast import REST, Stage, beats
from upcard.game.events import BetPlaced, Moved

_FASTEST = 0.05  # seconds a step


async def showcase(stage: Stage, entrants: Sequence[Entrant], pace: float) -> None:
    """Show each entrant's latest settled round in turn. No live card is ever on show."""
    pace = max(pace, _FASTEST)
    for entrant in cycle(entrants):
        round, player = entrant.dealer.last_round, entrant.player
        if not (round and stage.watched):
            await asyncio.sleep(_FASTEST)
            continue
        bet = next(event for event in round.events if type(event) is BetPlaced)
        stage.title = player.name
        sitter = player.name, player.kind, bet.chips + bet.bet
        stage.clear({0: sitter}, round.number, sum(round.record.left))
        for steps, event in beats(round.events):
            if type(event) is Moved:
                stage.point_at(event.decision)
            await asyncio.sleep(steps * pace)
            stage.show([event])
        await asyncio.sleep(REST * pace)
