"""A whole simulation: cut into chunks, played on threads or a cluster, and summed.

The chunks depend on the rounds and the seed alone, and their sums are exact. So the answer is the
same wherever they run, and in whatever order they finish.
"""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from itertools import accumulate, islice
from typing import TYPE_CHECKING

from upcard import solver
from upcard.game.errors import UpcardError, quote
from upcard.game.rules import Rules
from upcard.game.shuffles import derive_seed, short_seed
from upcard.sim.result import Result
from upcard.strategy.chart import Chart
from upcard.strategy.system import FLAT, System
from upcard.support.cluster import Answer, Chunk, check_place, cores, run_on_cluster

if TYPE_CHECKING:
    from upcard.sim.game import Game

MOST_ROUNDS = 10**13
MOST_THREADS = 1024

# Enough chunks to share among many cores, each long enough to hide its start and short enough
# for Ctrl-C to feel prompt. Changing these changes every seed's answer.
_CHUNKS, _SHORTEST_CHUNK, _LONGEST_CHUNK = 128, 2_000_000, 20_000_000


def simulate(
    rules: Rules,
    rounds: float = 100_000_000,
    *,
    chart: Chart | None = None,
    system: System | None = None,
    seed: int | None = None,
    threads: int | None = None,
    cluster: str | None = None,
    progress: Callable[[Result], object] | None = None,
) -> Result:
    """Play one seat against the dealer for exactly so many rounds.

    It follows the solver's ``chart`` unless given another, with flat bets unless given a counting
    ``system``. The work runs on ``threads`` (one for each core), or on the Dask scheduler at
    ``cluster``. ``progress`` is called now and then with the result so far.
    """
    if isinstance(rounds, float) and rounds.is_integer():  # 1e9
        rounds = int(rounds)
    rounds = _check("rounds", rounds, 1, MOST_ROUNDS)
    check_place(threads, cluster)
    if threads is not None:
        _check("threads", threads, 1, MOST_THREADS)
    if seed is None:
        seed = short_seed()
    _check("seed", seed, 0, 2**128)

    game = prepare(rules, chart, system)
    chunks = _chunks(rounds, seed)
    if cluster is not None:
        finished = run_on_cluster(cluster, game.totals, chunks)
    else:
        game.totals((1, seed))  # compile here, where Ctrl-C can reach it
        finished = _run_on_threads(threads or cores(), game.totals, chunks)
    with closing(finished):
        for totals in accumulate(totals for _, totals in finished):
            result = totals.result(game.bets, seed)
            if progress:
                progress(result)
    return result


def prepare(rules: Rules, chart: Chart | None, system: System | None) -> "Game":
    from upcard.sim.game import Game

    return Game.of(rules, chart or solver.chart(rules), system or FLAT)


def _check(name: str, number: object, low: int, high: int) -> int:
    if type(number) is not int or not low <= number <= high:
        raise UpcardError(
            f"{name} must be a whole number from {low} to {high:,}, not {quote(number)}."
        )
    return number


def _chunks(rounds: int, seed: int) -> Iterator[tuple[int, int]]:
    length = min(max(rounds // _CHUNKS, _SHORTEST_CHUNK), _LONGEST_CHUNK)
    for start in range(0, rounds, length):
        yield min(length, rounds - start), derive_seed(seed, f"rounds from {start}")


def _run_on_threads(
    threads: int, function: Callable[[Chunk], Answer], chunks: Iterable[Chunk]
) -> Generator[tuple[int, Answer], None, None]:
    """As ``run_on_cluster``. Only a few chunks wait at once, so memory stays flat."""
    from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

    pool, waiting = ThreadPoolExecutor(threads), enumerate(chunks)
    running: dict[Future[Answer], int] = {}
    try:
        while True:
            for index, chunk in islice(waiting, 2 * threads - len(running)):
                running[pool.submit(function, chunk)] = index
            if not running:
                return
            # On Windows, a wait without a timeout does not hear Ctrl-C.
            for future in wait(running, timeout=0.2, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
