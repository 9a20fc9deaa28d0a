"""The published house edges, as rules that the simulator can play. The benchmark uses them too."""

from tests.support import reference
from upcard import Rules

ROWS = reference("published.json")["rows"]
FIGURES = ("wizard_ev", "hoppe_simulated_ev", "hoppe_computed_ev", "wikipedia_ev")
THEIR_ERROR = 1.1e-4


def rules_of(row):
    cards = 52 * row["rules"]["decks"]
    below = cards + 1 - (row["cut_card"] or 1)  # its cut card counts the cards dealt
    return Rules.preset("vegas", **row["rules"], reshuffle_below=below)


def worst_miss(row, result):
    """The distance to the furthest of a row's figures, as a share of what is allowed."""
    distance = max(abs(result.ev - row[figure]) for figure in FIGURES if figure in row)
    return distance / (4 * result.stderr + THEIR_ERROR)
