"""One bot's contest: its own table, its own shoes and its own clock."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from upcard.arena.contest.ledger import Entry
from upcard.arena.dealer import Dealer
from upcard.arena.player import Player
from upcard.game.moves import is_broke
from upcard.game.record import RoundRecord, replay
from upcard.game.rules import Rules
from upcard.game.shuffles import derive_seed
from upcard.game.table import Table
from upcard.history.reader import deal_again
from upcard.history.writer import HistoryWriter
from upcard.protocol.messages import ToppedUp, line

_AWAY = 10  # timeouts for which an absent bot is awaited
_AWAY_ON_RESUME = 40  # longer, since people may have to restart their bots
_IDLE = 0.02  # seconds after a round without a bet


class Entrant:
    def __init__(
        self,
        entry: Entry,
        player: Player,
        rules: Rules,
        rounds: int,
        seed: int,
        history: HistoryWriter,
    ) -> None:
        self.entry, self.player, self._rounds = entry, player, rounds
        # With shared shoes, a second connection would show a bot's author the cards to come.
        table = Table(rules, seed=derive_seed(seed, entry.name))
        self.dealer = Dealer(entry.name, table, history)
        self.dealer.players[0] = player
        self.back = asyncio.Event()  #: set when there is a reason to stop waiting for the bot

    @property
    def complete(self) -> bool:
        return self.player.score.rounds >= self._rounds

    @property
    def playing(self) -> bool:
        return not (self.complete or self.entry.unfinished)

    def restore(self, recorded: RoundRecord) -> None:
        """Play a recorded round again, to bring the shoe, chips and score to where they were."""
        dealer = self.dealer
        round = replay(dealer.rules, recorded, lambda record: deal_again(dealer.table, record))
        dealer.credit(round)

    async def play(self, stopping: Callable[[], bool], timeout: float, resumed: bool) -> None:
        """Play to the end. A bot that drops is awaited for a while, on its own clock."""
        entry, player, rules = self.entry, self.player, self.dealer.rules
        if resumed and self.playing:  # the break was the server's doing, so no clock runs
            await self._await_return(_AWAY_ON_RESUME * timeout)
        clock = asyncio.get_running_loop().time
        deadline = clock() + entry.time_left
        while self.playing and not stopping():
            if entry.time_left <= 0:
                entry.unfinished = "Its time bank ran out."
                if player.link:
                    player.link.kick("time_bank", entry.unfinished)
            elif player.link is None:
                self.back.clear()
                await self._await_return(min(_AWAY * timeout, entry.time_left))
            else:
                if is_broke(rules, player.chips):
                    player.chips += rules.chips  # a loan: the score counts only rounds' results
                    player.link.tell(line(ToppedUp(player.chips)))
                if not await self.dealer.play_round():
                    await asyncio.sleep(_IDLE)  # it may have been asked nothing, without a wait
            entry.time_left = max(deadline - clock(), 0)
        self.dealer.flush()

    async def _await_return(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self.back.wait(), seconds)
        if not self.back.is_set():
            self.entry.unfinished = "It left and did not come back."
