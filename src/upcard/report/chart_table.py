"""A chart for a terminal or a spreadsheet."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from upcard.strategy.chart import HEADINGS, ROWS, SOFT_12, UPCARDS, Chart, Kind, Situation

if TYPE_CHECKING:
    from rich.console import RenderableType

TITLES: dict[Kind, str] = {"hard": "Hard", "soft": "Soft", "pair": "Pair"}

MEANINGS = {
    "H": "hit",
    "S": "stand",
    "Dh": "double, or else hit",
    "Ds": "double, or else stand",
    "P": "split",
    "Rh": "surrender, or else hit",
    "Rs": "surrender, or else stand",
    "Rp": "surrender, or else split",
}
#: By a code's first letter. All are pale, so that black letters on them can be read and printed.
COLOURS = {"H": "#eeeeee", "S": "#ffd75f", "D": "#87d787", "P": "#87d7ff", "R": "#ffafaf"}

Line = tuple[str, list[Situation]]


def sections(chart: Chart) -> Iterator[tuple[str, list[Line]]]:
    """The parts of a chart worth showing: each one's title, then its rows' labels and cells."""
    splits = any(code in ("P", "Rp") for row in chart.pair.values() for code in row)
    for kind, keys in ROWS.items():
        if kind != "pair":
            labels = {key: key for key in keys if key != "21"}  # 21 is asked nothing
        elif splits:
            labels = {key: f"{key},{key}" for key in keys}
        else:
            continue  # a pair that cannot be split is played by its total
        if kind == "soft" and (SOFT_12 in chart.soft or not splits):
            labels = {SOFT_12: SOFT_12} | labels
        yield (
            TITLES[kind],
            [(text, [Situation(kind, key, up) for up in UPCARDS]) for key, text in labels.items()],
        )


def legend(chart: Chart) -> dict[str, str]:
    """The meaning of each code that the chart uses."""
    used = {chart.code(cell) for _, lines in sections(chart) for _, row in lines for cell in row}
    return {code: meaning for code, meaning in MEANINGS.items() if code in used}


def code_style(code: str) -> str:
    return f"#000000 on {COLOURS[code[0]]}"


def chart_table(
    chart: Chart, style_of: Callable[[Situation], str | None] | None = None
) -> "RenderableType":
    """The chart's codes, coloured by their move unless ``style_of`` gives each a Rich style."""

    def draw(cell: Situation) -> tuple[str, str | None]:
        code = chart.code(cell)
        return f" {code:2}", style_of(cell) if style_of else code_style(code)

    return chart_grid(chart, [f" {name:2}" for name in HEADINGS], draw)


def chart_grid(
    chart: Chart, headings: list[str], draw: Callable[[Situation], tuple[str, str | None]]
) -> "RenderableType":
    """A chart's shape in two columns, or in one if need be. ``draw`` gives a cell and its style."""
    from rich.columns import Columns
    from rich.text import Text

    def block(title: str, lines: list[Line]) -> Text:
        text = Text(no_wrap=True, overflow="crop")
        text.append(f"{title:>5} " + "".join(headings), "bold")
        for label, cells in lines:
            text.append(f"\n{label:>5} ", "bold")
            for cell in cells:
                text.append(*draw(cell))
        return text

    hard, *others = (block(*section) for section in sections(chart))
    gap = Text("\n\n", no_wrap=True, overflow="crop")
    return Columns([hard, gap.join(others)], padding=(1, 3))


def chart_key(chart: Chart) -> "RenderableType":
    """The legend, in as many columns as fit."""
    from rich.columns import Columns
    from rich.text import Text

    entries = legend(chart).items()
    return Columns(
        [Text.assemble((f" {code:2}", code_style(code)), f" {words}") for code, words in entries],
        padding=(0, 3),
    )


def chart_csv(chart: Chart) -> str:
    """A heading row, then a row for each hand, as in ``hard 16,S,S,S,S,S,H,H,Rh,Rh,Rh``."""
    lines = [["hand", *HEADINGS]]
    for kind, rows in chart.as_dict().items():
        lines += [[f"{kind} {key}", *codes] for key, codes in rows.items()]
    return "".join(",".join(line) + "\n" for line in lines)
