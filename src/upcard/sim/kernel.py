"""The compiled loop. It knows no rule of blackjack: it deals cards and follows the automaton.

Many shoes, one to a *lane*, are played side by side, and each is dealt one card at every step.
One shoe alone would wait on each look-up and guess wrong at most branches. Across lanes, a step
is a few short loops without branches, and most of them become vector instructions.

That depends on their narrow integers, and on rows that lie at constant offsets in flat arrays.
Run benchmarks/simulator.py after any change to them. All are in this one file, since Numba's cache
would not notice an edit to another.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy import float32, int16, int32, uint16, uint32, uint64
from numpy.typing import NDArray

from upcard.support.compiled import compiled

LANES = 512
STREAMS = 16  #: of random numbers
MARKS = LANES // 16  #: words of 16 bits, a bit for each lane
VALUES = 10
LEFT = (VALUES - 1) * LANES  #: the last row of ``shoes``, which is the cards left

# An edge is 16 bits: the next state, or JUNCTION plus a junction's number, or OVER plus the score
# of a round that it ends. So as a signed number it is negative just when the round is over.
JUNCTION, OVER = 1 << 14, -(1 << 15)
START, IDLE = 0, 1
COUNT_REACHES, HANDS_REACH, SPLIT, FINISH, SETTLE = range(5)  #: what a junction asks or does

# A score is EVEN, plus the hand's outcome, plus REVEALED if the hole card was turned over, plus NET
# for each tenth of a bet that was won. In tenths, every payout is whole.
WON, LOST, PUSHED, REVEALED, NET = 1, 2, 4, 8, 128
EVEN = 128 * NET
TENTHS = 10

# A count is the cards seen since the shuffle, and above them the running count times 104.
SEEN, RUNNING_SHIFT = 0x3FF, 10
HALVES = 2  # the 104 is 52 for a true count, and this for tags that are halves

# The rows of ``lanes``. The last three are 0 unless the last card ended a round.
EDGE, ROUNDS, ROUND_CARDS, JUST_OVER, JUST_WON, JUST_SHOWN, LANE_SLOTS = range(0, 7 * LANES, LANES)
# The rows of ``counts``. OPENING is the count when the round began, TRUE is its true count, and
# HOLE is what the hole card will add.
COUNT, OPENING, TRUE, HOLE, COUNT_SLOTS = range(0, 5 * LANES, LANES)
# The columns of ``splits``.
SPLITS, NEXT_HAND, LIVE, FINISHED, KINDS = range(5)
MOST_HANDS = 4  #: that a seat can hold after splitting; all doubled, they must fit in a score
SPLIT_SLOTS = KINDS + MOST_HANDS

int64 = cast(Callable[[Any], int], np.int64)  # what an ``int`` is, once compiled

Shorts = NDArray[int16]
Ints = NDArray[int32]
Longs = NDArray[np.int64]
Floats = NDArray[float32]
Places = NDArray[uint32]


class Automaton(NamedTuple):
    edges: Shorts  #: ten for each state, one for each value of card
    junctions: Shorts  #: a question, its number, and the edges for no and for yes
    scores: Shorts  #: of a finished split hand, by its kind and the dealer's end


class Work(NamedTuple):
    """What ``play`` works on. All but ``streams`` start as zeros."""

    streams: NDArray[uint64]
    words: NDArray[uint64]
    shoes: Shorts
    dealt: Shorts  #: a row for each of the last steps, of which there are more than any round's
    lanes: Shorts
    counts: Ints
    wins: Floats  #: each shoe's so far
    marks: NDArray[uint64]
    places: Places
    splits: Ints


class Sums(NamedTuple):
    """What ``play`` adds to. Wins are in tenths."""

    by_count: Longs  #: a row for each true count: rounds, their wins per unit bet, the squares
    hands: Longs  #: won, lost and pushed
    by_shoe: NDArray[np.float64]  #: shoes, and their sums of rounds², rounds × win and win²
    log: Ints  #: unless empty, each round's shoe (first step, lane), last step, true count, win


@compiled
def generate(streams: NDArray[uint64], words: NDArray[uint64]) -> None:
    """Make 32 random bits for each lane with SFC64, whose four words of state are the rows."""
    for stream in range(STREAMS):
        a, b = streams[stream], streams[STREAMS + stream]
        c, counter = streams[2 * STREAMS + stream], streams[3 * STREAMS + stream]
        for turn in range(LANES // 2 // STREAMS):
            words[turn * STREAMS + stream] = word = a + b + counter
            a, b = b ^ (b >> uint64(11)), c + (c << uint64(3))
            c, counter = ((c << uint64(24)) | (c >> uint64(40))) + word, counter + uint64(1)
        streams[stream], streams[STREAMS + stream] = a, b
        streams[2 * STREAMS + stream], streams[3 * STREAMS + stream] = c, counter


@compiled
def _deal(shoes: Shorts, randoms: NDArray[uint16], dealt: Shorts, row: int) -> None:
    """Take a card at random from each shoe.

    A shoe has no order, and is only how many cards it holds up to each value. So the card at a
    random place is found, and taken out, by comparing that place with each of those numbers.
    """
    for lane in range(LANES):
        left, high, low = uint16(shoes[LEFT + lane]), randoms[lane], randoms[LANES + lane]
        # ((high * 2**16 + low) * left) >> 32, without leaving 16 bits.
        carry = uint16((low * left) >> 16) > uint16(~(int16(high) * int16(left)))
        place = int16(int16((high * left) >> 16) + carry)
        card = int16(VALUES - 1)
        for value in range(VALUES - 1):
            within = int16(place < shoes[value * LANES + lane])
            shoes[value * LANES + lane] -= within
            card = int16(card - within)
        shoes[LEFT + lane] = left - 1
        dealt[uint64(row), lane] = card


@compiled
def _count(
    tags: Ints, dealt: Shorts, row: int, lanes: Shorts, counts: Ints, places: Places
) -> None:
    """Count each lane's card, unless it is the round's fourth: that is the hole card."""
    for lane in range(LANES):
        places[lane] = tags[uint16(dealt[uint64(row), lane])]
    for lane in range(LANES):
        tag, hidden = int32(places[lane]), -int32(lanes[ROUND_CARDS + lane] == 3)
        counts[COUNT + lane] += tag & ~hidden
        counts[HOLE + lane] += tag & hidden


@compiled
def _follow(edges: Shorts, dealt: Shorts, row: int, lanes: Shorts, places: Places) -> None:
    """Move each lane on by its card. The arithmetic has a loop to itself, to be vector code."""
    for lane in range(LANES):
        places[lane] = lanes[EDGE + lane] * VALUES + dealt[uint64(row), lane]
    for lane in range(LANES):
        lanes[EDGE + lane] = edges[places[lane]]


@compiled
def _list(lanes: Shorts, row: int, least: int, marks: NDArray[uint64], places: Places) -> int:
    """List in ``places`` the lanes that hold at least so much in a row, and say how many.

    Vector code marks them, a bit each, so that the others cost almost nothing.
    """
    quarters = marks.view(uint16)
    for column in range(MARKS):
        mark = uint16(0)
        for bit in range(16):
            below = int16(lanes[uint64(row + bit * MARKS + column)] < int16(least))
            mark = uint16(mark | ((below - 1) & (1 << bit)))
        quarters[column] = mark
    listed = uint64(0)
    for word in range(MARKS // 4):
        bits = marks[word]
        while bits:
            bit = int64(trailing_zeros(bits))
            places[listed] = (bit & 15) * MARKS + (bit >> 4) + 4 * word
            listed += uint64(1)
            bits &= bits - uint64(1)
    return int64(listed)


@compiled
def _answer(
    junctions: Shorts,
    scores: Shorts,
    size: int,
    lanes: Shorts,
    counts: Ints,
    splits: Ints,
    places: Places,
    asking: int,
    hands: Longs,
) -> None:
    """Take the lanes listed in ``places`` through their junctions, to a state or a round's end.

    FINISH stores a finished split hand: its number is twice the hand's kind, plus 1 if it is live.
    SETTLE scores the stored hands: its number says how the dealer's hand ended.
    """
    for place in range(asking):
        lane = places[place]
        edge, count = lanes[EDGE + lane], counts[COUNT + lane]
        while edge >= JUNCTION:
            row = uint32(edge - JUNCTION)
            question, number = junctions[row, 0], junctions[row, 1]
            yes = False
            if question == COUNT_REACHES:
                yes = (count >> RUNNING_SHIFT) >= number * HALVES * (size - (count & SEEN))
            elif question == HANDS_REACH:
                yes = splits[lane, SPLITS] + 1 >= number
            elif question == SPLIT:
                splits[lane, SPLITS] += 1
                splits[lane, NEXT_HAND] = junctions[row, 2]
            elif question == FINISH:
                splits[lane, KINDS + splits[lane, FINISHED]] = number >> 1
                splits[lane, FINISHED] += 1
                splits[lane, LIVE] |= number & 1
                if splits[lane, FINISHED] <= splits[lane, SPLITS]:
                    edge = splits[lane, NEXT_HAND]
                    break
                yes = splits[lane, LIVE] != 0
            else:
                edge = junctions[row, 2]
                while splits[lane, FINISHED]:
                    splits[lane, FINISHED] -= 1
                    score = scores[splits[lane, KINDS + splits[lane, FINISHED]], number]
                    edge += score & -NET
                    hands[(score & (NET - 1)) >> 1] += 1  # WON, LOST and PUSHED give 0, 1 and 2
                splits[lane, SPLITS] = splits[lane, LIVE] = 0
                break
            edge = junctions[row, 2 + yes]
        lanes[EDGE + lane] = edge


@compiled
def _score(shoes: Shorts, cut: int, most_rounds: int, lanes: Shorts, hands: Longs) -> int:
    """Unpack the rounds that are over. Idle the lanes whose shoes are too, and say how many."""
    finished = won = lost = pushed = int16(0)
    for lane in range(LANES):
        edge = lanes[EDGE + lane]
        over = int16(edge >> 15)  # all ones or all zeros: a mask is cheaper than a choice
        score = int16(edge & over & ~OVER)
        won, lost = int16(won + (score & WON)), int16(lost + (score & LOST))
        pushed = int16(pushed + (score & PUSHED))
        lanes[JUST_OVER + lane], lanes[JUST_SHOWN + lane] = -over, (score & REVEALED) != 0
        lanes[JUST_WON + lane] = (score // NET - EVEN // NET) & over
        lanes[ROUNDS + lane] = rounds = int16(lanes[ROUNDS + lane] - over)
        lanes[ROUND_CARDS + lane] = (lanes[ROUND_CARDS + lane] + 1) & ~over
        last = int16(over & ((shoes[LEFT + lane] < int16(cut)) | (rounds == int16(most_rounds))))
        lanes[EDGE + lane] = (edge & ~over) | last  # START is 0, and IDLE is 1
        finished = int16(finished + last)
    hands[0] += won // WON
    hands[1] += lost // LOST
    hands[2] += pushed // PUSHED
    return int64(finished)


@compiled
def _pay_flat(bet: float, lanes: Shorts, wins: Floats, by_count: Longs) -> None:
    rounds = total = squares = int32(0)
    for lane in range(LANES):
        won = lanes[JUST_WON + lane]
        wins[lane] += float32(won) * bet
        rounds, total = int32(rounds + lanes[JUST_OVER + lane]), int32(total + won)
        squares = int32(squares + won * won)
    by_count[0, 0] += rounds
    by_count[0, 1] += total
    by_count[0, 2] += squares


@compiled
def _pay_by_count(
    bets: Floats,
    size: int,
    lanes: Shorts,
    counts: Ints,
    wins: Floats,
    places: Places,
    over: int,
    by_count: Longs,
) -> None:
    """Pay each round that is over at its own bet, and take the true count for the next."""
    most = len(bets) // 2
    for place in range(over):
        lane = places[place]
        won, row = lanes[JUST_WON + lane], uint32(most + counts[TRUE + lane])
        wins[lane] += float32(won) * bets[row]
        by_count[row, 0] += 1
        by_count[row, 1] += won
        by_count[row, 2] += won * won
        counts[COUNT + lane] += counts[HOLE + lane] * lanes[JUST_SHOWN + lane]
        counts[OPENING + lane], counts[HOLE + lane] = counts[COUNT + lane], 0
    limit = float32(most)  # for all lanes, since vector code is quicker than picking them out
    for lane in range(LANES):
        count = counts[OPENING + lane]
        unseen = float32(int32(HALVES * (size - (count & SEEN))))
        true = float32(int32(count >> RUNNING_SHIFT)) / max(unseen, float32(1))
        counts[TRUE + lane] = int32(np.floor(min(max(true, -limit), limit)))


@compiled
def _refill(
    full: Shorts, step: int, dealt: Shorts, shoes: Shorts, lanes: Shorts, counts: Ints
) -> None:
    """Where a shoe has run out in a round, its discards become the shoe."""
    for lane in range(LANES):
        if shoes[LEFT + lane] == 0 and lanes[EDGE + lane] != IDLE:
            for value in range(VALUES):
                shoes[value * LANES + lane] = full[value]
            for earlier in range(step - lanes[ROUND_CARDS + lane], step):
                for value in range(VALUES):
                    shoes[value * LANES + lane] -= dealt[earlier % len(dealt), lane] <= value
            counts[COUNT + lane] -= counts[OPENING + lane]  # only this round's cards stay counted


@compiled
def play(
    automaton: Automaton,
    tags: Ints,
    bets: Floats,
    full: Shorts,
    cut: int,
    longest: int,
    rounds: int,
    work: Work,
    sums: Sums,
) -> None:
    """Play exactly so many rounds, in shoes that end with fewer than ``cut`` cards left.

    ``tags`` are what each value adds to a count. ``bets`` are by true count, with 0 in the middle.
    Only as many shoes are begun as would fit if all had the ``longest`` run of rounds, since to
    stop many of them short would favour early rounds.
    """
    edges, junctions, scores = automaton
    streams, words, shoes, dealt, lanes, counts, wins, marks, places, splits = work
    by_count, hands, by_shoe, log = sums
    randoms = words.view(uint16)
    size, counting = int64(full[VALUES - 1]), len(bets) > 1
    step = logged = int64(0)
    while rounds:
        begun = playing = min(max(rounds // longest, 1), LANES)
        most_rounds, first_step = min(rounds // begun, ~OVER), step
        for lane in range(LANES):
            lanes[EDGE + lane] = START if lane < begun else IDLE
            lanes[ROUNDS + lane] = lanes[ROUND_CARDS + lane] = wins[lane] = 0
        counts[:] = 0
        for value in range(VALUES):
            for lane in range(LANES):
                shoes[value * LANES + lane] = full[value]

        while playing:
            row = step % len(dealt)
            step += 1
            generate(streams, words)
            _deal(shoes, randoms, dealt, row)
            _follow(edges, dealt, row, lanes, places)
            if counting:
                _count(tags, dealt, row, lanes, counts, places)
            asking = _list(lanes, int64(EDGE), int64(JUNCTION), marks, places)
            _answer(junctions, scores, size, lanes, counts, splits, places, asking, hands)
            playing -= _score(shoes, cut, most_rounds, lanes, hands)
            for lane in range(LANES if len(log) else 0):
                if lanes[JUST_OVER + lane]:
                    log[logged, 0], log[logged, 1], log[logged, 2] = first_step, lane, step
                    log[logged, 3], log[logged, 4] = counts[TRUE + lane], lanes[JUST_WON + lane]
                    logged += 1
            if counting:
                over = _list(lanes, int64(JUST_OVER), int64(1), marks, places)
                _pay_by_count(bets, size, lanes, counts, wins, places, over, by_count)
            else:
                _pay_flat(bets[0], lanes, wins, by_count)
            if step - first_step >= size:
                _refill(full, step, dealt, shoes, lanes, counts)

        for lane in range(begun):
            played, win = int64(lanes[ROUNDS + lane]), np.float64(wins[lane])
            by_shoe[0] += 1
            by_shoe[1] += played * played
            by_shoe[2] += played * win
            by_shoe[3] += win * win
            rounds -= played
