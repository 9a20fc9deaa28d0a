"""The loops where the time goes: the dealer's draws, and the player's.

Two conventions remove most special cases from them.

- A *return* is what comes back for each chip staked, with the stake: 2 for a win and 0 for a
  loss. So a draw that busts the player adds nothing to a sum.
- Where the dealer's blackjack is set aside (see ``UpcardTable``), it returns 0, and nothing is
  divided by the chance of escaping it. Then the hole card can be drawn after the player's cards
  without changing any sum, and no draw needs a correction for what a peek gave away.

Arrays by node are filled only for the nodes that were asked about. The rest are not initialised.
"""

import numpy as np

from upcard.solver.dealer import DealerPays, DealerTree
from upcard.solver.graphs import Flags, Floats, Ints
from upcard.support.compiled import compiled

STANDS, HITS, DOUBLES = range(3)  #: the columns of a table of plays

_LANES = 32  # hands valued side by side: enough to fill the vector units, few enough for the cache
_ALL_CARDS = 10  # the row of a block of shoes that holds their sizes
_MOST_DEALER_CARDS = 13

# Plays that are level but for rounding are taken in the columns' order, on every machine alike.
_TIE_BREAK = 1e-13


@compiled
def reachable(held: Ints, after: Ints, shoe: Ints, allowed: Flags, start: int) -> tuple[Ints, Ints]:
    """The hands that ``start`` can be played on to, smallest first, and those it can end on."""
    playing, ending = np.empty(len(held), np.int64), np.empty(len(held), np.int64)
    is_playing, is_ending = np.zeros(len(held), np.bool_), np.zeros(len(held), np.bool_)
    playing[0] = start
    done, found, ends = 0, 1, 0
    while done < found:
        hand = playing[done]
        done += 1
        if allowed[hand, STANDS] and not is_ending[hand]:
            is_ending[hand], ending[ends] = True, hand
            ends += 1
        if not (allowed[hand, HITS] or allowed[hand, DOUBLES]):
            continue
        for card in range(10):
            child = after[hand, card]
            if child < 0:
                break  # every higher card busts too
            if shoe[card] <= held[hand, card]:
                continue
            if allowed[hand, HITS] and not is_playing[child]:
                is_playing[child], playing[found] = True, child
                found += 1
            if allowed[hand, DOUBLES] and not is_ending[child]:
                is_ending[child], ending[ends] = True, child
                ends += 1
    return playing[:found], ending[:ends]


@compiled
def stand_returns(
    tree: DealerTree, dealer: DealerPays, held: Ints, groups: Ints, shoes: Ints, hands: Ints
) -> Floats:
    """[shoe, node]: what standing returns on each of ``hands``, with its own cards gone.

    Hands of one group are gathered into blocks, and the dealer's tree is walked once for a whole
    block. So the innermost loops run over hands, and compile to vector instructions.
    """
    returns = np.empty(len(shoes) * len(held))
    left = np.zeros((_ALL_CARDS + 1, _LANES))
    places = np.empty(_LANES, np.int64)
    scratch = np.empty((2 * _MOST_DEALER_CARDS + dealer.pays.shape[1], _LANES))
    for group in range(len(dealer.on_bust)):
        lanes = 0
        for hand in hands:
            if groups[hand] != group:
                continue
            for shoe in range(len(shoes)):
                cards = 0
                for card in range(10):
                    copies = shoes[shoe, card] - held[hand, card]
                    left[card, lanes] = copies
                    cards += copies
                left[_ALL_CARDS, lanes] = cards
                places[lanes] = shoe * len(held) + hand
                lanes += 1
                if lanes == _LANES:
                    _stand_block(tree, dealer, group, left, scratch, returns, places, lanes)
                    lanes = 0
        if lanes:
            _stand_block(tree, dealer, group, left, scratch, returns, places, lanes)
    return returns.reshape(len(shoes), len(held))


@compiled
def _stand_block(
    tree: DealerTree,
    dealer: DealerPays,
    group: int,
    left: Floats,
    scratch: Floats,
    returns: Floats,
    places: Ints,
    lanes: int,
) -> None:
    """Put in ``returns[places[lane]]`` what standing returns when ``left[:, lane]`` is unseen."""
    ways = scratch[:_MOST_DEALER_CARDS]  # [size]: to draw the current node's first so many cards
    sums = scratch[_MOST_DEALER_CARDS : 2 * _MOST_DEALER_CARDS]  # [size]: of ways times returns
    last_card = scratch[2 * _MOST_DEALER_CARDS :]  # [total]: ``pays``, summed over the cards left

    for total in range(len(last_card)):
        for lane in range(_LANES):
            last_card[total, lane] = 0.0
        for card in range(10):
            pays = dealer.pays[group, total, card]
            if pays != 0:
                for lane in range(_LANES):
                    last_card[total, lane] += pays * left[card, lane]

    for lane in range(_LANES):
        ways[0, lane], sums[0, lane] = 1.0, last_card[tree.total[0], lane]
    largest = 0
    for node in range(1, len(tree.size)):
        size, card, total = tree.size[node], tree.card[node], tree.total[node]
        copies, orders = tree.copies[node], tree.orders[node]
        held_pays = dealer.held_pays[group, node]
        if size > largest:
            largest = size
            for lane in range(_LANES):
                sums[size, lane] = 0.0
        for lane in range(_LANES):
            way = ways[size - 1, lane] * (left[card, lane] - copies)
            ways[size, lane] = way
            sums[size, lane] += way * (orders * last_card[total, lane] - held_pays)

    # Ways become chances: each card drawn divides by the number that it was drawn from.
    for size in range(largest, 0, -1):
        for lane in range(_LANES):
            sums[size - 1, lane] += sums[size, lane] / max(left[_ALL_CARDS, lane] - size, 1.0)
    for lane in range(lanes):
        chance_weighted = sums[0, lane] / max(left[_ALL_CARDS, lane], 1.0)
        returns[places[lane]] = dealer.on_bust[group] + chance_weighted


