"""A game made ready for the kernel, and the two things that can be asked of it."""

from fractions import Fraction
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import DTypeLike, NDArray

from upcard.game.cards import full_shoe
from upcard.game.rules import Rules
from upcard.sim import kernel
from upcard.sim.automaton import build
from upcard.sim.system import System
from upcard.sim.totals import Totals
from upcard.solver.strategy import Chart

_WIDEST_COUNT = 8  # true counts beyond this share a row, unless the ramp tells them apart
_FEWEST_CARDS, _MOST_CARDS = 4, 128  # in a round
# With fewer cards than this behind the cut, a shoe may run out in a round, be refilled and go on.
_SAFE_CUT, _MOST_REFILLS = 20, 50
_CACHE_LINE = 64


class Game(Struct, frozen=True):
    """Rules, chart and system as arrays. A worker needs nothing else, not even the solver."""

    rules: Rules
    automaton: kernel.Automaton
    bets: tuple[float, ...]  #: for each true count, with 0 in the middle

    @staticmethod
    def of(rules: Rules, chart: Chart, system: System) -> "Game":
        most = max([_WIDEST_COUNT, *(abs(count) + 1 for count in system.ramp)])
        counts = range(-most, most + 1) if any(system.tags) else [0]
        bets = tuple(float(system.bet(rules, count)) for count in counts)
        return Game(rules, build(rules, chart, system), bets)

    def totals(self, chunk: tuple[int, int]) -> Totals:
        """Play a chunk: so many rounds, from a seed."""
        rounds, seed = chunk
        sums = self.play(rounds, new_work(seed))
        return Totals(sums.by_count, sums.hands, tuple(map(Fraction, sums.by_shoe)))

    def wins(self, rounds: int, seed: int) -> NDArray[np.float64]:
        """Each round's win, shoe after shoe, as one player would meet them."""
        first_step, lane, _, count, won = self.play(rounds, new_work(seed), logged=True).log.T
        wins = np.array(self.bets)[len(self.bets) // 2 + count] * won / kernel.TENTHS
        return np.take(wins, np.lexsort((lane.astype(np.int16), first_step)))

    def play(self, rounds: int, work: kernel.Work, logged: bool = False) -> kernel.Sums:
        sums = kernel.Sums(
            by_count=np.zeros((len(self.bets), 3), np.int64),
            hands=np.zeros(3, np.int64),
            by_shoe=np.zeros(4),
            log=np.zeros((rounds if logged else 0, 5), np.int32),
        )
        full = np.cumsum(full_shoe(self.rules.decks), dtype=np.int16)
        cut = self.rules.reshuffle_below or 1
        longest = max(int(full[-1]) - cut, 0) // _FEWEST_CARDS + 1
        if cut < _SAFE_CUT:
            longest *= _MOST_REFILLS
        bets = np.array(self.bets, np.float32)
        kernel.play(self.automaton, bets, full, cut, longest, rounds, work, sums)
        return sums


def new_work(seed: int, steps_kept: int = _MOST_CARDS) -> kernel.Work:
    lanes = kernel.LANES
    work = kernel.Work(
        streams=_zeros(np.uint64, 4 * kernel.STREAMS),
        words=_zeros(np.uint64, lanes // 2),
        shoes=_zeros(np.int16, kernel.VALUES * lanes),
        dealt=_zeros(np.int16, steps_kept * lanes).reshape(-1, lanes),
        lanes=_zeros(np.int16, kernel.LANE_SLOTS),
        counts=_zeros(np.int32, kernel.COUNT_SLOTS),
        wins=_zeros(np.float32, lanes),
        marks=_zeros(np.uint64, lanes // 64),
        places=_zeros(np.uint32, lanes),
        splits=np.zeros((lanes, kernel.SPLIT_SLOTS), np.int32),
    )
    for stream, child in enumerate(np.random.SeedSequence(seed).spawn(kernel.STREAMS)):
        work.streams[stream :: kernel.STREAMS] = np.random.SFC64(child).state["state"]["state"]
    return work


def _zeros(dtype: DTypeLike, length: int) -> NDArray[Any]:
    """An array that starts on a cache line, so that no vector straddles two."""
    size = np.dtype(dtype).itemsize * length
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    return memory[-memory.ctypes.data % _CACHE_LINE :][:size].view(dtype)
