"""The cards that nobody at the table has seen, worked out from public events alone.

Whoever holds the table asks it for ``Table.unseen``. This is for whoever has only the events.
"""

from collections.abc import Iterable

from upcard.game.cards import Counts, full_shoe
from upcard.game.events import CardDealt, DealerDrew, Event, HoleRevealed, Shuffled, UpcardDealt
from upcard.game.rules import Rules

_FACE_UP = frozenset((CardDealt, UpcardDealt, HoleRevealed, DealerDrew))


class Unseen:
    """Counts the shoe and every hole card that stayed face down, as a perfect counter would."""

    def __init__(self, rules: Rules, counts: Counts | None = None) -> None:
        self._counts = list(counts or full_shoe(rules.decks))

    def see(self, events: Iterable[Event]) -> None:
        counts = self._counts
        for event in events:
            # A set of types, since this runs on every event and ``isinstance`` is slower.
            if type(event) in _FACE_UP:
                counts[event.card.value - 1] -= 1  # type: ignore[attr-defined]
            elif type(event) is Shuffled:
                counts[:] = event.unseen

    @property
    def counts(self) -> Counts:
        return tuple(self._counts)
