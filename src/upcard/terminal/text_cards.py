"""Cards in text characters: named in a sentence, or drawn side by side."""

from collections.abc import Iterable, Sequence

from upcard.game.cards import SUIT_SYMBOLS, Card
from upcard.terminal.talk import Talk

_INSIDE = 7  # columns between a card's edges
_GAP = " "

# The three rows between the corners. A * stands for the suit.
_PIPS = {
    "A": ("", "*", ""),
    "2": ("*", "", "*"),
    "3": ("*", "*", "*"),
    "4": ("*   *", "", "*   *"),
    "5": ("*   *", "*", "*   *"),
    "6": ("*   *", "*   *", "*   *"),
    "7": ("*   *", "* * *", "*   *"),
    "8": ("* * *", "*   *", "* * *"),
    "9": ("* * *", "* * *", "* * *"),
    "10": ("* * *", "* * * *", "* * *"),
}
_COURT = ("┌───┐", "│ * │", "└───┘")
_IN_ASCII = str.maketrans("╭╮╰╯─│░", "..''-|#")

# Numbers in the 256-colour palette, which a terminal's theme does not change.
_PAPER, _RED, _BLACK, _BLUE = 231, 160, 16, 25


def name_cards(talk: Talk, cards: Iterable[Card], symbols: bool = True) -> str:
    """``10♥ A♠``, or ``10H AS`` where there are no symbols."""
    names = ((card, card.rank + _suit(card, symbols and talk.symbols)) for card in cards)
    return " ".join(talk.paint(name, fg="red") if _is_red(card) else name for card, name in names)


def draw_cards(talk: Talk, *hands: Sequence[Card | None]) -> None:
    talk.write("\n".join(cards_as_lines(talk, *hands)))


def cards_as_lines(talk: Talk, *hands: Sequence[Card | None]) -> list[str]:
    """Hands drawn a little apart, in rows that fit the terminal. ``None`` lies face down."""
    drawn = [_card_lines(talk, card) for card in hands[0]]
    for hand in hands[1:]:
        drawn += [[" " * _INSIDE] * len(drawn[0]), *(_card_lines(talk, card) for card in hand)]
    across = max(1, (talk.width + len(_GAP)) // (_INSIDE + 2 + len(_GAP)))
    return [
        _GAP.join(row).rstrip()
        for first in range(0, len(drawn), across)
        for row in zip(*drawn[first : first + across], strict=True)
    ]


def _card_lines(talk: Talk, card: Card | None) -> list[str]:
    if card is None:
        rows, ink = ["░" * _INSIDE] * 5, _BLUE
    else:
        rows, ink = _face(card, talk.symbols), _RED if _is_red(card) else _BLACK
    edge = "─" * _INSIDE
    lines = [f"╭{edge}╮", *(f"│{row}│" for row in rows), f"╰{edge}╯"]
    if not talk.symbols:
        lines = [line.translate(_IN_ASCII) for line in lines]
    return [talk.paint(line, fg=ink, bg=_PAPER) for line in lines]


def _face(card: Card, symbols: bool) -> list[str]:
    pips = _PIPS.get(card.rank, _COURT) if symbols else _PIPS["A"]  # letters make poor pips
    middle = (row.replace("*", _suit(card, symbols)).center(_INSIDE) for row in pips)
    return [card.rank.ljust(_INSIDE), *middle, card.rank.rjust(_INSIDE)]


def _suit(card: Card, symbols: bool) -> str:
    return SUIT_SYMBOLS[card.suit] if symbols else card.suit


def _is_red(card: Card) -> bool:
    return card.suit in "HD"
