"""The solver's answers: for one hand, for a whole round, and as a chart."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement

from upcard.game.cards import Card, Counts
from upcard.game.errors import UpcardError
from upcard.game.hands import Hand
from upcard.game.moves import (
    DECLINE,
    DOUBLE,
    INSURE,
    SPLIT,
    STAND,
    Move,
    legal_moves,
    offers_insurance,
)
from upcard.game.rules import Rules
from upcard.solver.questions import Advice, put_back, take_out
from upcard.solver.solution import Solution, too_few_cards
from upcard.solver.transitions import CARDS
from upcard.strategy.chart import (
    CODES,
    ROWS,
    SOFT_12,
    UPCARDS,
    Chart,
    Situation,
    Workings,
    total_of_a_pair,
    value_name,
)

_DEALS = [Hand.of(cards) for cards in combinations_with_replacement(CARDS, 2)]


def round_value(rules: Rules, shoe: Counts) -> float:
    """What a round wins, in initial bets, when every decision is the best one."""
    if sum(shoe) < 4:
        raise too_few_cards()
    value = 0.0
    for upcard in CARDS:
        if not shoe[upcard.value - 1]:
            continue
        rest = take_out(shoe, [upcard])
        solution, insured = Solution(rules, upcard, rest), offers_insurance(rules, upcard)
        for hand, chance in _deals(rest):
            ev = max(solution.values(hand, legal_moves(rules, hand)).values())
            ev += solution.ended_by_peek(hand)
            ev += max(solution.insurance(hand), 0) if insured else 0
            value += shoe[upcard.value - 1] / sum(shoe) * chance * ev
    return value


def live_values(
    rules: Rules, hand: Hand, upcard: Card, legal: Sequence[Move], unseen: Counts, hands: int
) -> dict[Move, float]:
    solution = _solution_for(rules, hand, upcard, legal, unseen)
    if INSURE in legal:
        return _best_first({DECLINE: 0.0, INSURE: solution.insurance(hand)})
    return _after_the_peek(solution, hand, legal, hands)


def advice(rules: Rules, hand: Hand, upcard: Card, unseen: Counts) -> Advice:
    hands = 2 if hand.from_split else 1
    legal = legal_moves(rules, hand, hands)
    solution = _solution_for(rules, hand, upcard, legal, unseen)
    values = _after_the_peek(solution, hand, legal, hands)
    insurable = offers_insurance(rules, upcard) and len(hand.cards) == 2 and not hand.from_split
    insurance = solution.insurance(hand) if insurable else None
    return Advice(next(iter(values)), values, solution.dealer_chances(hand), insurance)


def solve_chart(rules: Rules, shoe: Counts) -> Chart:
    """Each cell is the move with the best mean value over the two-card hands that make it."""
    values: dict[Situation, dict[Move, float]] = {}
    dealer, insurance = {}, 0.0
    for upcard in CARDS:
        rest = take_out(shoe, [upcard])
        solution = Solution(rules, upcard, rest)
        values |= _cell_values(rules, upcard, solution, rest)
        dealer[upcard.value] = solution.dealer_chances(Hand())
        if offers_insurance(rules, upcard):
            insurance = solution.insurance(Hand())
    codes = {
        kind: {key: [_code(values.get(Situation(kind, key, up))) for up in UPCARDS] for key in keys}
        for kind, keys in ROWS.items()
    }
    soft_12 = [_code(values[Situation("soft", SOFT_12, up)]) for up in UPCARDS]
    if _doubles_unsplit_aces(rules) and soft_12 != total_of_a_pair(codes["pair"]["A"]):
        codes["soft"][SOFT_12] = soft_12
    workings = Workings(values, {}, dealer, insurance)
    return Chart(codes["hard"], codes["soft"], codes["pair"], _workings=workings)


def _doubles_unsplit_aces(rules: Rules) -> bool:
    """Can a player be offered a double on two aces, but no split?"""
    aces = [CARDS[0], CARDS[0]]
    return DOUBLE in (
        *legal_moves(rules, Hand.of(aces, stake=2, from_split=True), hands=rules.max_hands),
        *legal_moves(rules, Hand.of(aces, stake=2), chips=1),
    )


def _cell_values(
    rules: Rules, upcard: Card, solution: Solution, shoe: Counts
) -> dict[Situation, dict[Move, float]]:
    cells: dict[Situation, list[tuple[Hand, float, dict[Move, float]]]] = defaultdict(list)
    # Pairs come last, and count towards a total only where nothing else makes it.
    for hand, chance in sorted(_deals(shoe), key=lambda deal: deal[0].pair):
        if not (legal := legal_moves(rules, hand)):
            continue
        values, total = solution.values(hand, legal), Situation.of(hand, upcard, ())
        if hand.pair:
            pair = Situation("pair", value_name(hand.cards[0].value), upcard.value)
            cells[pair].append((hand, chance, values))
        if not (hand.pair and total in cells):
            cells[total].append((hand, chance, {m: v for m, v in values.items() if m is not SPLIT}))
    means = {}
    for cell, deals in cells.items():
        weight = sum(chance * solution.passing(hand) for hand, chance, _ in deals)
        means[cell] = _best_first(
            {
                move: sum(chance * values[move] for _, chance, values in deals) / weight
                for move in deals[0][2]
            }
        )
    return means


def _code(values: dict[Move, float] | None) -> str:
    """The code whose moves come earliest in a cell's ranking. A total of 21 has none."""
    ranking = list(values or [STAND])
    fitting = [code for code, moves in CODES.items() if set(moves) <= set(ranking)]
    return min(fitting, key=lambda code: [ranking.index(move) for move in CODES[code]])


def _deals(shoe: Counts) -> Iterator[tuple[Hand, float]]:
    """Each two-card hand that the shoe can deal, with its chance."""
    orders = sum(shoe) * (sum(shoe) - 1)
    for hand in _DEALS:
        first, second = (shoe[card.value - 1] for card in hand.cards)
        if ways := first * (first - 1) if hand.pair else 2 * first * second:
            yield hand, ways / orders


def _solution_for(
    rules: Rules, hand: Hand, upcard: Card, legal: Sequence[Move], unseen: Counts
) -> Solution:
    if not any(unseen):
        raise too_few_cards()
    first = hand.cards[:1] if SPLIT in legal else hand.cards
    return Solution(rules, upcard, put_back(unseen, hand.cards), first)


def _after_the_peek(
    solution: Solution, hand: Hand, legal: Sequence[Move], hands: int
) -> dict[Move, float]:
    if not (passing := solution.passing(hand)):
        raise UpcardError(
            "With this shoe the dealer is sure to have a blackjack, so no move would be asked for."
        )
    values = solution.values(hand, legal, hands)
    return _best_first({move: value / passing for move, value in values.items()})


def _best_first(values: dict[Move, float]) -> dict[Move, float]:
    """Moves that are level but for rounding keep their order."""
    return dict(sorted(values.items(), key=lambda item: -round(item[1], 12)))
