"""Chips: their colours, stacks of them from the side, and one from above."""

from bisect import bisect
from math import ceil, hypot

from upcard.terminal.full.canvas import Canvas
from upcard.terminal.full.palette import BLACK, PAPER, blend

#: 1, 5, 25, 100, 500, 2,500 and so on, as far as a table's chips can go.
VALUES = (1, 5, 25, *(lead * 100**power for power in range(1, 7) for lead in (1, 5, 25)))
STACK_STEP = 6

_COLOURS = ("#3f7fd0", "#d42b2f", "#2fae5f", "#23252e", "#8a4fc7", "#e07b1f")


def draw_stacks(
    canvas: Canvas, x: int, bottom: int, stacks: int, tallest: int, full: float
) -> None:
    """Stacks from the side, a chip a row, holding this share of what there is room for."""
    number = ceil(min(full, 1) * tallest * stacks)
    for stack in range(stacks):
        colour = _COLOURS[(1, 0, 3)[stack]]
        height = min(number, tallest, ceil(number / (stacks - stack) + 0.5))
        number -= height
        for level in range(height):
            for across, part in enumerate("#o#o#" if level % 2 else "##o##"):
                ink = PAPER if part == "o" else colour
                canvas.text(x + stack * STACK_STEP + across, bottom - level, "▆", ink)


def chip_width(rows: int) -> int:
    return 2 * rows + 1


def draw_chip(canvas: Canvas, x: int, y: int, rows: int, amount: int) -> None:
    """A chip from above, in the colour of the largest that this amount holds."""
    colour = _COLOURS[(bisect(VALUES, amount) - 1) % len(_COLOURS)]
    for down in range(2 * rows):
        for across in range(chip_width(rows)):
            dx, dy = (across - rows) / (rows + 0.5), (down + 0.5 - rows) / rows
            inward = (1 - hypot(dx, dy)) * rows
            spot = abs(across - rows) < 2 or abs(down + 0.5 - rows) < 1  # four, on the rim
            if inward >= 0 and (canvas.colour or inward < 1):
                rim = inward < rows * 0.3 + (0.1 if spot else 0)
                ink = (PAPER if spot else colour) if rim else blend(colour, BLACK, 0.25)
                canvas.pixel(x + across, 2 * y + down, ink)
    canvas.centred(x + rows, y + rows // 2, [(_short(amount), PAPER, True)])


def _short(amount: int) -> str:
    """At most five characters."""
    for size, letter in ((10**12, "T"), (10**9, "B"), (10**6, "M"), (10**3, "K")):
        if amount >= max(size, 10_000):
            return f"{amount / size:.4g}"[:4].removesuffix(".") + letter
    return f"{amount:,}"
