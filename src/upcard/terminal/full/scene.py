"""What is on the felt. It follows the engine one public event at a time, so that cards can move.

Whatever is drawn comes from here, so the chips and the count never give a card away early.
"""

from collections import deque
from collections.abc import Iterable

from upcard.game.events import (
    BetPlaced,
    CardDealt,
    DealerDrew,
    Event,
    HandSettled,
    HandSplit,
    HoleDealt,
    HoleRevealed,
    InsuranceSettled,
    Moved,
    Peeked,
    Shuffled,
    UpcardDealt,
)
from upcard.game.hands import Hand
from upcard.game.moves import INSURE
from upcard.game.rules import Rules
from upcard.game.unseen import Unseen

DEALER = -1  #: stands where a hand's index would

_FLIGHT = 0.14  # seconds from the shoe to a hand
_PAUSES: dict[type[Event], float] = {
    CardDealt: _FLIGHT,
    UpcardDealt: _FLIGHT,
    HoleDealt: _FLIGHT,
    HandSplit: 0.12,
    Peeked: 0.1,
    HoleRevealed: 0.3,
    DealerDrew: 0.34,
}


class Scene:
    def __init__(self, rules: Rules, chips: int) -> None:
        self.rules = rules
        self.chips = chips
        self.won = 0  #: since sitting down
        self.unseen = Unseen(rules)
        self.cards_left = sum(self.unseen.counts)
        self._to_come: deque[Event] = deque()
        self._pause = self._shown_for = 0.0
        self.sweep()

    def sweep(self) -> None:
        """Clear the last round's cards away."""
        self.hands: list[Hand] = []
        self.dealer = Hand()
        self.face_down = False
        self.insured = 0
        self.insurance_net: int | None = None
        self.results: dict[int, HandSettled] = {}
        self.shuffled = False
        self.dealt_to: int | None = None  #: the hand whose last card may still be in the air

    @property
    def net(self) -> int:
        return sum(result.net for result in self.results.values()) + (self.insurance_net or 0)

    @property
    def moving(self) -> bool:
        return bool(self._to_come) or self._shown_for < self._pause

    @property
    def flown(self) -> float:
        """How far the last card has come from the shoe, from 0 to 1. It slows as it lands."""
        left = 1 - min((self._shown_for + 0.02) / _FLIGHT, 1) if self.moving else 0
        return 1 - left * left

    def follow(self, events: Iterable[Event]) -> None:
        self._to_come.extend(events)
        self._pause = self._shown_for = 0.0
        self.advance(0)

    def advance(self, seconds: float) -> None:
        self._shown_for += seconds
        while self._to_come and self._shown_for >= self._pause:
            self._shown_for -= self._pause
            event = self._to_come.popleft()
            self._pause = _PAUSES.get(type(event), 0)
            self._show(event)

    def _show(self, event: Event) -> None:
        self.unseen.see([event])
        self.dealt_to = None
        match event:
            case BetPlaced():
                self.sweep()
                self.hands, self.chips = [Hand(stake=event.bet)], event.chips
            case CardDealt():
                self.hands[event.index], self.dealt_to = event.hand, event.index
            case UpcardDealt() | DealerDrew():
                self.dealer, self.dealt_to = event.hand, DEALER
            case HoleDealt():
                self.face_down, self.dealt_to = True, DEALER
            case HoleRevealed():
                self.dealer, self.face_down = event.hand, False
            case HandSplit():
                self.hands[event.index : event.index + 1] = event.hands
            case Moved():
                self.chips = event.chips
                if event.move is INSURE:
                    self.insured = event.paid
            case InsuranceSettled():
                self.insurance_net, self.chips = event.net, event.chips
                self.won += event.net
            case HandSettled():
                self.results[event.index], self.chips = event, event.chips
                self.hands[event.index] = event.hand
                self.won += event.net
            case Shuffled():
                self.shuffled = True
                self.cards_left = sum(event.unseen) - (event.mid_round and self.face_down)
        self.cards_left -= self.dealt_to is not None
