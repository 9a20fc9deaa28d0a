"""A chart solved in a child process, for a screen or a server that must not stall.

Importing Numba holds the GIL for most of a second and compiling for longer, so a thread would
not do. The child is a plain subprocess: ``multiprocessing`` would run the main script again.
"""

import pickle
import sys
import threading
from concurrent.futures import Future

from upcard.game.errors import UpcardError
from upcard.game.rules import Rules
from upcard.solver import chart
from upcard.strategy.chart import Chart, solved_charts
from upcard.support.processes import Child, how_it_ended, python_running

_under_way: dict[Rules, Future[Chart]] = {}


def chart_in_background(rules: Rules) -> Future[Chart]:
    """Start on ``chart(rules)``, which is instant once this is done. Nothing is printed."""
    if future := _under_way.get(rules):
        return future
    future = Future()
    future.set_running_or_notify_cancel()  # callers share it, so none may cancel it
    if rules in solved_charts:
        future.set_result(solved_charts[rules])
    else:
        _under_way[rules] = future
        threading.Thread(target=_wait_for, args=(rules, future), daemon=True).start()
    return future


def _wait_for(rules: Rules, future: Future[Chart]) -> None:
    try:
        solved = solved_charts.setdefault(rules, _ask_a_child(rules))
    except Exception as error:
        del _under_way[rules]
        future.set_exception(error)
    else:
        del _under_way[rules]
        future.set_result(solved)


def _ask_a_child(rules: Rules) -> Chart:
    with Child(python_running(__name__)) as child:
        answer, complaint = child.communicate(pickle.dumps(rules))
    if child.returncode:
        last_line = complaint.decode(errors="replace").strip().rpartition("\n")[2]
        raise UpcardError(
            f"The solver {how_it_ended(child.returncode)}: {last_line or 'no message'}."
            " Run 'upcard chart' to see the whole error."
        )
    solved: Chart = pickle.loads(answer)
    return solved


if __name__ == "__main__":
    pickle.dump(chart(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
