"""Why one move beats another, in a sentence of at most 80 columns. Every number is worked out.

``values`` are per chip staked, best move first, and ``other`` is the move to argue against.
"""

from upcard.game.cards import card_of, full_shoe
from upcard.game.events import Decision
from upcard.game.hands import Hand
from upcard.game.moves import DECLINE, DOUBLE, HIT, INSURE, SPLIT, STAND, SURRENDER, Move
from upcard.game.payouts import INSURANCE_PAYS
from upcard.strategy.chart import Chart, value_name
from upcard.support.text import percent

Values = dict[Move, float]

DOING = {
    HIT: "hitting",
    STAND: "standing",
    DOUBLE: "doubling",
    SPLIT: "splitting",
    SURRENDER: "surrender",
    INSURE: "taking it",
    DECLINE: "declining",
}

_TEMPTING = 0.05  # bets; a move this near the best is worth a word
_WEAK = 1 / 3  # a dealer who busts this often is the reason to double a modest hand


def rival(values: Values) -> Move:
    """The move that a learner would most likely play in place of the best."""
    right, *others = values
    if right in (HIT, STAND) and values[right] - values[others[0]] > _TEMPTING:
        return next((move for move in others if move in (HIT, STAND)), others[0])
    return others[0]


def reason(chart: Chart, decision: Decision, values: Values, other: Move) -> str:
    right, hand = next(iter(values)), decision.hand
    if decision.insurance:
        return _insurance(values[INSURE] - values[DECLINE])
    dealer = chart.dealer(decision.upcard)
    if (right, other) == (HIT, STAND):
        return _hit(hand, dealer)
    if (right, other) == (STAND, HIT):
        return _stand(hand, dealer, decision.upcard.value)
    return f"{_lesson(hand, dealer, values, other)}: {_compared(values, other)}."


def against_the_chart(values: Values, other: Move) -> str:
    return f"The cards left change the play: {_compared(values, other)}."


def for_the_most(values: Values) -> str:
    return f"Add all you may: each chip on this hand wins {values[DOUBLE] / 2:.2f} on average."


def _insurance(value: float) -> str:
    tens = (2 * value + 1) / (INSURANCE_PAYS + 1)  # the side bet is half the stake
    needed = percent(1 / (INSURANCE_PAYS + 1), 1)
    chance = f"{'' if value > 0 else 'only '}{percent(tens, 1)}"
    return f"Insurance needs {needed} of the cards to be tens, and {chance} are."


def _hit(hand: Hand, dealer: dict[str, float]) -> str:
    wins, bust = percent(_beats(hand.total, dealer), 0), _busts(hand)
    if not bust:
        return f"No card can bust {hand.label}, and standing wins only {wins} of the time."
    return f"A hit busts {percent(bust, 0)} of the time, but standing wins only {wins}."


def _stand(hand: Hand, dealer: dict[str, float], upcard: int) -> str:
    bust = percent(_busts(hand), 0)
    if hand.soft:
        better = _share([hand.total < after.total for after in _draws(hand)])
        return (
            f"Soft {hand.total} already wins {percent(_beats(hand.total, dealer), 0)} of the time,"
            f" and only {percent(better, 0)} of cards improve it."
        )
    if hand.total < 17:
        return (
            f"The dealer's {value_name(upcard)} busts {percent(dealer['bust'], 0)} of the time:"
            f" don't risk a {bust} bust of your own."
        )
    safe = percent(_beats(hand.total + 1, dealer), 0)
    return f"A hit busts {bust} of the time, while {hand.total} wins or pushes {safe}."


def _lesson(hand: Hand, dealer: dict[str, float], values: Values, other: Move) -> str:
    right = next(iter(values))
    if right is SURRENDER:
        return "Save half of a bad hand"
    if right is SPLIT:
        return "Two hands beat one here" if values[SPLIT] > 0 else "Split to lose less"
    if other is SURRENDER:
        return "Too good to give up"
    if other is SPLIT:
        strong = hand.total in (10, 18, 20)
        return f"Keep a good {hand.total} together" if strong else "One hand beats two here"
    if right is DOUBLE:
        if dealer["bust"] > _WEAK and (hand.soft or hand.total < 10):
            return f"The dealer busts {percent(dealer['bust'], 0)} here"
        return "Raise while you are ahead"
    if right is STAND:
        return "Keep the hand you have"
    return "Stay free to hit again" if values[DOUBLE] > 0 else "Too weak to raise the bet"


def _compared(values: Values, other: Move) -> str:
    """``doubling wins 0.67 bets, hitting 0.34``."""
    right = next(iter(values))
    best, worse = values[right], values[other]
    places = 2 if best - worse >= 0.01 else 3
    turn = "loses " if worse < 0 <= best else ""
    return (
        f"{DOING[right]} {'loses' if best < 0 else 'wins'} {abs(best):.{places}f} bets,"
        f" {DOING[other]} {turn}{abs(worse):.{places}f}"
    )


def _beats(total: int, dealer: dict[str, float]) -> float:
    lower = (chance for end, chance in dealer.items() if end.isdigit() and int(end) < total)
    return dealer["bust"] + sum(lower)


def _busts(hand: Hand) -> float:
    return _share([after.bust for after in _draws(hand)])


def _draws(hand: Hand) -> list[Hand]:
    return [hand.plus(card_of(value)) for value in range(1, 11)]


def _share(values_that_count: list[bool]) -> float:
    deck = full_shoe(1)
    return sum(n for n, counts in zip(deck, values_that_count, strict=True) if counts) / sum(deck)
