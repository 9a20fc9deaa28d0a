"""Chunks of work on a Dask cluster.

A chunk carries its own seed, so it gives the same answer wherever it runs, and the scheduler is
free to run it again when a worker dies.
"""

from collections.abc import Callable, Generator, Iterable
from itertools import islice
from typing import Any, TypeVar

from upcard.game.errors import UpcardError, quote
from upcard.sim.extras import require

Chunk = TypeVar("Chunk")
Answer = TypeVar("Answer")

CONNECT_SECONDS = 5
WORKER_SECONDS = 30
_QUEUED_PER_THREAD = 4  # enough to hide the round trip, and few enough to keep memory flat


def run_on_cluster(
    address: str, function: Callable[[Chunk], Answer], chunks: Iterable[Chunk]
) -> Generator[tuple[int, Answer], None, None]:
    """Yield ``(index, function(chunk))`` for every chunk, in the order that they finish.

    ``function`` and the chunks must be picklable. What ``function`` raises is raised here.
    Closing the generator withdraws the chunks that are still waiting.
    """
    require("distributed", "cluster", "Running on a cluster")
    from distributed import KilledWorker, as_completed

    waiting = enumerate(chunks)
    with _connect(address) as client:
        running = as_completed(loop=client.loop)
        indexes: dict[object, int] = {}

        def top_up() -> None:
            threads = sum(client.nthreads().values()) or 1  # workers come and go
            for index, chunk in islice(
                waiting, max(threads * _QUEUED_PER_THREAD - len(indexes), 0)
            ):
                future = client.submit(function, chunk, pure=False)
                indexes[future] = index
                running.add(future)

        top_up()
        for future in running:
            try:
                answer = future.result()
            except KilledWorker:
                raise UpcardError(
                    f"One chunk of work ended every worker that tried it, at {address}."
                    " The workers' logs give the cause."
                ) from None
            yield indexes.pop(future), answer
            top_up()


def _connect(address: str) -> Any:
    from distributed import Client

    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise UpcardError(
            f"No Dask scheduler answers at {quote(address, 80)}. Start one with 'dask scheduler',"
            " and give the address that it prints, as in tcp://127.0.0.1:8786."
        ) from None
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except TimeoutError:
        client.close()
        raise UpcardError(
            f"The scheduler at {address} has no workers. Start some with 'dask worker {address}'."
        ) from None
    return client
