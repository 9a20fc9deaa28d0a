"""A table on show. It knows only what has been shown so far, and passes that to whoever watches."""

import asyncio
import secrets
from collections.abc import Iterable, Iterator

from upcard.arena.net.outbox import Outbox
from upcard.arena.settings import Settings
from upcard.arena.spectate import web_messages
from upcard.arena.spectate.table_view import DealerPicture, Kind, SeatPicture, TablePicture, paint
from upcard.game import events as ev
from upcard.protocol import spectators as old
from upcard.protocol.messages import Message, Newcomer, encode

#: A seat before the bets: its player's name, kind and chips.
Sitter = tuple[str, Kind, int]

REST = 6  # steps between a round's results and the next bets

_STEPS_BEFORE = {ev.BetPlaced: 0, ev.HoleRevealed: 2, ev.DealerDrew: 2, ev.HandSettled: 2}
_AFTER_PLAY = (ev.Peeked, ev.HoleRevealed, ev.HandSettled, ev.Shuffled)


def beats(events: Iterable[ev.Event]) -> Iterator[tuple[int, ev.Event]]:
    """Each event, with the steps to wait before showing it. All hands are paid at once."""
    paying = False
    for event in events:
        yield 0 if paying else _STEPS_BEFORE.get(type(event), 1), event
        paying = paying or type(event) is ev.HandSettled


class Stage:
    def __init__(self, title: str, settings: Settings) -> None:
        self.id, self.title = secrets.token_hex(16), title
        self.sitters: dict[int, Sitter] = {}
        self.pages: set[Outbox] = set()
        self.spectators: set[Outbox] = set()  #: those that speak 2015's messages
        self.stirred = asyncio.Event()  #: someone has come to watch or to play
        self._rules, self._backlog = settings.rules, settings.limits.spectator_backlog
        self._round = self._unseen = 0
        self._events: list[ev.Event] = []
        self._turn: tuple[int, int] | None = None
        self._frame: bytes | None = None

    @property
    def watched(self) -> bool:
        return bool(self.pages or self.spectators)

    def clear(self, sitters: dict[int, Sitter], round: int, unseen: int) -> None:
        """Sweep the cards away for a new round."""
        self.sitters, self._round, self._unseen = sitters, round, unseen
        self._events, self._turn = [], None
        self._changed()
        if self.spectators:
            self.announce(self.state())

    def show(self, events: list[ev.Event]) -> None:
        if type(events[-1]) in _AFTER_PLAY:
            self._turn = None
        if self.spectators:
            for event in events:
                self._events.append(event)
                if message := old.message_for(event, self.state):
                    self.announce(message)
        else:
            self._events += events
        self._changed()

    def point_at(self, decision: ev.Decision) -> None:
        self._turn = decision.seat, decision.index
        self._changed()

    def rename(self, seat: int, name: str) -> None:
        self.sitters[seat] = (name, *self.sitters[seat][1:])
        self._changed()
        self.announce(old.NameChange(seat, name))

    def announce(self, message: Message) -> None:
        """Tell the 2015 spectators."""
        frame = encode(message)
        for outbox in self.spectators:
            outbox.put_change(frame, self.state_frame, self._backlog)

    def close(self) -> None:
        for audience, message in (
            (self.spectators, old.TableClosed(self.id)),
            (self.pages, web_messages.TableClosed(self.id)),
        ):
            while audience:
                audience.pop().put(encode(message))

    def picture(self) -> TablePicture:
        seats = [SeatPicture(seat, *sitter, []) for seat, sitter in self.sitters.items()]
        bare = TablePicture(
            self.id, self.title, self._round, "betting", DealerPicture([]), seats, self._unseen
        )
        bare.turn = self._turn
        return paint(self._rules, bare, self._events)

    def picture_frame(self) -> bytes:
        self._frame = self._frame or encode(self.picture())  # one encoding serves every page
        return self._frame

    def state(self) -> old.TableState:
        picture, seats = self.picture(), []
        for seat in picture.seats:
            stakes = [old.Stake(old.wire_hand(h.total, h.cards), h.stake) for h in seat.hands]
            empty = old.Stake(old.wire_hand(0, ()), 0)  # the 2015 browser deals into this
            seats.append(
                old.WireSeat(seat.seat, Newcomer(seat.name, seat.chips), stakes or [empty])
            )
        return old.TableState(old.wire_hand(picture.dealer.total, picture.dealer.cards), seats)

    def state_frame(self) -> bytes:
        return encode(self.state())

    def _changed(self) -> None:
        self._frame = None
        for outbox in self.pages:
            outbox.put_snapshot(self.picture_frame)
