"""The arguments of a bot's functions, built by hand for its unit tests. This module is public."""

from collections.abc import Iterable

from msgspec import structs

from upcard.bots.api import Betting, Turn, betting_of, turn_of
from upcard.game.cards import Card, Counts, write_cards
from upcard.game.errors import UpcardError
from upcard.game.events import Decision
from upcard.game.moves import STAND, legal_moves
from upcard.game.rules import Rules
from upcard.solver.questions import Cards, read_question, read_shoe

__all__ = ["make_table", "make_turn"]


def make_turn(
    cards: Cards,
    upcard: Card | str | int,
    *,
    rules: Rules | None = None,
    shoe: Iterable[int] | None = None,
    from_split: bool = False,
    stake: int | None = None,
) -> Turn:
    """What ``play`` is given for a hand, as in ``make_turn("10 6", "A")``.

    The rules are ``arena`` and the stake is their minimum, unless others are given. ``shoe`` is
    ten counts of the cards that were unseen before the deal.
    """
    rules = rules or Rules.preset("arena")
    decision, unseen = decision_for(rules, cards, upcard, shoe, from_split, stake or rules.min_bet)
    return turn_of(decision, unseen, rules)


def make_table(*, rules: Rules | None = None, shoe: Iterable[int] | None = None) -> Betting:
    """What ``bet`` is given when the cards of ``shoe`` are unseen."""
    rules = rules or Rules.preset("arena")
    return betting_of(rules.chips, read_shoe(rules, shoe), rules)


def decision_for(
    rules: Rules,
    cards: Cards,
    upcard: Cards,
    shoe: Iterable[int] | None,
    from_split: bool,
    stake: int,
) -> tuple[Decision, Counts]:
    """The decision that a table would ask for on this hand, and the cards then unseen."""
    hand, shown, unseen = read_question(rules, cards, upcard, shoe, from_split)
    hand = structs.replace(hand, cards=tuple(map(_with_suit, hand.cards)), stake=stake)
    shown, hands = _with_suit(shown), 2 if from_split else 1
    chips = max(rules.chips, stake)  # enough to double or split
    legal = legal_moves(rules, hand, hands, chips, upcard=shown)
    if not legal:
        raise UpcardError(f"A bot is asked nothing on {write_cards(hand.cards)}: it must stand.")
    return Decision(1, 0, 0, hand, shown, legal, STAND, chips, hands, "play"), unseen


def _with_suit(card: Card) -> Card:
    return card if card.suit else Card.parse(f"{card.rank}S")
