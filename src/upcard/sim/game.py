"""A game prepared for the kernel. It gives the totals of a chunk, or each round's win."""

from fractions import Fraction
from math import prod
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import DTypeLike, NDArray

from upcard.game.cards import DECK, full_shoe
from upcard.game.rules import Rules
from upcard.sim import kernel
from upcard.sim.automaton import MODELLED, build
from upcard.sim.totals import Totals
from upcard.strategy.chart import Chart
from upcard.strategy.system import System

_WIDEST_COUNT = 8  # true counts beyond this share a row, unless the ramp tells them apart
_FEWEST_CARDS, _MOST_CARDS = 4, 128  # in a round
_LONG_ROUND = 20  # cards
_CACHE_LINE = 128  # bytes, on the processors with the longest


class Game(Struct, frozen=True):
    """Rules, chart and system as arrays. A worker needs nothing else, not even the solver."""

    rules: Rules
    automaton: kernel.Automaton
    tags: kernel.Ints
    bets: tuple[float, ...]  #: for each true count, with 0 in the middle

    @staticmethod
    def of(rules: Rules, chart: Chart, system: System) -> "Game":
        MODELLED.check(rules)
        most = max([_WIDEST_COUNT, *(abs(count) + 1 for count in system.ramp)])
        counts = range(-most, most + 1) if any(system.tags) else [0]
        bets = tuple(float(system.bet(rules, count)) for count in counts)
        running = kernel.HALVES * (np.array(system.tags) * len(DECK) - system.imbalance)
        tags = (running.astype(np.int32) << kernel.RUNNING_SHIFT) + 1  # and one more card is seen
        return Game(rules, build(rules, chart, system), tags, bets)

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
            by_count=_zeros(np.int64, len(self.bets), 3),
            hands=_zeros(np.int64, 3),
            by_shoe=_zeros(np.float64, 4),
            log=_zeros(np.int32, rounds if logged else 0, 5),
        )
        full = np.cumsum(full_shoe(self.rules.decks), dtype=np.int16)
        cut = self.rules.reshuffle_below or 1
        longest = max(int(full[-1]) - cut, 0) // _FEWEST_CARDS + 1
        # The nearer the cut is to the end, the more often a shoe runs out, is refilled and goes on.
        longest <<= max(_LONG_ROUND - cut, 0) // 3
        bets = np.array(self.bets, np.float32)
        kernel.play(self.automaton, self.tags, bets, full, cut, longest, rounds, work, sums)
        return sums


def new_work(seed: int, steps_kept: int = _MOST_CARDS) -> kernel.Work:
    lanes = kernel.LANES
    work = kernel.Work(
        streams=_zeros(np.uint64, 4 * kernel.STREAMS),
        words=_zeros(np.uint64, lanes // 2),
        shoes=_zeros(np.int16, kernel.VALUES * lanes),
        dealt=_zeros(np.int16, steps_kept, lanes),
        lanes=_zeros(np.int16, kernel.LANE_SLOTS),
        counts=_zeros(np.int32, kernel.COUNT_SLOTS),
        wins=_zeros(np.float32, lanes),
        marks=_zeros(np.uint64, lanes // 64),
        places=_zeros(np.uint32, lanes),
        splits=_zeros(np.int32, lanes, kernel.SPLIT_SLOTS),
    )
    for stream, child in enumerate(np.random.SeedSequence(seed).spawn(kernel.STREAMS)):
        work.streams[stream :: kernel.STREAMS] = np.random.SFC64(child).state["state"]["state"]
    return work


def _zeros(dtype: DTypeLike, *shape: int) -> NDArray[Any]:
    """An array on cache lines of its own: no vector straddles two, and no threads share one."""
    size = np.dtype(dtype).itemsize * prod(shape)
    memory = np.zeros(size + 2 * _CACHE_LINE, np.uint8)
    return memory[-memory.ctypes.data % _CACHE_LINE :][:size].view(dtype).reshape(shape)
