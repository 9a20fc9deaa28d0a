"""The discard tray, drawn so that the decks in it must be judged by eye."""

from upcard.game.cards import DECK
from upcard.terminal.talk import Talk

_ROWS, _WIDTH = 13, 14  # a prime number of rows, so that decks cannot be counted off in rows
_EIGHTHS, _EIGHTHS_IN_ASCII = " ▁▂▃▄▅▆▇█", "  __--==#"


def draw_tray(talk: Talk, discarded: int, decks: int, rows: int = _ROWS) -> None:
    """A tray that would be full with all of the shoe's ``decks`` in it."""
    blocks, (side, floor, left, right) = _EIGHTHS_IN_ASCII, "|-++"
    if talk.symbols:
        blocks, (side, floor, left, right) = _EIGHTHS, "│─└┘"
    height = round(8 * rows * discarded / (decks * len(DECK)))
    for row in reversed(range(rows)):
        block = blocks[min(max(height - 8 * row, 0), 8)]
        label = f" <- full, with {decks_in_words(decks)}" if row == rows - 1 else ""
        talk.write(f"  {side}{block * _WIDTH}{side}{label}")
    talk.write(f"  {left}{floor * _WIDTH}{right}")


def decks_in_words(decks: float) -> str:
    return "1 deck" if decks == 1 else f"{round(decks, 2):g} decks"
