"""The compiled loop. It deals cards and follows the automaton, which holds the rules and the play.

Many shoes, one to a *lane*, are played side by side, and each is dealt one card at every step.
One shoe alone would wait on each look-up and guess wrong at most branches. Across lanes, a step
is a few short loops without branches, and most of them become vector instructions.

While a lane has one hand, the lane's state is that hand's state. After a split, or with several
seats, the lane waits in the state ``SEVERAL`` and keeps a state for each hand. Plain code then
gives each card to the hands that it concerns: a player's card to one, a dealer's card to all.

The speed depends on narrow integers, and on rows that lie at constant offsets in flat arrays. Run
benchmarks/simulator.py after any change to them. All the loops are in this one file, since Numba's
cache would not notice an edit to another.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from upcard.support.compiled import compiled

LANES = 512
STREAMS = 16  #: of random numbers
MARKS = LANES // 16  #: words of 16 bits, a bit for each lane
VALUES = 10
LEFT = (VALUES - 1) * LANES  #: the last row of ``shoes``, which is the cards left

# An edge is 16 bits: the next state, or JUNCTION plus a junction's number, or OVER plus the score
# of a hand that it ends. So as a signed number it is negative just when the hand is over.
JUNCTION, OVER = 20_000, -(1 << 15)
START, IDLE, SEVERAL, FIRST_CARD = range(4)  #: the states that the kernel knows by number
# What a junction asks or does. SPLIT leads to both of its edges, and every edge of the state
# SEVERAL leads to SHARE_CARD, which is the first junction.
COUNT_BEFORE_PLAY, COUNT_IN_PLAY, HANDS_REACH, SPLIT, SHARE_CARD = range(5)
QUESTION, NUMBER, NO, YES, WITHOUT_COUNT, JUNCTION_COLUMNS = range(6)

# A score is EVEN, plus the hand's outcome, plus REVEALED if the hole card was turned over, plus NET
# for each tenth of a bet that was won. In tenths, every payout is whole.
WON, LOST, PUSHED, REVEALED, NET = 1, 2, 4, 8, 16
EVEN = 1024 * NET
TENTHS = 10
MOST_SEATS, MOST_HANDS = 7, 4  #: with every split hand doubled, the total must fit in a score
LUCK_UNITS = 1000  #: to a bet, in ``Game.luck``

# A count packs three sums since the shuffle: the cards seen, the aces seen, and the tags in halves.
SEEN, ACES_SHIFT, ACES, TAGS_SHIFT = 0x3FF, 10, 0x3F, 16
HALVES, DECK = 2, 52
LEAVE = -1  #: in ``Betting.next_rows``

# The rows of ``lanes``. The JUST rows are 0 unless the last card ended a round. STAKED is all ones
# if the round has a bet on it.
EDGE, ROUNDS, ROUND_CARDS, STAKED = range(0, 4 * LANES, LANES)
JUST_OVER, JUST_WON, JUST_SHOWN, LANE_SLOTS = range(4 * LANES, 8 * LANES, LANES)
# The rows of ``counts``. OPENING is the count when the round began, and HOLE is what the hole card
# will add. LEVEL is from ``Luck.levels``, and ROW is the round's row of ``Betting``.
COUNT, OPENING, HOLE, LEVEL, ROW, COUNT_SLOTS = range(0, 6 * LANES, LANES)
# The rows of ``money``. LUCK is the round's, for each unit bet. The last three are the shoe's.
BET, LUCK, JUST_LUCK, SHOE_WINS, SHOE_SQUARES, SHOE_LUCK, MONEY_SLOTS = range(0, 7 * LANES, LANES)
# The columns of ``hands``: how many are held, whose turn it is, then each one's edge and seat.
HELD, TURN, EDGES = range(3)
SEATS = EDGES + MOST_SEATS * MOST_HANDS
HAND_SLOTS = SEATS + MOST_SEATS * MOST_HANDS

# Numba widens all arithmetic to 64 bits, and these casts narrow it again. To a type checker their
# results are plain numbers.
int16, int32, int64, uint16, uint32, uint64 = cast(
    list[Callable[[Any], int]], [np.int16, np.int32, np.int64, np.uint16, np.uint32, np.uint64]
)
float32, float64 = cast(list[Callable[[Any], float]], [np.float32, np.float64])

Shorts = NDArray[np.int16]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Places = NDArray[np.uint32]


class Automaton(NamedTuple):
    edges: Shorts  #: ten for each state, one for each value of card
    junctions: Shorts  #: a row for each, with the columns from QUESTION to WITHOUT_COUNT
    dealers_turn: NDArray[np.bool_]  #: for each state: the hand is finished, and the dealer draws


class Table(NamedTuple):
    full: Shorts  #: how many cards a new shoe holds, up to each value
    cut: int  #: a shoe ends when fewer cards are left
    longest: int  #: rounds in a shoe, at most
    seats: int
    others: int  #: the first seats are other players', and the rest are the one we follow


class Counting(NamedTuple):
    """``System.count`` and ``System.betting_count``, in whole numbers. Tags are in halves."""

    tags: Ints  #: what each value adds to a packed count
    divisors: Ints  #: ``System.divisor``, by the cards seen
    decks: int
    imbalance: int
    ace_points: int  #: what the side count adds to an ace's tag
    lowest: int  #: betting counts beyond these two are taken as these
    highest: int


class Betting(NamedTuple):
    """A *row* is a betting count, before or after the player has entered the shoe."""

    bets: Floats  #: by row
    next_rows: Ints  #: by a round's row and the count after it: the next round's row, or LEAVE
    first_row: int


class Luck(NamedTuple):
    """What each card is worth to a hand. Both are empty if the luck is to be left in."""

    #: For each level of the count and each state: how much more each of the first nine values
    #: of card is worth than the next. The tenth number is padding.
    steps: Shorts
    levels: Ints  #: by the betting count less the lowest: the level's first row of ``steps``


class Work(NamedTuple):
    """What ``play`` works on. All but ``seeds`` start as zeros."""

    seeds: NDArray[np.uint64]  #: the streams that seed ``streams`` afresh for each batch of shoes
    streams: NDArray[np.uint64]
    words: NDArray[np.uint64]
    shoes: Shorts
    dealt: Shorts  #: a row for each of the last steps, of which there are more than any round's
    lanes: Shorts
    counts: Ints
    money: Floats
    marks: NDArray[np.uint64]
    places: Places
    gathered: Ints
    hands: Shorts


class Sums(NamedTuple):
    """What ``play`` adds to. Wins are in tenths of a bet, and *adjusted* means less their luck."""

    by_count: Doubles  #: by row, for each unit bet: rounds, win, win², adjusted win, its square
    outcomes: Longs  #: hands won, lost and pushed
    by_shoe: Doubles  #: the products, two at a time, of: 1, rounds, win, adjusted win, Σ win²
    log: Ints  #: unless empty, each round's shoe (first step, lane), last step, row and win


@compiled
def generate(streams: NDArray[np.uint64], words: NDArray[np.uint64]) -> None:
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
def _deal(shoes: Shorts, randoms: NDArray[np.uint16], dealt: Shorts, row: int) -> None:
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
def _surprise(shoes: Shorts, lane: int, card: int, value: int) -> int:
    """1 if the card just dealt was at most this value, or 0, less the chance that it would be.

    The answer is multiplied by the cards that the shoe held, which makes it whole. Its mean is 0,
    so any weighted sum of these has a mean of 0 too. That is why the luck adds no bias.
    """
    return int16((shoes[LEFT + lane] if card <= value else 0) - shoes[value * LANES + lane])


@compiled
def _in_tenths(shoes: Shorts, lane: int, luck: int) -> float:
    held = max(int32(shoes[LEFT + lane] + 1), int32(1))  # an idle lane deals on past the end
    return float32(int32(luck)) / float32(int32(held * (LUCK_UNITS // TENTHS)))


@compiled
def _add_luck(
    steps: Shorts,
    shoes: Shorts,
    dealt: Shorts,
    row: int,
    lanes: Shorts,
    counts: Ints,
    money: Floats,
    gathered: Ints,
) -> None:
    """Add what each lane's card is worth to its hand, less the mean of what could have come."""
    pairs = steps.view(np.int32)
    for lane in range(LANES):
        place = uint32(counts[LEVEL + lane] + lanes[EDGE + lane])
        for pair in range(VALUES // 2):
            gathered[pair * LANES + lane] = pairs[place, pair]
    for lane in range(LANES):
        card, luck = dealt[uint64(row), lane], int32(0)
        for value in range(VALUES - 1):
            step = int16(gathered[value // 2 * LANES + lane] >> (16 * (value % 2)))
            luck = int32(luck + step * _surprise(shoes, lane, card, value))
        money[LUCK + lane] += _in_tenths(shoes, lane, luck)


@compiled
def _count(
    tags: Ints, hole: int, dealt: Shorts, row: int, lanes: Shorts, counts: Ints, places: Places
) -> None:
    """Count each lane's card, unless it is the hole card, which comes after ``hole`` others."""
    for lane in range(LANES):
        places[lane] = tags[uint16(dealt[uint64(row), lane])]
    for lane in range(LANES):
        tag, hidden = int32(places[lane]), -int32(lanes[ROUND_CARDS + lane] == int16(hole))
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
def _list(lanes: Shorts, row: int, least: int, marks: NDArray[np.uint64], places: Places) -> int:
    """List in ``places`` the lanes that hold at least so much in a row, and say how many.

    Vector code marks them, a bit each, so that the others cost almost nothing.
    """
    quarters = marks.view(np.uint16)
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
def _true_count(counting: Counting, count: int, ace_points: int) -> int:
    """Unpack a count, and convert it as ``System.count`` does."""
    imbalance = int32(counting.imbalance + 4 * ace_points)
    aces = (count >> ACES_SHIFT) & ACES
    running = (count >> TAGS_SHIFT) + ace_points * aces - imbalance * counting.decks
    cards = counting.divisors[uint32(count & SEEN)]
    return int32(
        np.floor(
            float32(int32(running * DECK + imbalance * cards)) / float32(int32(HALVES * cards))
        )
    )


@compiled
def _betting_place(counting: Counting, count: int) -> int:
    """The betting count, as a place in a list that starts at the lowest."""
    true = _true_count(counting, count, counting.ace_points)
    lowest, highest = int32(counting.lowest), int32(counting.highest)
    return uint32(min(max(true, lowest), highest) - lowest)


@compiled
def _find_levels(counting: Counting, levels: Ints, counts: Ints) -> None:
    for lane in range(LANES):
        counts[LEVEL + lane] = levels[_betting_place(counting, counts[COUNT + lane])]


@compiled
def _answer(junctions: Shorts, edge: int, last_question: int, count: int, counts: bool) -> int:
    """Follow the junctions that ask about the count, up to those of ``last_question``."""
    while edge >= JUNCTION and junctions[uint32(edge - JUNCTION), QUESTION] <= last_question:
        row = uint32(edge - JUNCTION)
        column = NO + (count >= junctions[row, NUMBER]) if counts else WITHOUT_COUNT
        edge = junctions[row, uint32(column)]
    return edge


@compiled
def _answer_lanes(
    junctions: Shorts, counting: Counting, lanes: Shorts, counts: Ints, places: Places, listed: int
) -> int:
    """Answer the listed lanes. Keep listed those with several hands, and say how many."""
    kept = uint32(0)
    for place in range(listed):
        lane = places[place]
        count = _true_count(counting, counts[COUNT + lane], 0)
        lanes[EDGE + lane] = edge = _answer(
            junctions, lanes[EDGE + lane], COUNT_IN_PLAY, count, True
        )
        places[kept] = lane
        kept += uint32(edge >= JUNCTION)
    return int64(kept)


@compiled
def _play_several(
    automaton: Automaton,
    table: Table,
    counting: Counting,
    luck: Luck,
    work: Work,
    row: int,
    listed: int,
    outcomes: Longs,
) -> None:
    """Move on the listed lanes, each of which has several hands or has just split its one."""
    edges, junctions, dealers_turn = automaton
    shoes, lanes, counts, money, hands = work.shoes, work.lanes, work.counts, work.money, work.hands
    seats, others = table.seats, table.others
    steps = luck.steps
    hole = 2 * seats + 1
    for place in range(listed):
        lane = work.places[place]
        held, turn, position = hands[lane, HELD], hands[lane, TURN], lanes[ROUND_CARDS + lane]
        count = _true_count(counting, counts[COUNT + lane], 0) if len(counting.tags) else 0
        if lanes[EDGE + lane] != JUNCTION:
            held, turn = 1, 0
            hands[lane, EDGES], hands[lane, SEATS] = lanes[EDGE + lane], 0
        else:
            if position == 0:
                held, turn = seats, 0
                for seat in range(seats):
                    hands[lane, EDGES + seat], hands[lane, SEATS + seat] = FIRST_CARD, seat
            taker = (
                turn if position > hole else position if position <= seats else position - seats - 1
            )
            first, last = (taker, taker + 1) if taker < held else (0, held)
            card = work.dealt[uint64(row), lane]
            for hand in range(first, last):
                state = hands[lane, uint32(EDGES + hand)]
                if state < 0:
                    continue
                own = hands[lane, uint32(SEATS + hand)] >= others
                if own and len(steps):
                    total = 0
                    for value in range(VALUES - 1):
                        total += steps[uint32(counts[LEVEL + lane] + state), value] * _surprise(
                            shoes, lane, card, value
                        )
                    money[LUCK + lane] += _in_tenths(shoes, lane, total)
                edge = edges[uint32(state * VALUES + card)]
                if position == hole:
                    edge = _answer(junctions, edge, COUNT_BEFORE_PLAY, count, own)
                hands[lane, uint32(EDGES + hand)] = edge

        while turn < held and position >= hole:
            seat = hands[lane, uint32(SEATS + turn)]
            edge = _answer(
                junctions, hands[lane, uint32(EDGES + turn)], COUNT_IN_PLAY, count, seat >= others
            )
            if edge >= JUNCTION:
                junction = uint32(edge - JUNCTION)
                if junctions[junction, QUESTION] == SPLIT:
                    for hand in range(held, turn, -1):
                        hands[lane, uint32(EDGES + hand)] = hands[lane, uint32(EDGES + hand - 1)]
                        hands[lane, uint32(SEATS + hand)] = hands[lane, uint32(SEATS + hand - 1)]
                    held += 1
                    edge, hands[lane, uint32(EDGES + turn + 1)] = (
                        junctions[junction, NO],
                        junctions[junction, YES],
                    )
                else:
                    of_seat = 0
                    for hand in range(held):
                        of_seat += hands[lane, uint32(SEATS + hand)] == seat
                    edge = junctions[
                        junction, uint32(NO + (of_seat >= junctions[junction, NUMBER]))
                    ]
                hands[lane, uint32(EDGES + turn)] = edge
                continue
            hands[lane, uint32(EDGES + turn)] = edge
            if edge >= 0 and not dealers_turn[uint32(edge)]:
                break
            turn += 1
        hands[lane, HELD], hands[lane, TURN] = held, turn
        lanes[EDGE + lane] = SEVERAL
        if turn < held:
            continue
        over = -1
        for hand in range(held):
            over &= hands[lane, uint32(EDGES + hand)]
        if over >= 0:
            continue
        score = EVEN
        for hand in range(held):
            each = hands[lane, uint32(EDGES + hand)] - OVER - EVEN
            score |= each & REVEALED
            if hands[lane, uint32(SEATS + hand)] >= others:
                score += each & -NET
                outcomes[uint32((each & (WON | LOST | PUSHED)) >> 1)] -= lanes[STAKED + lane]
        lanes[EDGE + lane] = OVER + score


@compiled
def _score(shoes: Shorts, cut: int, most_rounds: int, lanes: Shorts, outcomes: Longs) -> int:
    """Unpack the rounds that are over. Idle the lanes whose shoes are too, and say how many."""
    finished = won = lost = pushed = int16(0)
    for lane in range(LANES):
        edge = lanes[EDGE + lane]
        over = int16(edge >> 15)  # all ones or all zeros: a mask is cheaper than a choice
        score = int16(edge & over & ~OVER)
        staked = int16(score & lanes[STAKED + lane])
        won, lost = int16(won + (staked & WON)), int16(lost + (staked & LOST))
        pushed = int16(pushed + (staked & PUSHED))
        lanes[JUST_OVER + lane], lanes[JUST_SHOWN + lane] = -over, (score & REVEALED) != 0
        lanes[JUST_WON + lane] = (score // NET - EVEN // NET) & over
        lanes[ROUNDS + lane] = rounds = int16(lanes[ROUNDS + lane] - over)
        lanes[ROUND_CARDS + lane] = (lanes[ROUND_CARDS + lane] + 1) & ~over
        last = int16(over & ((shoes[LEFT + lane] < int16(cut)) | (rounds == int16(most_rounds))))
        lanes[EDGE + lane] = (edge & ~over) | last  # START is 0, and IDLE is 1
        finished = int16(finished + last)
    outcomes[0] += won // WON
    outcomes[1] += lost // LOST
    outcomes[2] += pushed // PUSHED
    return int64(finished)


@compiled
def _pay(lanes: Shorts, money: Floats, adjusting: bool) -> None:
    """Add each round that is over, at its bet, to its shoe's sums."""
    for lane in range(LANES):
        win = float32(lanes[JUST_WON + lane]) * money[BET + lane]
        money[SHOE_WINS + lane] += win
        money[SHOE_SQUARES + lane] += win * win
    for lane in range(LANES if adjusting else 0):
        money[JUST_LUCK + lane] = luck = money[LUCK + lane] * float32(lanes[JUST_OVER + lane])
        money[LUCK + lane] -= luck
        money[SHOE_LUCK + lane] += luck * money[BET + lane]


@compiled
def _bet_by_count(
    counting: Counting,
    betting: Betting,
    lanes: Shorts,
    counts: Ints,
    money: Floats,
    places: Places,
    listed: int,
    by_count: Doubles,
) -> int:
    """Tally the listed lanes' rounds, and bet on their next. Say how many leave their shoes."""
    leaving = 0
    for place in range(listed):
        lane = places[place]
        row, won = uint32(counts[ROW + lane]), float64(lanes[JUST_WON + lane])
        adjusted = won - money[JUST_LUCK + lane]
        by_count[row, 0] += 1
        by_count[row, 1] += won
        by_count[row, 2] += won * won
        by_count[row, 3] += adjusted
        by_count[row, 4] += adjusted * adjusted
        count = int32(counts[COUNT + lane] + counts[HOLE + lane] * lanes[JUST_SHOWN + lane])
        counts[COUNT + lane], counts[OPENING + lane], counts[HOLE + lane] = count, count, 0
        next_row = betting.next_rows[row, _betting_place(counting, count)]
        if next_row == LEAVE:
            leaving += lanes[EDGE + lane] != IDLE
            lanes[EDGE + lane] = IDLE
        else:
            bet = betting.bets[uint32(next_row)]
            counts[ROW + lane], money[BET + lane], lanes[STAKED + lane] = next_row, bet, -(bet > 0)
    return leaving


@compiled
def _refill(
    full: Shorts, step: int, dealt: Shorts, shoes: Shorts, lanes: Shorts, counts: Ints
) -> None:
    """Where a shoe has run out in a round, its discards become the shoe."""
    for lane in range(LANES):
        if shoes[LEFT + lane] == 0 and lanes[EDGE + lane] != IDLE:
            for value in range(VALUES):
                shoes[value * LANES + lane] = full[value]
            if lanes[ROUND_CARDS + lane] >= full[VALUES - 1]:
                continue  # every card is on the table, so these are new ones
            for earlier in range(step - lanes[ROUND_CARDS + lane], step):
                for value in range(VALUES):
                    shoes[value * LANES + lane] -= dealt[earlier % len(dealt), lane] <= value
            counts[COUNT + lane] -= counts[OPENING + lane]  # only this round's cards stay counted


@compiled
def _shuffle(full: Shorts, betting: Betting, begun: int, work: Work) -> None:
    """Give new shoes to the first lanes. A batch's cards do not depend on how the last went."""
    generate(work.seeds, work.words)
    for word in range(4 * STREAMS):
        work.streams[word] = work.words[word]
    lanes, counts, money, shoes = work.lanes, work.counts, work.money, work.shoes
    bet = betting.bets[betting.first_row]
    counts[:] = money[:] = lanes[:] = 0
    for lane in range(LANES):
        lanes[EDGE + lane] = START if lane < begun else IDLE
        counts[ROW + lane], money[BET + lane], lanes[STAKED + lane] = (
            betting.first_row,
            bet,
            -(bet > 0),
        )
    for value in range(VALUES):
        for lane in range(LANES):
            shoes[value * LANES + lane] = full[value]


@compiled
def _sum_shoes(begun: int, lanes: Shorts, money: Floats, by_shoe: Doubles) -> int:
    """Add each finished shoe to the sums, and say how many rounds they held."""
    total = 0
    for lane in range(begun):
        rounds, win = lanes[ROUNDS + lane], float64(money[SHOE_WINS + lane])
        adjusted, squares = win - money[SHOE_LUCK + lane], float64(money[SHOE_SQUARES + lane])
        shoe = (1.0, float64(rounds), win, adjusted, squares)
        for first in range(5):
            for second in range(5):
                by_shoe[first, second] += shoe[first] * shoe[second]
        total += rounds
    return total


@compiled
def play(
    automaton: Automaton,
    table: Table,
    counting: Counting,
    betting: Betting,
    luck: Luck,
    rounds: int,
    work: Work,
    sums: Sums,
) -> None:
    """Play exactly so many rounds, a batch of shoes at a time.

    Only as many shoes are begun as would fit if all had the longest run of rounds, since to stop
    many of them short would favour early rounds.
    """
    _, streams, words, shoes, dealt, lanes, counts, money, marks, places, gathered, _ = work
    by_count, outcomes, by_shoe, log = sums
    randoms = words.view(np.uint16)
    adjusting, counted = len(luck.steps) > 0, len(counting.tags) > 0
    step = logged = int64(0)
    while rounds:
        begun = playing = min(max(rounds // table.longest, 1), LANES)
        most_rounds, first_step = min(rounds // begun, ~OVER), step
        _shuffle(table.full, betting, begun, work)
        while playing:
            row = step % len(dealt)
            step += 1
            generate(streams, words)
            _deal(shoes, randoms, dealt, row)
            if adjusting:
                if counted:
                    _find_levels(counting, luck.levels, counts)
                _add_luck(luck.steps, shoes, dealt, row, lanes, counts, money, gathered)
            _follow(automaton.edges, dealt, row, lanes, places)
            listed = _list(lanes, int64(EDGE), int64(JUNCTION), marks, places) if not counted else 0
            if counted:
                _count(counting.tags, 2 * table.seats + 1, dealt, row, lanes, counts, places)
                listed = _list(lanes, int64(EDGE), int64(JUNCTION), marks, places)
                listed = _answer_lanes(automaton.junctions, counting, lanes, counts, places, listed)
            _play_several(automaton, table, counting, luck, work, row, listed, outcomes)
            playing -= _score(shoes, table.cut, most_rounds, lanes, outcomes)
            _pay(lanes, money, adjusting)
            for lane in range(LANES if len(log) else 0):
                if lanes[JUST_OVER + lane]:
                    log[logged, 0], log[logged, 1], log[logged, 2] = first_step, lane, step
                    log[logged, 3], log[logged, 4] = counts[ROW + lane], lanes[JUST_WON + lane]
                    logged += 1
            if counted:
                listed = _list(lanes, int64(JUST_OVER), int64(1), marks, places)
                playing -= _bet_by_count(
                    counting, betting, lanes, counts, money, places, listed, by_count
                )
            if step - first_step >= table.full[VALUES - 1]:
                _refill(table.full, step, dealt, shoes, lanes, counts)
        rounds -= _sum_shoes(begun, lanes, money, by_shoe)


@compiled
def value_cards(
    automaton: Automaton, order: Shorts, chances: Doubles, count: int, steps: Shorts
) -> None:
    """Fill one level of ``Luck.steps``, for an endless shoe that stays at this count."""
    edges, junctions, _ = automaton
    ev = np.zeros(1 << 16, np.float32)  # by edge; a score is negative, so it counts from the end
    for score in range(-OVER):
        ev[OVER + score] = (score // NET - EVEN // NET) * (LUCK_UNITS // TENTHS)
    for edge in order:
        if edge < JUNCTION:
            for value in range(VALUES):
                ev[edge] += chances[value] * ev[edges[edge * VALUES + value]]
            continue
        question, number, no, yes, _ = junctions[edge - JUNCTION]
        if question == SPLIT:
            ev[edge] = ev[no] + ev[yes]
        else:
            ev[edge] = ev[yes if question <= COUNT_IN_PLAY and count >= number else no]
    for state in range(len(steps)):
        for value in range(VALUES - 1):
            place = state * VALUES + value
            steps[state, value] = round(ev[edges[place]]) - round(ev[edges[place + 1]])
