"""Whether a shoe can run out in a round. If it can, values would depend on the discards.

Nearly every shoe is cleared at once by its pips: the sum of its cards, with aces as 1.
The rest are searched for an order of cards that leaves somebody wanting one more.
"""

from functools import cache

from upcard.game.cards import Counts
from upcard.solver.graphs import Graph, player_graph
from upcard.solver.kernels import DOUBLES, HITS, STANDS, Flags

_MOST_IN_A_HAND = 30  # pips: a ten drawn to 20
_MOST_FOR_THE_DEALER = 15  # pips added to an upcard, while still needing a card


def can_run_out(
    shoe: Counts, dealer: Graph, peeked: int, allowed: Flags, start: int, most_hands: int = 1
) -> bool:
    """Can the ``allowed`` plays empty a shoe, which still holds the cards of the node ``start``?

    With ``most_hands`` above 1, ``start`` is one card of a pair that is split.
    """
    if _pips(shoe) > most_hands * _MOST_IN_A_HAND + _MOST_FOR_THE_DEALER:
        return False
    graph = player_graph()
    held = graph.held[start].tolist()
    splitting = most_hands > 1
    pair = held.index(1) if splitting else -1

    @cache
    def room(hand: int) -> int:
        """The most pips that a hand can still take."""
        stops = allowed[hand, STANDS] and not allowed[hand, HITS] and not allowed[hand, DOUBLES]
        return max(
            (
                card + 1 + (room(child) if child >= 0 and allowed[hand, HITS] else 0)
                for card, child in enumerate(graph.after[hand].tolist())
                if not stops and shoe[card] > graph.held[hand, card]
            ),
            default=0,
        )

    @cache
    def dealer_short(left: Counts, node: int) -> bool:
        return not any(left) or any(
            left[card] and child >= 0 and dealer_short(_without(left, card), child)
            for card, child in enumerate(dealer.after[node].tolist())
        )

    def next_hand(left: Counts, waiting: int, spare: int, live: bool) -> bool:
        if waiting:
            return player_short(left, start, waiting - 1, spare, live)
        return live and _pips(left) <= _MOST_FOR_THE_DEALER and dealer_short(left, 0)

    @cache
    def player_short(left: Counts, hand: int, waiting: int, spare: int, live: bool) -> bool:
        """``waiting`` hands follow this one, and resplits may make ``spare`` more.

        The hole card is one of those ``left``. The dealer draws only if some hand is ``live``.
        """
        others = waiting * room(start) + spare * (room(start) + pair + 1)
        if _pips(left) > room(hand) + others + _MOST_FOR_THE_DEALER:
            return False
        if allowed[hand, STANDS] and next_hand(left, waiting, spare, True):
            return True
        hits, doubles = allowed[hand, HITS], allowed[hand, DOUBLES]
        if sum(left) <= 1:
            return bool(hits or doubles) and not (peeked >= 0 and left[peeked])
        for card, child in enumerate(graph.after[hand].tolist()):
            if not left[card]:
                continue
            rest = _without(left, card)
            if spare and hand == start and card == pair:
                short = player_short(rest, start, waiting + 1, spare - 1, live)
            elif child < 0:
                short = (hits or doubles) and next_hand(rest, waiting, spare, live)
            else:
                short = (hits and player_short(rest, child, waiting, spare, live)) or (
                    doubles and next_hand(rest, waiting, spare, True)
                )
            if short:
                return True
        return False

    left = tuple(count - cards * (1 + splitting) for count, cards in zip(shoe, held, strict=True))
    spare = min(most_hands - 2, left[pair]) if splitting else 0
    return player_short(left, start, int(splitting), spare, False)


def _pips(counts: Counts) -> int:
    return sum(value * count for value, count in enumerate(counts, 1))


def _without(counts: Counts, card: int) -> Counts:
    return (*counts[:card], counts[card] - 1, *counts[card + 1 :])
