"""A chart to print, as a web page, a picture or a PDF. None of them needs any other file."""

import io
from html import escape

from upcard.report.chart_drawing import FAINT, INK, Drawing, draw_page, draw_wallet_card
from upcard.report.chart_table import COLOURS, Notes, Section, how_to_read, legend, two_columns
from upcard.strategy.chart import HEADINGS, Chart

TITLE = "Basic strategy"

_FONT = "system-ui, -apple-system, 'Segoe UI', Helvetica, Arial, sans-serif"

_PAGE_STYLE = f"""
body {{ margin: 2rem auto; padding: 0 1rem; max-width: 46rem; background: #fff; color: {INK};
  font: 15px/1.4 {_FONT}; -webkit-print-color-adjust: exact; print-color-adjust: exact; }}
h1 {{ margin: 0; font-size: 1.6rem; }}
p {{ margin: .4rem 0; color: {FAINT}; }}
@media print {{ body {{ margin: 0 auto; font-size: 10.5pt; }} }}
"""
# Every rule names the chart's class, so that it cannot restyle the rest of a notebook.
_CHART_STYLE = """
.upcard-chart { display: grid; grid-template-columns: repeat(auto-fit, minmax(17rem, 1fr));
  gap: 1rem 2rem; align-items: start; max-width: 46rem; margin-top: 1rem; }
.upcard-chart > div { display: grid; gap: 1rem; }
.upcard-chart table { width: 100%; border-collapse: collapse; table-layout: fixed;
  break-inside: avoid; }
.upcard-chart td, .upcard-chart th { padding: .15rem 0; text-align: center; }
.upcard-chart td { border: 1px solid #fff; }
.upcard-chart tr > :first-child { width: 4.4em; padding-right: .4rem; text-align: right;
  white-space: nowrap; }
.upcard-chart small { display: block; font-size: .62em; line-height: 1.1; letter-spacing: -.04em; }
.upcard-chart dl { display: grid; grid-template-columns: 2rem 1fr; gap: 2px .6rem;
  margin: 0 0 0 3.4rem; }
.upcard-chart dl > * { float: none; width: auto; margin: 0; padding: 0; }
.upcard-chart dt { text-align: center; }
""" + "".join(
    f".upcard-chart .{letter} {{ background: {colour}; color: {INK}; }}\n"
    for letter, colour in COLOURS.items()
)

_MM_AN_INCH, _POINTS_AN_INCH = 25.4, 72
_SHEET_MM = 210, 279  # as wide as A4 and as tall as US Letter, so that it prints on either
_SHEET_MARGIN_MM = 12
_PNG_PIXELS_A_UNIT = 3


def chart_html(
    chart: Chart, caption: str, notes: Notes | None = None, title: str = TITLE, wallet: bool = False
) -> str:
    """A page that prints on one sheet. The caption says which rules the chart is for."""
    if wallet:
        body = chart_svg(chart, caption, notes, title, wallet)
    else:
        body = (
            f"<h1>{escape(title)}</h1>\n<p>{escape(caption)}</p>\n<p>{how_to_read(chart)}</p>\n"
            + chart_fragment(chart, notes)
        )
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{_PAGE_STYLE}</style>\n{body}</html>\n"
    )


def chart_fragment(chart: Chart, notes: Notes | None = None) -> str:
    """The tables and their key, for a page or a notebook."""
    left, right = (
        "".join(_html_table(chart, section, notes or {}) for section in side)
        for side in two_columns(chart)
    )
    key = "".join(
        f'<dt class="{code[0]}">{code}</dt><dd>{meaning}</dd>\n'
        for code, meaning in legend(chart).items()
    )
    return (
        f'<style>{_CHART_STYLE}</style>\n<div class="upcard-chart">\n'
        f"<div>\n{left}<dl>\n{key}</dl>\n</div>\n<div>\n{right}</div>\n</div>\n"
    )


def _html_table(chart: Chart, section: Section, notes: Notes) -> str:
    rows = ["".join(f'<th scope="col">{name}</th>' for name in (section.title, *HEADINGS))]
    for label, cells in section.rows:
        row = f'<th scope="row">{label}</th>'
        for cell in cells:
            code = chart.code(cell)
            note = f"<small>{escape(notes[cell])}</small>" if cell in notes else ""
            row += f'<td class="{code[0]}">{code}{note}</td>'
        rows.append(row)
    return "<table>\n" + "".join(f"<tr>{row}</tr>\n" for row in rows) + "</table>\n"


