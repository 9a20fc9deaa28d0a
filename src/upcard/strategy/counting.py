"""The arithmetic of a card count. It needs no NumPy, so a screen or a bot can afford it."""

from collections.abc import Sequence
from typing import TypeVar

from upcard.game.cards import DECK, Counts, full_shoe
from upcard.game.rules import Rules

Tag = TypeVar("Tag", int, float)

#: What each card adds to the count: ace, 2 to 9, then the ten-valued cards.
HI_LO = (-1, 1, 1, 1, 1, 1, 0, 0, 0, -1)

#: The bet, in minimum bets, from each true count upwards. Below the first it is 1.
RAMP = {2: 2, 3: 4, 4: 6, 5: 8}


def running_count(rules: Rules, unseen: Counts, tags: Sequence[Tag] = HI_LO) -> Tag:
    """The sum of the tags of the cards that have been seen since the shuffle."""
    cards = zip(tags, full_shoe(rules.decks), unseen, strict=True)
    return sum(tag * (held - left) for tag, held, left in cards)


def true_count(running: float, cards_unseen: int) -> float:
    """The running count for each deck that has not been seen."""
    return running * len(DECK) / cards_unseen if cards_unseen else 0.0
