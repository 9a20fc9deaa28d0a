"""Running a round over the network: asking each seat, and telling everyone what happens.

Whatever a seat does or fails to do, the round goes on with the engine's default move for it.
"""

import asyncio

from upcard.arena.house import House
from upcard.arena.net.link import Link
from upcard.arena.player import Player
from upcard.arena.spectate.broadcast import STEPS_BETWEEN_ROUNDS, Broadcast, with_pauses
from upcard.game.errors import IllegalBet, IllegalMove
from upcard.game.events import Decision, Event
from upcard.game.round import Round
from upcard.game.table import Table
from upcard.history.writer import HistoryWriter
from upcard.protocol.answers import is_asked, read_bet, read_move
from upcard.protocol.messages import line
from upcard.protocol.translate import bet_request, decision_request, news, round_results
from upcard.skill.luck import luck


class Dealer:
    """Deals one table's rounds to ``players``, who may be changed only between rounds."""

    def __init__(
        self,
        name: str,
        table: Table,
        history: HistoryWriter | None,
        broadcast: Broadcast | None = None,
        house: House | None = None,
    ) -> None:
        self.name, self.table, self.rules = name, table, table.rules
        self.players: dict[int, Player] = {}
        self.pace = self._beat = 0.0
        self.last_round: Round | None = None
        self._history, self._broadcast, self._house = history, broadcast, house

    async def play_round(self) -> Round | None:
        """Play a round, if anyone bets. Cancelled, it is recorded if settled and void if not."""
        bets = await self._take_bets()
        if not bets:
            return None
        round = self.table.deal(bets)
        try:
            await self._show(list(round.events))
            while decision := round.pending:
                await self._show(await self._decide(round, decision))
            await asyncio.sleep(0)  # many tables' rounds are scored faster in a row
        finally:
            if not round.pending:
                self._settle(round)
        await self._wait(STEPS_BETWEEN_ROUNDS)
        return round

    def credit(self, round: Round) -> None:
        """Give the players their chips and their scores."""
        self.last_round = round
        lucks = luck(round)
        for seat in round.bets:
            player = self.players[seat]
            player.chips = self.table.chips(seat)
            if player.kind != "house":
                player.score.add_round(round, seat, self._shoe_name, lucks[seat])

    @property
    def _shoe_name(self) -> str:
        # A score may outlast the server, so its shoes need names that are never used again.
        return self._broadcast.id if self._broadcast else self.name

    def tell(self, lines: bytes) -> None:
        for player in self.players.values():
            if player.link:
                player.link.tell(lines)

    def flush(self) -> None:
        for player in self.players.values():
            if player.link:
                player.link.flush()

    async def _take_bets(self) -> dict[int, int]:
        rules, unseen, bets, asked = self.rules, self.table.unseen, {}, []
        for seat, player in self.players.items():
            self.table.set_chips(seat, player.chips)
            if player.kind == "house":
                bets[seat] = rules.min_bet
            elif link := player.link:
                request = bet_request(link.next_id(), rules, player.chips, unseen)
                asked.append((seat, link, request, link.ask(request)))
        for seat, link, request, answer in asked:
            if (data := await answer) is not None:
                try:
                    bets[seat] = read_bet(data, rules, request.money)
                except IllegalBet as error:
                    link.fault("invalid_bet", str(error))
        return bets

    async def _decide(self, round: Round, decision: Decision) -> list[Event]:
        if self._broadcast:
            self._broadcast.show_turn(decision)
        player, events = self.players[decision.seat], None
        if self._house and player.kind == "house":
            events = round.act(decision.id, self._house.move(decision))
        elif link := player.link:
            events = await self._ask(link, round, decision)
            if not events and link.person and not link.open and (link := await _reloaded(player)):
                events = await self._ask(link, round, decision)
        return events or round.act(decision.id, decision.default)

    async def _ask(self, link: Link, round: Round, decision: Decision) -> list[Event] | None:
        """Play the link's answer, if it gives a legal one."""
        if not is_asked(decision, link.features):
            return None
        unseen = self.table.unseen
        request = decision_request(link.next_id(), self.rules, decision, unseen)
        data = await link.ask(request)
        if data is None:
            return None
        try:
            move, amount = read_move(data, decision)
            events = round.act(decision.id, move, amount)
        except IllegalMove as error:
            link.fault("invalid_action", str(error))
            return None
        return events

    async def _show(self, events: list[Event]) -> None:
        if not self.pace:
            self._publish(events)
            return
        for steps, event in with_pauses(events):
            await self._wait(steps)
            self._publish([event])

    def _publish(self, events: list[Event]) -> None:
        if lines := news(events):
            self.tell(lines)
        if self._broadcast:
            self._broadcast.show(events)

    async def _wait(self, steps: int) -> None:
        """Keep to the beat: the time spent on answers and on spectators is part of the pause."""
        for _ in range(steps if self.pace else 0):  # one by one, since a newcomer may hurry them
            self.flush()
            now = asyncio.get_running_loop().time()
            self._beat = max(self._beat + self.pace, now)
            await asyncio.sleep(self._beat - now)

    def _settle(self, round: Round) -> None:
        # Written down first: a result that a player has heard of is never lost to a crash.
        if self._history:
            names = {seat: self.players[seat].name for seat in round.bets}
            self._history.write(round, names, self.name)
        self.credit(round)
        for seat, result in round_results(round).items():
            if link := self.players[seat].link:
                link.tell(line(result))


async def _reloaded(person: Player) -> Link | None:
    """A person whose socket has closed may only be reloading the page, so give them a moment."""
    for _ in range(30):
        if person.link:
            break
        await asyncio.sleep(0.1)
    return person.link
