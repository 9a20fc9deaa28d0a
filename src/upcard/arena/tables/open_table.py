"""An open table: guests take the house bots' seats, and give them back, between rounds."""

import asyncio
from collections.abc import Callable

from upcard.arena.dealer import Dealer
from upcard.arena.player import Player, house_name
from upcard.arena.spectate.broadcast import Broadcast
from upcard.arena.spectate.table_snapshot import Occupant
from upcard.game.moves import is_broke
from upcard.protocol.messages import Newcomer, PlayerJoined, PlayerLeft, Seated, line
from upcard.protocol.spectators import NameChange

_PERSON_PACE = 0.15  # seconds; at full speed a person would never see a result
_IDLE = 0.02  # seconds between rounds in which only the house plays, even at full speed


class OpenTable:
    def __init__(
        self, dealer: Dealer, broadcast: Broadcast, pace: float, release: Callable[[Player], None]
    ) -> None:
        self.broadcast = broadcast
        self.guests: dict[int, Player] = {}  #: by seat, with those who wait for the next round
        self._dealer, self._rules, self._pace, self._release = dealer, dealer.rules, pace, release
        dealer.players = {seat: self._house_bot(seat) for seat in range(self._rules.seats)}
        self._clear()

    @property
    def has_room(self) -> bool:
        return len(self.guests) < self._rules.seats

    @property
    def lineup(self) -> list[Player]:
        return [self.guests.get(seat, player) for seat, player in self._dealer.players.items()]

    def seat_of(self, player: Player) -> int:
        return next(seat for seat, guest in self.guests.items() if guest is player)

    def reserve(self, player: Player) -> None:
        if not self.guests:
            self._dealer.pace = 0  # nobody should wait for a round that only the house plays
        seat = next(seat for seat in range(self._rules.seats) if seat not in self.guests)
        self.guests[seat] = player
        self.broadcast.wanted.set()

    def tell_seat(self, player: Player) -> None:
        if player.link:
            player.link.send(Seated(self.broadcast.id, self.seat_of(player)))

    def renamed(self, player: Player) -> None:
        seat = self.seat_of(player)
        if (
            self._dealer.players[seat] is player
            and self.broadcast.occupants[seat].name != player.name
        ):
            self.broadcast.rename(seat, player.name)

    async def run(self, may_close: Callable[[], bool]) -> None:
        """Deal until the last guest has gone and the table is not needed."""
        dealer, broadcast = self._dealer, self.broadcast
        while True:
            newcomers = self._change_seats()
            if not self.guests and may_close():
                return
            self._clear()
            for seat, player in newcomers:
                broadcast.announce(NameChange(seat, player.name))
            if not self.guests and not broadcast.watched:
                broadcast.wanted.clear()
                await broadcast.wanted.wait()
                continue
            people = any(guest.kind == "person" for guest in self.guests.values())
            dealer.pace = max(self._pace, _PERSON_PACE) if people else self._pace
            round = await dealer.play_round()
            if not round or self.guests.keys().isdisjoint(round.bets):
                dealer.flush()
                await asyncio.sleep(_IDLE)

    def _change_seats(self) -> list[tuple[int, Player]]:
        """See the broke and the absent out, and newcomers in. Returns those that chose a name."""
        named = []
        for seat, sitting in self._dealer.players.items():
            guest = self.guests.get(seat)
            if guest and guest.link and is_broke(self._rules, guest.chips):
                short = f"{guest.chips:,} chips do not cover the minimum bet."
                guest.link.kick("insufficient_funds", short)
            if guest and not guest.link:
                self._release(self.guests.pop(seat))
                guest = None
            if guest is None and sitting.kind == "house":
                if is_broke(self._rules, sitting.chips):
                    sitting.chips = self._rules.chips
            elif guest is not sitting:
                self._seat(seat, guest or self._house_bot(seat))
                named += [(seat, guest)] if guest and guest.named else []
        return named

    def _seat(self, seat: int, player: Player) -> None:
        for message in PlayerLeft(seat), PlayerJoined(seat, Newcomer(player.name, player.chips)):
            self._dealer.tell(line(message))
            self.broadcast.announce(message)
        self._dealer.players[seat] = player

    def _house_bot(self, seat: int) -> Player:
        return Player(house_name(seat), "house", self._rules.chips)

    def _clear(self) -> None:
        dealer = self._dealer
        occupants = {seat: Occupant(p.name, p.kind, p.chips) for seat, p in dealer.players.items()}
        number = dealer.last_round.number + 1 if dealer.last_round else 1
        self.broadcast.start_round(occupants, number, sum(dealer.table.unseen))
