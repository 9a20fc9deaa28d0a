"""The projector's table in a contest. Bots play too fast to watch, so it replays their rounds."""

import asyncio
from collections.abc import Sequence
from itertools import cycle

from upcard.arena.contest.entrant import Entrant
from upcard.arena.spectate.broadcast import STEPS_BETWEEN_ROUNDS, Broadcast, with_pauses
from upcard.arena.spectate.table_snapshot import Occupant
from upcard.game.events import BetPlaced, Moved

_FASTEST_PACE = 0.05  # seconds a step


async def replay_rounds(broadcast: Broadcast, entrants: Sequence[Entrant], pace: float) -> None:
    """Show each entrant's latest settled round in turn. A round in play is never shown."""
    pace = max(pace, _FASTEST_PACE)
    for entrant in cycle(entrants):
        round, player = entrant.dealer.last_round, entrant.player
        if not (round and broadcast.watched):
            await asyncio.sleep(_FASTEST_PACE)
            continue
        bet = next(event for event in round.events if type(event) is BetPlaced)
        broadcast.title = player.name
        occupant = Occupant(player.name, player.kind, bet.chips + bet.bet)
        broadcast.start_round({0: occupant}, round.number, sum(round.record.left))
        for steps, event in with_pauses(round.events):
            if type(event) is Moved:
                broadcast.show_turn(event.decision)
            await asyncio.sleep(steps * pace)
            broadcast.show([event])
        await asyncio.sleep(STEPS_BETWEEN_ROUNDS * pace)
