"""The sums of some chunks of a simulation, and the figures that are drawn from them."""

from collections.abc import Sequence
from fractions import Fraction
from math import nan, sqrt

from msgspec import Struct

from upcard.sim import kernel
from upcard.sim.result import CountResult, Result

_ENOUGH_SHOES = 30  # with fewer, their spread is a poorer guide than that of the rounds


class Totals(Struct, frozen=True):
    """As in ``kernel.Sums``. They are exact, so no order of adding changes a digit."""

    by_count: kernel.Longs  #: a row a true count: rounds, their wins per unit bet, the squares
    hands: kernel.Longs  #: won, lost and pushed
    by_shoe: tuple[Fraction, ...]  #: shoes, and sums of rounds², rounds × win and win²

    def __add__(self, other: "Totals") -> "Totals":
        by_shoe = tuple(a + b for a, b in zip(self.by_shoe, other.by_shoe, strict=True))
        return Totals(self.by_count + other.by_count, self.hands + other.hands, by_shoe)

    def result(self, bets: Sequence[float], seed: int) -> Result:
        sums: list[tuple[int, int, int]] = self.by_count.tolist()
        rows = [(bet, *row) for bet, row in zip(bets, sums, strict=True)]
        rounds = sum(n for _, n, _, _ in rows)
        ev, sd = _mean_and_sd(
            rounds,
            sum(bet * win for bet, _, win, _ in rows),
            sum(bet * bet * squares for bet, _, _, squares in rows),
        )
        hands = self.hands.tolist()
        won, lost, pushed = (share / sum(hands) for share in hands)
        by_count = []
        for count, (bet, n, win, squares) in enumerate(rows, -(len(rows) // 2)):
            if n and len(rows) > 1:
                mean, spread = _mean_and_sd(n, win, squares)
                by_count.append(CountResult(count, n, bet, mean, spread / sqrt(n)))
        return Result(
            seed=seed,
            rounds=rounds,
            ev=ev,
            stderr=self._stderr(rounds, ev, sd),
            sd=sd,
            mean_bet=sum(bet * n for bet, n, _, _ in rows) / rounds,
            won=won,
            lost=lost,
            pushed=pushed,
            by_count=tuple(by_count),
        )

    def _stderr(self, rounds: int, ev: float, sd: float) -> float:
        """The standard error of wins over rounds, taking each shoe as one independent trial."""
        shoes, rounds_squared, rounds_by_win, win_squared = map(float, self.by_shoe)
        if shoes < _ENOUGH_SHOES:
            return sd / sqrt(rounds)
        mean = ev * kernel.TENTHS
        misses = win_squared - 2 * mean * rounds_by_win + mean * mean * rounds_squared
        return sqrt(max(misses, 0) * shoes / (shoes - 1)) / rounds / kernel.TENTHS


def _mean_and_sd(rounds: int, total: float, squares: float) -> tuple[float, float]:
    mean = total / rounds
    variance = max(squares - total * mean, 0) / (rounds - 1) if rounds > 1 else nan
    return mean / kernel.TENTHS, sqrt(variance) / kernel.TENTHS
