"""Every way that a round can go from a small shoe, played through the real engine.

Nothing here knows a rule or borrows from the solver. The hole card is dealt where the engine
deals it, and each decision is made once for all the hole cards that the player cannot tell apart.
"""

from itertools import count, product

from hypothesis import strategies as st

from upcard import CardError, Move, Round
from upcard.game.cards import card_of
from upcard.game.shoe import ScriptedShoe

BET = 10  # every payout on it is a whole number of chips
VALUES = range(1, 11)


def shoe_of(copies):
    return [copies.get(value, 0) for value in range(1, 11)]


@st.composite
def small_shoes(draw):
    """Three values at most, mostly high ones, or the play-out would take minutes."""
    copies = {
        draw(st.sampled_from([1, 1, 2, 3, 4])): draw(st.integers(0, 2)),
        draw(st.integers(5, 9)): draw(st.integers(1, 4)),
        draw(st.sampled_from([10, 10, 9, 8])): draw(st.integers(3, 11)),
    }
    return shoe_of(copies)


class RanOut(Exception):
    """Some order of the cards left the table wanting one more."""


class PlayOut:
    """``cards`` are the face-up cards' values in the order dealt: player, upcard, player, ..."""

    def __init__(self, rules, shoe, cdz=True, chart=None):
        self.rules, self.shoe, self.cdz = rules, tuple(shoe), cdz
        self.chart = chart  # if given, it makes every decision
        self.known = {}

    def expected_value(self):
        if sum(self.shoe) < 4:
            raise RanOut
        total = 0.0
        for cards in product(VALUES, repeat=3):
            if chance := self.chance(cards):
                total += chance * self.value(cards, (), self.holes(cards))
        return total

    def move_values(self, cards, moves=()):
        """Each legal move's value to the whole seat, at the decision that this history leads to."""
        rounds = {hole: self.run(cards, moves, hole) for hole in self.holes(cards)}
        holes = [hole for hole, round in rounds.items() if round and round.pending]
        return self.choices(cards, moves, holes, rounds[holes[0]].pending.legal)

    def value(self, cards, moves, holes):
        """The mean result in bets, given that the hole card is one of ``holes``."""
        left = self.left(cards)
        total, waiting, asked = 0.0, [], []
        for hole in holes:
            round = self.run(cards, moves, hole)
            if round is None:
                waiting.append(hole)
            elif round.pending:
                asked.append(hole)
                pending = round
            else:
                total += left[hole] * round.net[0] / BET
        if asked:
            total += sum(left[hole] for hole in asked) * self.decide(cards, moves, asked, pending)
        if waiting and sum(left.values()) == 1:
            raise RanOut
        for card in VALUES if waiting else ():
            ways = {hole: left[hole] * (left[card] - (card == hole)) for hole in waiting}
            if still := [hole for hole in waiting if ways[hole] > 0]:
                weight = sum(ways[hole] for hole in still) / (sum(left.values()) - 1)
                total += weight * self.value((*cards, card), moves, still)
        return total / sum(left[hole] for hole in holes)

    def decide(self, cards, moves, holes, round):
        decision, hands = round.pending, round.hands[0]
        key = (  # all that the rest of the round can depend on
            cards[1],
            tuple(sorted(cards)),
            tuple(sorted((min(hand.total, 22), hand.stake) for hand in hands[: decision.index])),
            tuple(sorted(card.value for card in decision.hand.cards)),
            decision.hand.from_split and (decision.hand.cards[0].value, len(hands)),
            decision.kind,
            Move.INSURE in moves,
        )
        if key not in self.known:
            legal = decision.legal
            if self.chart:
                legal = [self.chart.move(decision.hand, decision.upcard, legal)]
            elif decision.hand.from_split and self.cdz:
                legal = [self.after_a_split(decision)]
            self.known[key] = max(self.choices(cards, moves, holes, legal).values())
        return self.known[key]

    def choices(self, cards, moves, holes, legal):
        values = {move: self.value(cards, (*moves, move), holes) for move in legal}
        if Move.DOUBLE in legal and self.rules.double_for_less and len(legal) > 1:
            least = self.value(cards, (*moves, (Move.DOUBLE, 1)), holes)
            assert least <= max(values.values()) + 1e-12, "a double for less was the best move"
        return values

    def after_a_split(self, decision):
        """CDZ-: always resplit, or else do what is best with the same cards unsplit."""
        if Move.SPLIT in decision.legal:
            return Move.SPLIT
        first, *rest = (card.value for card in decision.hand.cards)
        cards = (first, decision.upcard.value, *rest)
        key = cards, decision.legal
        if key not in self.known:
            moves = self.offers_declined(cards) + (Move.HIT,) * (len(rest) - 1)
            holes = [hole for hole in self.holes(cards) if self.run(cards, moves, hole).pending]
            values = self.choices(cards, moves, holes, decision.legal)
            best = max(values.values())
            self.known[key] = next(
                move
                for move in (Move.STAND, Move.HIT, Move.DOUBLE)
                if move in values and values[move] > best - 1e-12
            )
        return self.known[key]

    def offers_declined(self, cards):
        """A refusal for each offer that comes before the play of a hand."""
        moves, hole = (), self.holes(cards)[0]
        while (asked := self.run(cards, moves, hole).pending) and asked.kind != "play":
            moves += (Move.DECLINE,)
        return moves

    def run(self, cards, moves, hole):
        """The round after these moves, or None if it wants another card."""
        script = [card_of(value) for value in (*cards[:3], hole, *cards[3:])]
        try:
            shoe = ScriptedShoe(self.rules, script, self.shoe, 1)
            round = Round(shoe, [100 * BET], {0: BET}, 1, count())
            for move in moves:
                if round.pending:  # the peek may have ended it
                    round.act(round.pending.id, *(move if type(move) is tuple else [move]))
        except CardError:
            return None
        return round

    def left(self, cards):
        return {value: self.shoe[value - 1] - cards.count(value) for value in VALUES}

    def holes(self, cards):
        return [value for value, copies in self.left(cards).items() if copies > 0]

    def chance(self, cards):
        chance = 1.0
        for place, card in enumerate(cards):
            chance *= max(self.left(cards[:place])[card], 0) / (sum(self.shoe) - place)
        return chance