@compiled
def _escapes(held: Ints, shoe: Ints, hand: int, set_aside: int) -> float:
    """The chance that the hole card is not the one that is set aside."""
    if set_aside < 0:
        return 1.0
    cards = 0
    for card in range(10):
        cards += shoe[card] - held[hand, card]
    return float(1.0 - (shoe[set_aside] - held[hand, set_aside]) / max(cards, 1))


@compiled
def _play_returns(
    held: Ints, after: Ints, shoe: Ints, allowed: Flags, hands: Ints, stands: Floats, set_aside: int
) -> Floats:
    """[node, play]: what each allowed play returns on each of ``hands``, and -inf for the others.

    A hit is followed by the best allowed play. A double's return is net of its added stake.
    """
    plays, best = np.empty((len(held), 3)), np.empty(len(held))
    for place in range(len(hands) - 1, -1, -1):
        hand = hands[place]
        stand = stands[hand] if allowed[hand, STANDS] else -np.inf
        hit = double = -np.inf
        if allowed[hand, HITS]:
            hit = _mean_after_a_draw(held, after, shoe, hand, best)
        if allowed[hand, DOUBLES]:
            double = 2 * _mean_after_a_draw(held, after, shoe, hand, stands)
            double -= _escapes(held, shoe, hand, set_aside)
        plays[hand, STANDS], plays[hand, HITS], plays[hand, DOUBLES] = stand, hit, double
        best[hand] = max(stand, hit, double)
    return plays


@compiled
def _mean_after_a_draw(held: Ints, after: Ints, shoe: Ints, hand: int, returns: Floats) -> float:
    cards, total = 0, 0.0
    for card in range(10):
        cards += shoe[card] - held[hand, card]
    for card in range(10):
        copies, child = shoe[card] - held[hand, card], after[hand, card]
        if child < 0:
            break  # every higher card busts too
        if copies > 0:
            total += copies * returns[child]
    return total / max(cards, 1)


@compiled
def solve_hands(
    tree: DealerTree,
    dealer: DealerPays,
    held: Ints,
    after: Ints,
    groups: Ints,
    allowed: Flags,
    set_aside: int,
    shoe: Ints,
    start: int,
) -> tuple[Ints, Floats]:
    """The hands that ``start`` can be played on to, and the returns of their plays by node."""
    playing, ending = reachable(held, after, shoe, allowed, start)
    stands = stand_returns(tree, dealer, held, groups, shoe.reshape(1, 10), ending)
    return playing, _play_returns(held, after, shoe, allowed, playing, stands[0], set_aside)


@compiled
def best_plays(hands: Ints, plays: Floats, allowed: Flags) -> Flags:
    """[node, play]: for each of ``hands``, the one allowed play that returns most in ``plays``."""
    chosen = np.zeros(allowed.shape, np.bool_)
    for hand in hands:
        best, most = STANDS, -np.inf
        for play in range(3):
            if allowed[hand, play] and plays[hand, play] > most + _TIE_BREAK:
                best, most = play, plays[hand, play]
        chosen[hand, best] = True
    return chosen


@compiled
def split_evs(
    tree: DealerTree,
    dealer: DealerPays,
    held: Ints,
    after: Ints,
    groups: Ints,
    policy: Flags,
    set_aside: int,
    shoe: Ints,
    pairs: Ints,
    terms: Floats,
) -> Floats:
    """What splitting a pair of each card in ``pairs`` wins, if its hands follow ``policy``.

    ``terms`` is from ``splits.split_terms``, which explains the sum. ``shoe`` holds the pair.
    """
    evs = np.zeros(len(pairs))
    cards = -2
    for card in range(10):
        cards += shoe[card]
    for place, pair in enumerate(pairs):
        single, copies = after[0, pair], shoe[pair] - 2
        both = after[single, pair]
        shoes = np.empty((min(len(terms), copies + 1), 10), np.int64)
        for gone in range(len(shoes)):
            for card in range(10):
                shoes[gone, card] = shoe[card]
            shoes[gone, pair] -= 1 + gone  # the hand takes its own card out

        playing, ending = reachable(held, after, shoes[0], policy, single)
        stands = stand_returns(tree, dealer, held, groups, shoes, ending)
        chance = 1.0  # that the next ``gone`` cards are all pair cards
        for gone in range(len(shoes)):
            left = shoes[gone]
            plays = _play_returns(held, after, left, policy, playing, stands[gone], set_aside)
            ev = plays[single, HITS] - _escapes(held, left, single, set_aside)
            evs[place] += chance * terms[gone, 0] * ev
            if gone < copies:
                chance *= (copies - gone) / (cards - gone)
                ev = max(plays[both, STANDS], plays[both, HITS], plays[both, DOUBLES])
                evs[place] -= chance * terms[gone, 1] * (ev - _escapes(held, left, both, set_aside))
    return evs
