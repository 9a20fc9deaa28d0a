"""The full-screen table.

``saved_session`` plays and saves rounds, ``scene`` animates their events, ``controls`` answers
keys, and ``frame`` draws it all on a canvas. Only ``app`` and ``help`` hold Textual widgets.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from upcard.game.rules import Rules
from upcard.terminal.coaching import Coaching
from upcard.terminal.full.app import TableApp
from upcard.terminal.full.controls import Controls, Count
from upcard.terminal.full.saved_session import SavedSession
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
        session = SavedSession(
            rules, progress, seed=seed, stack=stack, chips=chips, history=history
        )
        controls = Controls(session, Coaching(rules, progress, exact), coach, count)
        app = TableApp(controls)
        try:
            with _drawing_on_stdout():
                app.run()
        finally:
            session.leave()
        from upcard.terminal.full.farewell import say_farewell

        say_farewell(controls)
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
