"""Who wins, and how much. A fraction of a chip stays with the house."""

from enum import StrEnum

from upcard.game.hands import Hand
from upcard.game.rules import Rules


class Outcome(StrEnum):
    BLACKJACK = "blackjack"
    WIN = "win"
    PUSH = "push"
    LOSE = "lose"
    BUST = "bust"
    SURRENDER = "surrender"

    def __repr__(self) -> str:
        return repr(self.value)


_BLACKJACK, _WIN, _PUSH, _LOSE, _BUST, _SURRENDER = Outcome
_BLACKJACK_ODDS = {"3:2": (3, 2), "6:5": (6, 5), "1:1": (1, 1), "none": (1, 1)}
_ODDS = {_WIN: (1, 1), _PUSH: (0, 1), _LOSE: (-1, 1), _BUST: (-1, 1), _SURRENDER: (-1, 2)}

INSURANCE_PAYS = 2


def is_blackjack(rules: Rules, hand: Hand) -> bool:
    return (
        hand.total == 21
        and len(hand.cards) == 2
        and not hand.from_split
        and rules.blackjack_pays != "none"
    )


def outcome_of(rules: Rules, hand: Hand, dealer: Hand) -> Outcome:
    """How a finished hand fares against the dealer's finished hand."""
    if hand.surrendered:
        return _SURRENDER
    total = hand.total
    if total > 21:
        return _BUST
    if total == 21 or dealer.total == 21:
        mine, theirs = is_blackjack(rules, hand), is_blackjack(rules, dealer)
        if mine != theirs:
            return _BLACKJACK if mine else _LOSE
    if total > dealer.total or dealer.total > 21:
        return _WIN
    return _PUSH if total == dealer.total else _LOSE


def odds(rules: Rules, outcome: Outcome) -> tuple[int, int]:
    """What an outcome wins for each chip staked, as a numerator and a denominator."""
    return _BLACKJACK_ODDS[rules.blackjack_pays] if outcome is _BLACKJACK else _ODDS[outcome]


def winnings(rules: Rules, outcome: Outcome, stake: int) -> int:
    """The chips won, or lost if negative, not counting the stake's return."""
    wins, per = odds(rules, outcome)
    return stake * wins // per
