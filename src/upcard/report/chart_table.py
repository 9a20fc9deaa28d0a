"""A chart for a terminal or a spreadsheet."""

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from upcard.strategy.chart import BY_CARDS, HEADINGS, ROWS, SOFT_12, UPCARDS, Chart, Kind, Situation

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

#: A few more characters for some cells, such as a counter's indexes.
Notes = Mapping[Situation, str]


class Row(NamedTuple):
    label: str
    cells: list[Situation]


class Section(NamedTuple):
    title: str
    rows: list[Row]

    @property
    def by_cards(self) -> bool:
        return self.rows[0].cells[0].cards > 0


def sections(chart: Chart) -> Iterator[Section]:
    """The parts of a chart worth showing: hard totals, soft totals, pairs, then Charlie rows."""

    def row(label: str, kind: Kind, key: str, cards: int = 0) -> Row:
        return Row(label, [Situation(kind, key, upcard, cards) for upcard in UPCARDS])

    for kind in ("hard", "soft"):
        totals = [total for total in ROWS[kind] if total != "21"]  # 21 is asked nothing
        if kind == "soft" and (SOFT_12 in chart.soft or not chart.splits):
            totals.insert(0, SOFT_12)
        yield Section(TITLES[kind], [row(total, kind, total) for total in totals])
    if chart.splits:  # otherwise a pair is played by its total
        yield Section(TITLES["pair"], [row(f"{key},{key}", "pair", key) for key in ROWS["pair"]])
    by_cards: dict[int, list[Row]] = {}
    for kind, total, cards in map(BY_CARDS.__getitem__, chart.by_cards):
        by_cards.setdefault(cards, []).append(row(f"{kind} {total}", kind, total, cards))
    for cards, rows in by_cards.items():
        yield Section(f"{cards} cards", rows)


def legend(chart: Chart) -> dict[str, str]:
    """The meaning of each code that the chart uses."""
    used = {chart.code(cell) for _, rows in sections(chart) for _, cells in rows for cell in cells}
    return {code: meaning for code, meaning in MEANINGS.items() if code in used}


def how_to_read(chart: Chart) -> str:
    text = "Find your hand on the left and the dealer's upcard along the top."
    if chart.by_cards:
        text += " If it is listed under the number of cards that you hold, use that row."
    return text


def code_style(code: str) -> str:
    return f"#000000 on {COLOURS[code[0]]}"


def chart_table(
    chart: Chart,
    style_of: Callable[[Situation], str | None] | None = None,
    notes: Notes | None = None,
) -> "RenderableType":
    """The chart's codes, coloured by their move unless ``style_of`` gives each a Rich style."""
    notes = notes or {}
    width = 2 + max(map(len, notes.values()), default=0)

    def draw(cell: Situation) -> tuple[str, str | None]:
        code = chart.code(cell)
        text = f"{code:2}{notes.get(cell, '')}"
        return f" {text:{width}}", style_of(cell) if style_of else code_style(code)

    return chart_grid(chart, [f" {name:{width}}" for name in HEADINGS], draw)


def chart_grid(
    chart: Chart, headings: list[str], draw: Callable[[Situation], tuple[str, str | None]]
) -> "RenderableType":
    """A chart's shape in two columns, or in one if need be. ``draw`` gives a cell and its style."""
    from rich.columns import Columns
    from rich.text import Text

    label_width = len("hard 16" if chart.by_cards else "10,10")

    def block(section: Section) -> Text:
        text = Text(no_wrap=True, overflow="crop")
        text.append(f"{section.title:>{label_width}} " + "".join(headings), "bold")
        for label, cells in section.rows:
            text.append(f"\n{label:>{label_width}} ", "bold")
            for cell in cells:
                text.append(*draw(cell))
        return text

    gap = Text("\n\n", no_wrap=True, overflow="crop")
    return Columns([gap.join(map(block, side)) for side in two_columns(chart)], padding=(1, 3))


def two_columns(chart: Chart) -> tuple[list[Section], list[Section]]:
    """Hard totals go left and the other plain rows right. Charlie rows even the sides out."""
    hard, *others = sections(chart)
    plain = [section for section in others if not section.by_cards]
    charlie = others[len(plain) :]

    def height(side: list[Section]) -> int:
        return sum(len(section.rows) + 2 for section in side)

    layouts = [([hard, *charlie[:cut]], plain + charlie[cut:]) for cut in range(len(charlie) + 1)]
    return min(layouts, key=lambda sides: max(map(height, sides)))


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
    for kind, rows in zip(ROWS, (chart.hard, chart.soft, chart.pair), strict=True):
        lines += [[f"{kind} {key}", *codes] for key, codes in rows.items()]
    lines += [[label, *codes] for label, codes in chart.by_cards.items()]
    return "".join(",".join(line) + "\n" for line in lines)
