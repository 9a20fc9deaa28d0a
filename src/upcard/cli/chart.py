"""``upcard chart``: basic strategy for a set of rules."""

from pathlib import Path

import click

from upcard import solver
from upcard.cli._options import FILE, json_option, print_json, rules_options
from upcard.game.description import house_rules
from upcard.game.errors import UpcardError, either
from upcard.game.rules import Rules
from upcard.report.chart_table import chart_csv, chart_key, chart_table
from upcard.report.printable_chart import HOW_TO_READ, TITLE, chart_html, chart_svg
from upcard.strategy.chart import Chart
from upcard.support.files import write_whole
from upcard.support.text import printable

_FORMATS = {".csv": lambda chart, _: chart_csv(chart), ".html": chart_html, ".svg": chart_svg}


@click.command("chart")
@click.option("--out", type=FILE, metavar="FILE", help="Save it as .csv, .html or .svg.")
@rules_options()
@json_option
def command(out: Path | None, rules: Rules, as_json: bool) -> None:
    """Show the basic-strategy chart for a set of rules.

    HTML and SVG are for printing. A CSV file can be edited, then played with 'upcard simulate
    --chart'.

    \b
    Examples:
      upcard chart
      upcard chart --set decks=2 --set hit_soft_17=true
      upcard chart --rules european --out european.html
    """
    if out and out.suffix.lower() not in _FORMATS:
        raise UpcardError(
            f"Cannot tell what to write to {out}. End the name with {either(_FORMATS)}."
        )
    chart = solver.chart(rules)
    caption = house_rules(rules)
    if rules.insurance:
        caption += " Never take insurance."
    if out:
        write_whole(out, _FORMATS[out.suffix.lower()](chart, caption))
        click.echo(f"Saved the chart as {printable(str(out))}.", err=as_json)
    if as_json:
        print_json(chart.as_dict())
    elif not out:
        _show(chart, caption)


def _show(chart: Chart, caption: str) -> None:
    from rich.console import Console

    console = Console(highlight=False, markup=False)
    console.print(TITLE, style="bold")
    console.print(caption, HOW_TO_READ, end="\n\n", width=min(console.width, 80))
    console.print(chart_table(chart))
    console.print()
    console.print(chart_key(chart))
