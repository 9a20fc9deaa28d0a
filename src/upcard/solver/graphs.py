"""Hands as graphs: a node is the cards held, whatever their order, and an edge is a draw.

Order can be dropped because the chances of what comes next depend only on which cards have gone.
Nodes are numbered by size, so a draw always leads to a higher number.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from upcard.game.cards import Card
from upcard.solver.transitions import BUST, NATURAL, Ints, hands_by_state, states_after

#: How a dealer's hand can end, with a state that is paid against as that ending is.
ENDINGS = {str(total): total for total in range(17, 22)} | {"blackjack": NATURAL, "bust": BUST}

_BITS_A_COUNT = 5  # a hand holds at most 21 cards of one value


class Graph(NamedTuple):
    """Node 0 holds no cards."""

    held: Ints  #: [node, card]
    state: Ints  #: [node]
    after: Ints  #: [node, card]: the next node, or an ending counted from the last: bust is -1


@cache
def player_graph() -> Graph:
    """Every hand that is not bust: about three thousand."""
    return _grow(0, lambda state: state != BUST)


@cache
def dealer_graph(upcard: int, draws: tuple[bool, ...]) -> Graph:
    """The cards that the dealer can add to an upcard and still have to draw."""
    graph = _grow(int(states_after()[0, upcard]), draws.__getitem__)
    graph.after[0, graph.after[0] == _ending(21)] = _ending(NATURAL)
    return graph


def node_of(cards: Iterable[Card]) -> int:
    """A player's hand, which must not be bust."""
    node, after = 0, player_graph().after
    for card in cards:
        node = int(after[node, card.value - 1])
    return node


def unsplit_states() -> Ints:
    """The player's states, for hands that were dealt and so can be naturals."""
    states = player_graph().state.copy()
    states[node_of(hands_by_state()[NATURAL].cards)] = NATURAL
    return states


@cache
def _ending(state: int) -> int:
    paid_as = state if state == NATURAL else hands_by_state()[state].total
    return list(ENDINGS.values()).index(paid_as) - len(ENDINGS)


def _grow(first: int, goes_on: Callable[[int], bool]) -> Graph:
    next_states = states_after().tolist()
    keys, states, after = [0], [first], []  # a key is a node's ten counts, packed into one number
    nodes = {0: 0}
    for key, state in zip(keys, states, strict=True):  # both lists grow as hands are found
        for card, next_state in enumerate(next_states[state]):
            if not goes_on(next_state):
                after.append(_ending(next_state))
                continue
            next_key = key + (1 << (_BITS_A_COUNT * card))
            if next_key not in nodes:
                nodes[next_key] = len(keys)
                keys.append(next_key)
                states.append(next_state)
            after.append(nodes[next_key])
    shifts = _BITS_A_COUNT * np.arange(10, dtype=np.int64)
    held = (np.array(keys, np.int64)[:, None] >> shifts) & ((1 << _BITS_A_COUNT) - 1)
    return Graph(held, np.array(states, np.int64), np.array(after, np.int64).reshape(-1, 10))
