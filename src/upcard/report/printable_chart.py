"""A chart to print, as a web page or a picture. Neither needs any other file."""

import textwrap
from html import escape

from upcard.report.chart_table import COLOURS, legend, sections
from upcard.report.chart_table import Row as Line
from upcard.strategy.chart import HEADINGS, Chart

TITLE = "Basic strategy"
HOW_TO_READ = "Find your hand on the left and the dealer's upcard along the top."

_FONT = "system-ui, -apple-system, 'Segoe UI', Helvetica, Arial, sans-serif"
_INK, _FAINT = "#1a1a1a", "#555555"

_STYLE = f"""
body {{ margin: 2rem auto; padding: 0 1rem; max-width: 46rem; background: #fff; color: {_INK};
  font: 15px/1.4 {_FONT}; -webkit-print-color-adjust: exact; print-color-adjust: exact; }}
h1 {{ margin: 0; font-size: 1.6rem; }}
p {{ margin: .4rem 0; color: {_FAINT}; }}
main {{ display: grid; grid-template-columns: repeat(auto-fit, minmax(17rem, 1fr));
  gap: 1rem 2rem; align-items: start; margin-top: 1rem; }}
main > div {{ display: grid; gap: 1rem; }}
table {{ width: 100%; border-collapse: collapse; table-layout: fixed; break-inside: avoid; }}
td, th {{ padding: .15rem 0; border: 1px solid #fff; text-align: center; }}
tr > :first-child {{ width: 3rem; padding-right: .4rem; text-align: right; }}
dl {{ display: grid; grid-template-columns: 2rem 1fr; gap: 2px .6rem; margin: 0 0 0 3.4rem; }}
dt {{ text-align: center; }}
dd {{ margin: 0; }}
@media print {{ body {{ margin: 0 auto; font-size: 10.5pt; }} }}
""" + "".join(f".{letter} {{ background: {colour}; }}\n" for letter, colour in COLOURS.items())

# The picture's measures, in pixels.
_MARGIN, _LABEL, _CELL, _ROW, _LINE = 24, 52, 30, 24, 18
_COLUMN = _LABEL + len(HEADINGS) * _CELL
_WIDTH = 2 * _COLUMN + 3 * _MARGIN
_LETTERS_A_LINE = 108


def chart_html(chart: Chart, caption: str) -> str:
    """A page that prints on one sheet. The caption says which rules the chart is for."""

    def table(title: str, lines: list[Line]) -> str:
        rows = ["".join(f'<th scope="col">{name}</th>' for name in (title, *HEADINGS))]
        for label, cells in lines:
            codes = (f'<td class="{code[0]}">{code}</td>' for code in map(chart.code, cells))
            rows.append(f'<th scope="row">{label}</th>{"".join(codes)}')
        return "<table>\n" + "".join(f"<tr>{row}</tr>\n" for row in rows) + "</table>\n"

    hard, *others = (table(*section) for section in sections(chart))
    key = "".join(
        f'<dt class="{code[0]}">{code}</dt><dd>{meaning}</dd>\n'
        for code, meaning in legend(chart).items()
    )
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{TITLE}</title>\n<style>{_STYLE}</style>\n"
        f"<h1>{TITLE}</h1>\n<p>{escape(caption)}</p>\n<p>{HOW_TO_READ}</p>\n"
        f"<main>\n<div>\n{hard}<dl>\n{key}</dl>\n</div>\n<div>\n{''.join(others)}</div>\n</main>\n"
        "</html>\n"
    )


def chart_svg(chart: Chart, caption: str) -> str:
    """The same as a picture: hard totals and the key on the left, the rest on the right."""
    parts = [_text(_MARGIN, _MARGIN + 20, TITLE, 'font-size="24" font-weight="bold"')]
    top = _MARGIN + 26
    for line in [*textwrap.wrap(caption, _LETTERS_A_LINE), HOW_TO_READ]:
        top += _LINE
        parts.append(_text(_MARGIN, top, line, f'font-size="13" fill="{_FAINT}"'))

    bottoms = [top + _LINE, top + _LINE]
    for place, (title, lines) in enumerate(sections(chart)):
        side = min(place, 1)
        parts += _table(chart, title, lines, _MARGIN + side * (_COLUMN + _MARGIN), bottoms[side])
        bottoms[side] += (len(lines) + 1) * _ROW + _LINE
    for code, meaning in legend(chart).items():
        parts.append(_cell(_MARGIN + _LABEL, bottoms[0], code))
        parts.append(_text(_MARGIN + _LABEL + _CELL + 10, bottoms[0] + 17, meaning))
        bottoms[0] += _ROW

    height = max(bottoms) + _MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}"'
        f' viewBox="0 0 {_WIDTH} {height}" font-family="{_FONT}" font-size="14" fill="{_INK}">\n'
        f'<title>{TITLE}</title>\n<rect width="100%" height="100%" fill="#fff"/>\n'
        + "".join(parts)
        + "</svg>\n"
    )


def _table(chart: Chart, title: str, lines: list[Line], left: int, top: int) -> list[str]:
    parts = []
    for row, label in enumerate([title, *(label for label, _ in lines)]):
        bold = 'text-anchor="end" font-weight="bold"'
        parts.append(_text(left + _LABEL - 6, top + row * _ROW + 17, label, bold))
    for column, heading in enumerate(HEADINGS):
        x = left + _LABEL + column * _CELL
        bold = 'text-anchor="middle" font-weight="bold"'
        parts.append(_text(x + _CELL // 2, top + 17, heading, bold))
        for row, (_, cells) in enumerate(lines, 1):
            parts.append(_cell(x, top + row * _ROW, chart.code(cells[column])))
    return parts


def _cell(x: int, y: int, code: str) -> str:
    size = f'width="{_CELL - 1}" height="{_ROW - 1}"'
    square = f'<rect x="{x}" y="{y}" {size} fill="{COLOURS[code[0]]}"/>'
    return square + _text(x + _CELL // 2, y + 17, code, 'text-anchor="middle"')


def _text(x: int, y: int, words: str, attributes: str = "") -> str:
    return f'<text x="{x}" y="{y}" {attributes}>{escape(words)}</text>\n'