def chart_svg(
    chart: Chart, caption: str, notes: Notes | None = None, title: str = TITLE, wallet: bool = False
) -> str:
    drawing = _draw(chart, caption, notes, title, wallet)
    width, height = f"{drawing.width:.0f}", f"{drawing.height:.0f}"
    view_box = f"0 0 {width} {height}"
    if wallet:  # it has to print at its true size
        width = f"{drawing.width * drawing.mm_a_unit:.1f}mm"
        height = f"{drawing.height * drawing.mm_a_unit:.1f}mm"
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="{view_box}" font-family="{_FONT}">',
        f"<title>{escape(title)}</title>",
        '<rect width="100%" height="100%" fill="#fff"/>',
    ]
    for box in drawing.boxes:
        paint = f'fill="{box.fill}"' if box.fill else f'fill="none" stroke="{FAINT}"'
        size = f'width="{box.width:g}" height="{box.height:g}"'
        lines.append(f'<rect x="{box.x:.0f}" y="{box.y:.0f}" {size} {paint}/>')
    for words in drawing.words:
        weight = "bold" if words.bold else "normal"
        lines.append(
            f'<text x="{words.x:.0f}" y="{words.y:.0f}" font-size="{words.size:.3g}"'
            f' font-weight="{weight}" text-anchor="{words.anchor}" fill="{words.colour}">'
            f"{escape(words.text)}</text>"
        )
    return "\n".join([*lines, "</svg>\n"])


def chart_pdf(
    chart: Chart, caption: str, notes: Notes | None = None, title: str = TITLE, wallet: bool = False
) -> bytes:
    """One sheet. A wallet card is at its true size, and a page is shrunk to fit if need be."""
    drawing = _draw(chart, caption, notes, title, wallet)
    sheet_width, sheet_height = _SHEET_MM
    if wallet and drawing.width * drawing.mm_a_unit > sheet_width - 2 * _SHEET_MARGIN_MM:
        sheet_width, sheet_height = sheet_height, sheet_width
    drawing.mm_a_unit = min(
        drawing.mm_a_unit,
        (sheet_width - 2 * _SHEET_MARGIN_MM) / drawing.width,
        (sheet_height - 2 * _SHEET_MARGIN_MM) / drawing.height,
    )
    width, height = sheet_width / drawing.mm_a_unit, sheet_height / drawing.mm_a_unit
    left, top = (drawing.width - width) / 2, -_SHEET_MARGIN_MM / drawing.mm_a_unit
    return _render(drawing, "pdf", left, top, width, height)


def chart_png(
    chart: Chart, caption: str, notes: Notes | None = None, title: str = TITLE, wallet: bool = False
) -> bytes:
    drawing = _draw(chart, caption, notes, title, wallet)
    return _render(drawing, "png", -1, -1, drawing.width + 2, drawing.height + 2)


def _draw(chart: Chart, caption: str, notes: Notes | None, title: str, wallet: bool) -> Drawing:
    return (draw_wallet_card if wallet else draw_page)(chart, caption, notes or {}, title)


def _render(
    drawing: Drawing, format: str, left: float, top: float, width: float, height: float
) -> bytes:
    """The given part of the drawing's plane, as a file."""
    from matplotlib.collections import PatchCollection
    from matplotlib.figure import Figure
    from matplotlib.patches import Rectangle

    inches_a_unit = drawing.mm_a_unit / _MM_AN_INCH
    figure = Figure(figsize=(width * inches_a_unit, height * inches_a_unit), facecolor="white")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(left, left + width), ylim=(top + height, top))
    axes.set_axis_off()
    boxes = PatchCollection(
        [Rectangle((box.x, box.y), box.width, box.height) for box in drawing.boxes],
        facecolors=[box.fill or "none" for box in drawing.boxes],
        edgecolors=["none" if box.fill else FAINT for box in drawing.boxes],
        linewidths=0.4,
    )
    axes.add_collection(boxes)
    for words in drawing.words:
        axes.text(
            words.x,
            words.y,
            words.text,
            fontsize=words.size * inches_a_unit * _POINTS_AN_INCH,
            fontweight="bold" if words.bold else "normal",
            color=words.colour,
            horizontalalignment={"start": "left", "middle": "center", "end": "right"}[words.anchor],
            parse_math=False,
        )
    file = io.BytesIO()
    dots_an_inch = _PNG_PIXELS_A_UNIT / inches_a_unit
    figure.savefig(file, format=format, dpi=dots_an_inch, metadata={"Title": drawing.title})
    return file.getvalue()
