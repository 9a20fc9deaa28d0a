"""The loops where the time goes: the dealer's draws, and the player's.

A value here counts a round that ends at the dealer's peek as 0, and does not divide by the
chance of passing the peek. Then the hole card can be drawn after the player's cards without
changing any sum, and no draw needs a correction for what the peek gave away.
"""

import numpy as np

from upcard.solver.transitions import Flags, Floats, Ints
from upcard.support.compiled import compiled

STANDS, HITS, DOUBLES = range(3)  #: the columns of a table of plays
OVER_21 = -1  #: the last of the endings

_LANES = 64  # hands valued side by side: enough to fill the vector units, few enough for the cache


@compiled
def reachable(held: Ints, after: Ints, shoe: Ints, allowed: Flags, start: int) -> Flags:
    """Row 0 marks the hands that ``start`` can be played on to, and row 1 those it can end on."""
    marks = np.zeros((2, len(held)), np.bool_)
    marks[0, start] = True
    for hand in range(start, len(held)):
        if marks[0, hand]:
            marks[1, hand] |= allowed[hand, STANDS]
            for card in range(10):
                child = after[hand, card]
                if child >= 0 and shoe[card] > held[hand, card]:
                    marks[0, child] |= allowed[hand, HITS]
                    marks[1, child] |= allowed[hand, DOUBLES]
    return marks


@compiled
def stand_values(
    drawn: Ints, after: Ints, shoes: Ints, held: Ints, states: Ints, pays: Floats, hands: Ints
) -> Floats:
    """[shoe, hand]: what standing is worth on each of ``hands``, with its own cards gone.

    ``drawn`` and ``after`` are the dealer's graph, and ``pays`` is by state and ending. The graph
    is walked backwards, once for a whole block of hands, so that the innermost loops run over
    hands and compile to vector instructions.
    """
    nodes, endings = len(drawn), pays.shape[1]
    result = np.zeros((len(shoes), len(held)))
    left = np.empty((10, _LANES))
    cards, total = np.empty(_LANES), np.empty(_LANES)
    # Worth is measured from what a dealer's bust pays, so that those many draws add nothing.
    worth = np.empty((nodes + endings, _LANES))
    for shoe in range(len(shoes)):
        for first in range(0, len(hands), _LANES):
            lanes = min(_LANES, len(hands) - first)
            for lane in range(lanes):
                hand, count = hands[first + lane], 0
                for card in range(10):
                    left[card, lane] = copies = shoes[shoe, card] - held[hand, card]
                    count += copies
                cards[lane], state = count, states[hand]
                for ending in range(endings):
                    worth[nodes + ending, lane] = pays[state, ending] - pays[state, OVER_21]
            for node in range(nodes - 1, -1, -1):
                size = 0
                for lane in range(lanes):
                    total[lane] = 0.0
                for card in range(10):
                    size += drawn[node, card]
                    gone, child = float(drawn[node, card]), after[node, card]
                    if child != OVER_21:
                        for lane in range(lanes):
                            total[lane] += (left[card, lane] - gone) * worth[child, lane]
                # A node that the shoe cannot supply gets nonsense, but has no chance of coming up.
                for lane in range(lanes):
                    worth[node, lane] = total[lane] / max(cards[lane] - size, 1.0)
            for lane in range(lanes):
                hand = hands[first + lane]
                if cards[lane] > 0:
                    result[shoe, hand] = worth[0, lane] + pays[states[hand], OVER_21]
    return result


@compiled
def play_values(
    held: Ints,
    after: Ints,
    shoe: Ints,
    allowed: Flags,
    hands: Ints,
    stands: Floats,
    peeked: int,
    bust_pays: float,
) -> Floats:
    """A row for each of ``hands``: the value of each play that it is allowed, or else -inf.

    A hit is followed by the best allowed play. The rows of other hands are 0.
    """
    plays = np.zeros((len(held), 3))
    best = np.empty(len(held))
    for place in range(len(hands) - 1, -1, -1):
        hand = hands[place]
        cards, hit, double = 0, 0.0, 0.0
        for card in range(10):
            cards += shoe[card] - held[hand, card]
        for card in range(10):
            copies, child = shoe[card] - held[hand, card], after[hand, card]
            if copies <= 0:
                continue
            if child >= 0:
                hit += copies * best[child] if allowed[hand, HITS] else 0.0
                double += copies * stands[child]
                continue
            passing = 1.0  # the chance that the hole card, drawn next, passes the peek
            if peeked >= 0:
                blackjacks = shoe[peeked] - held[hand, peeked] - (card == peeked)
                passing = (cards - 1 - blackjacks) / max(cards - 1, 1)
            hit += copies * passing * bust_pays
            double += copies * passing * bust_pays
        plays[hand, STANDS] = stands[hand] if allowed[hand, STANDS] else -np.inf
        plays[hand, HITS] = hit / max(cards, 1) if allowed[hand, HITS] else -np.inf
        plays[hand, DOUBLES] = 2 * double / max(cards, 1) if allowed[hand, DOUBLES] else -np.inf
        best[hand] = max(plays[hand, STANDS], plays[hand, HITS], plays[hand, DOUBLES])
    return plays
