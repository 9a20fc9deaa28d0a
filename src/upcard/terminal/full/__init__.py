"""The full-screen table.

``sitting`` plays and saves rounds, ``scene`` follows their events, ``controls`` answers keys,
``frame`` draws it all on a canvas, and only ``app`` and ``help`` are Textual's.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from upcard.game.rules import Rules
from upcard.terminal.coaching import Coaching
from upcard.terminal.full.app import TableApp
from upcard.terminal.full.controls import Controls, Count
from upcard.terminal.full.sitting import Sitting
from upcard.terminal.progress import Progress


def play(
    rules: Rules,
    *,
    seed: int | None = None,
    stack: str = "",
    chips: int | None = None,
    history: Path | None = None,
    coach: bool = True,
    exact: bool = False,
    count: Count = "off",
) -> None:
    with Progress.open() as progress:
        sitting = Sitting(rules, progress, seed=seed, stack=stack, chips=chips, history=history)
        controls = Controls(sitting, Coaching(rules, progress, exact), coach, count)
        app = TableApp(controls)
        try:
            with _drawing_on_stdout():
                app.run()
        finally:
            stood_on = sitting.leave()
        from upcard.terminal.full.farewell import say_farewell

        say_farewell(controls, stood_on)
        if app.return_code:
            raise SystemExit(app.return_code)


@contextmanager
def _drawing_on_stdout() -> Iterator[None]:
    """Textual draws on the original standard error, which ``upcard 2>log`` sends to a file."""
    original = sys.__stderr__
    sys.__stderr__ = sys.__stdout__  # type: ignore[misc]
    try:
        yield
    finally:
        sys.__stderr__ = original  # type: ignore[misc]
