"""The luck of the deal that is one player's own: whoever splits tens is unlucky to be dealt them.

``luck`` values each position as the best play would. What a player loses beyond that depends on
the opening hand, so it is learnt here, from earlier rounds alone: that keeps the mean at zero.
"""

from operator import mul

from msgspec import Struct, field

from upcard.game.cards import full_shoe
from upcard.game.round import Round

_SHARES = [count / 52 for count in full_shoe(1)]
_DOUBT = 3  # each hand starts as if it had been played this often, to a result of 0


class DealBaseline(Struct):
    """A player's mean adjusted result, in bets, by the first card and then the second."""

    worth: list[list[float]] = field(default_factory=lambda: [[0.0] * 10 for _ in range(10)])
    times: list[list[int]] = field(default_factory=lambda: [[0] * 10 for _ in range(10)])
    by_first: list[float] = field(default_factory=lambda: [0.0] * 10)  #: the means of ``worth``

    def reckon(self, round: Round, seat: int, adjusted: float) -> float:
        """Return this luck in chips; then learn from the round's net, less ``luck_of_hands``."""
        counts, dealt = round.record.left, round.record.cards
        left, place = sum(counts), list(round.bets).index(seat)
        second_place = place + len(round.bets) + 1
        if left <= second_place:  # the shoe ran out in the deal
            return 0
        first, second = dealt[place].value - 1, dealt[second_place].value - 1
        bet, row = round.bets[seat], self.worth[first]
        # The cards dealt in between are ignored, so to this reckoning they are still unseen.
        luck: float = self.by_first[first] - sum(map(mul, counts, self.by_first)) / left
        luck += row[second] - (sum(map(mul, counts, row)) - row[first]) / (left - 1)
        self._learn(min(first, second), max(first, second), adjusted / bet)
        return bet * luck

    def _learn(self, low: int, high: int, result: float) -> None:
        times = self.times[low][high] = self.times[low][high] + 1
        step = (result - self.worth[low][high]) / (times + _DOUBT)
        self.worth[low][high] += step
        self.by_first[low] += step * _SHARES[high]
        if low != high:
            self.worth[high][low] += step
            self.by_first[high] += step * _SHARES[low]
