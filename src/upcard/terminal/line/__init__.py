"""The games that are played line by line: a text menu, and drawn cards."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from upcard.game.rules import Rules
from upcard.game.shuffles import short_seed
from upcard.history.writer import HistoryWriter
from upcard.terminal.line.aids import Aid
from upcard.terminal.line.game import LineGame
from upcard.terminal.line.narrator import Illustrator, Narrator
from upcard.terminal.line.styles import play_from_menu, play_with_drawn_cards
from upcard.terminal.talk import Leave, Talk

_STYLES = {"plain": (Narrator, play_from_menu), "cards": (Illustrator, play_with_drawn_cards)}


def play(
    talk: Talk,
    style: str,
    rules: Rules,
    *,
    seed: int | None,
    stack: str,
    chips: int | None,
    history: Path | None,
    coach: bool,
    exact: bool,
    count: str,
) -> None:
    """Play until the player leaves. However that happens, there is a summary."""
    narrator, loop = _STYLES[style]
    with ExitStack() as leaving:
        writer = leaving.enter_context(HistoryWriter(history, rules, "play")) if history else None
        aids = list(_aids(talk, rules, coach, exact, count))
        game = LineGame(talk, narrator(talk, rules), writer, aids)
        # A seed that is picked is one that the menu's new game takes too.
        seed = short_seed() if seed is None else seed
        game.begin(chips or rules.chips, seed, stack)
        leaving.callback(game.leave)
        with suppress(Leave, KeyboardInterrupt):
            loop(game)


def _aids(talk: Talk, rules: Rules, coach: bool, exact: bool, count: str) -> Iterator[Aid]:
    """Each is imported only if it is wanted, so that the first prompt comes quickly."""
    if coach:
        from upcard.terminal.line.coaching import CoachAid

        yield CoachAid(talk, rules, exact)
    if count != "off":
        from upcard.terminal.line.counting import CountAsked, CountShown

        # Recorded keys hold no answer to an extra question, so a pipe is shown the count instead.
        yield (CountAsked if count == "ask" and talk.live else CountShown)(talk, rules)
