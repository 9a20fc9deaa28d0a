"""A grid of character cells to draw on, in text or in pixels half a cell tall.

Drawing is clipped at the edges. Without colour, a pixel is ink or nothing, and text that has a
background of its own is shown in reverse.
"""

from collections.abc import Mapping, Sequence

from textual.geometry import Region

Colour = str | None
Cell = tuple[str, Colour, Colour, bool]  #: character, foreground, background, bold
Span = tuple[str, str, bool]  #: text, foreground, bold

_HALVES = {" ": (False, False), "▀": (True, False), "▄": (False, True), "█": (True, True)}
_BLOCKS = {halves: block for block, halves in _HALVES.items()}


class Canvas:
    def __init__(self, width: int, height: int, colour: bool, paper: Colour = None) -> None:
        self.width, self.height, self.colour = width, height, colour
        blank: Cell = (" ", None, paper if colour else None, False)
        self.rows = [[blank] * width for _ in range(height)]
        self._buttons: list[tuple[Region, str]] = []

    def text(
        self, x: int, y: int, text: str, fg: Colour, bg: Colour = None, bold: bool = False
    ) -> None:
        """Write over what is there, keeping its background unless given one."""
        if 0 <= y < self.height:
            row = self.rows[y]
            for column, character in enumerate(text, x):
                if 0 <= column < self.width:
                    row[column] = character, fg, bg or row[column][2], bold

    def spans(self, x: int, y: int, spans: Sequence[Span], bg: Colour = None) -> None:
        for text, fg, bold in spans:
            self.text(x, y, text, fg, bg, bold)
            x += len(text)

    def centred(self, middle: int, y: int, spans: Sequence[Span], bg: Colour = None) -> None:
        self.spans(middle - length(spans) // 2, y, spans, bg)

    def pixel(self, x: int, y: int, colour: Colour) -> None:
        """Set half a cell: ``y`` counts half rows."""
        if not (0 <= x < self.width and 0 <= y < 2 * self.height):
            return
        row, lower = self.rows[y // 2], y % 2
        character, fg, bg, _ = row[x]
        if self.colour:
            top, bottom = bg, fg if character == "▄" else bg
            top, bottom = (top, colour) if lower else (colour, bottom)
            row[x] = (" ", None, top, False) if top == bottom else ("▄", bottom, top, False)
        else:
            high, low = _HALVES.get(character, (False, False))
            ink = colour is not None
            row[x] = _BLOCKS[(high, ink) if lower else (ink, low)], None, None, False

    def pixel_art(self, x: int, y: int, lines: Sequence[str], inks: Mapping[str, str]) -> None:
        """Draw pixel art from half row ``y``. A letter that has no ink is left clear."""
        for down, line in enumerate(lines, y):
            for across, letter in enumerate(line, x):
                if letter in inks:
                    self.pixel(across, down, inks[letter])

    def paste(self, x: int, y: int, other: "Canvas") -> None:
        start, stop = max(0, -x), min(other.width, self.width - x)
        for down, row in enumerate(other.rows, y):
            if 0 <= down < self.height and start < stop:
                self.rows[down][x + start : x + stop] = row[start:stop]
        self._buttons += [(area.translate((x, y)), key) for area, key in other._buttons]

    def button(self, x: int, y: int, width: int, height: int, key: str) -> None:
        """A click in this area does what the key does."""
        self._buttons.append((Region(x, y, width, height), key))

    def key_at(self, x: int, y: int) -> str | None:
        return next((key for area, key in self._buttons if area.contains(x, y)), None)


def length(spans: Sequence[Span]) -> int:
    return sum(len(text) for text, _, _ in spans)
