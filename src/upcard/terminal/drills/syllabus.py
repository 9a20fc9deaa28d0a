"""Which strategy question comes next: most often, those that are missed and cost most."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator
from itertools import combinations_with_replacement
from random import Random

from upcard.game.cards import DECK, Card, card_of
from upcard.game.hands import Hand
from upcard.game.moves import HIT, STAND, legal_moves
from upcard.game.rules import Rules
from upcard.strategy.chart import UPCARDS, Chart, Kind, Situation
from upcard.terminal.progress import CellRecord

_REVISION = 1 / 2  # of the questions go back to mistakes, while any is not yet mastered
_REST = 3  # questions before the same hand may come again
_THREE_CARDS = 1 / 5  # of the hands that could have three, since they may rule a double out

# The chance of an error in a cell that has never been asked. An obvious cell is one whose whole
# row just hits or just stands.
_DOUBT, _DOUBT_IF_OBVIOUS = 0.2, 0.02
# In bets. No error is too cheap to ask about, and one that would be very dear is seldom made.
_LEAST_COST, _DEAREST_LIKELY_COST = 0.03, 0.2


class Syllabus:
    """The cells of a chart that these rules can ask about, and the learner's record of each."""

    def __init__(
        self,
        rules: Rules,
        chart: Chart,
        kinds: Collection[Kind],
        records: dict[Situation, CellRecord],
    ) -> None:
        self._rules, self._chart = rules, chart
        self._hands: dict[Situation, list[Hand]] = defaultdict(list)
        for hand in _hands_to_ask(rules):
            for upcard in UPCARDS:
                cell = Situation.of(hand, card_of(upcard), legal_moves(rules, hand))
                if cell.kind in kinds:
                    self._hands[cell].append(hand)
        self.records = {cell: records.get(cell) or CellRecord() for cell in self._hands}
        self._guesses = {cell: self._guess(cell) for cell in self._hands}
        self._resting: deque[tuple[Kind, str]] = deque(maxlen=_REST)

    def next_cell(self, rng: Random) -> Situation:
        cells = [cell for cell in self.records if (cell.kind, cell.key) not in self._resting]
        missed = [cell for cell in cells if self.is_missed(cell)]
        if missed and rng.random() < _REVISION:
            cells = missed
        (cell,) = rng.choices(cells, [self.weight(cell) for cell in cells])
        self._resting.append((cell.kind, cell.key))
        return cell

    def deal(self, cell: Situation, rng: Random) -> tuple[list[Card], Card]:
        """A hand and an upcard that fall in this cell, no two cards alike."""
        size = 3 if rng.random() < _THREE_CARDS else 2
        hands = self._hands[cell]
        hand = rng.choice([hand for hand in hands if len(hand.cards) == size] or hands)
        cards: list[Card] = []
        for value in [*(card.value for card in hand.cards), cell.upcard]:
            cards.append(rng.choice([c for c in DECK if c.value == value and c not in cards]))
        upcard = cards.pop()
        rng.shuffle(cards)
        return cards, upcard

    def is_missed(self, cell: Situation) -> bool:
        record = self.records[cell]
        return record.wrong > 0 and not record.mastered

    def weight(self, cell: Situation) -> float:
        """The chance of an error here, times its cost. Each right answer in a row halves it."""
        record, (doubt, cost) = self.records[cell], self._guesses[cell]
        doubt = (record.wrong + doubt) / (record.asked + 1) / 2 ** min(record.streak, 10)
        cost = record.cost / record.wrong if record.wrong else cost
        return float(doubt * (_LEAST_COST + cost))

    def _guess(self, cell: Situation) -> tuple[float, float]:
        """The chance and the cost of an error, before the learner has shown either."""
        hand, chart = self._hands[cell][0], self._chart
        legal = legal_moves(self._rules, hand)
        best, second, *_ = chart.values(hand, card_of(cell.upcard), legal).values()
        row = {chart.move(hand, card_of(upcard), legal) for upcard in UPCARDS}
        obvious = row in ({HIT}, {STAND})
        return _DOUBT_IF_OBVIOUS if obvious else _DOUBT, min(best - second, _DEAREST_LIKELY_COST)


def _hands_to_ask(rules: Rules) -> Iterator[Hand]:
    """Every first two cards that get a choice, then the three-card totals that need thought."""
    for size in (2, 3):
        for values in combinations_with_replacement(range(1, 11), size):
            hand = Hand.of(map(card_of, values), stake=1)
            if legal_moves(rules, hand) and (size == 2 or 11 <= hand.total <= 18):
                yield hand
