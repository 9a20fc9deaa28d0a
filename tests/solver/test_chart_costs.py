"""What a chart is worth, against every order of a small shoe played by it through the engine."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.solver.playout import PlayOut, RanOut, small_shoes
from tests.support import random_rules
from upcard import Rules, UpcardError
from upcard.solver import Chart, chart, expected_value
from upcard.solver.chart_costs import cell_costs, chart_ev
from upcard.strategy.chart import BY_CARDS, ROWS, Situation, codes_for

VEGAS = Rules.preset("vegas")


def random_chart(seed):
    chance = random.Random(seed)

    def row(kind):
        return chance.choices(codes_for(kind), k=10)

    tables = {kind: {key: row(kind) for key in keys} for kind, keys in ROWS.items()}
    tables["soft"]["12"] = row("soft")
    return Chart(
        **tables, by_cards={label: row("hard") for label in chance.sample([*BY_CARDS], 40)}
    )


def test_any_chart_wins_what_it_does_at_the_table():
    answered = []

    @settings(max_examples=80)
    @given(random_rules(), small_shoes(), st.integers(0, 10**6))
    def check(rules, shoe, seed):
        played = random_chart(seed)
        try:
            expected = PlayOut(rules, shoe, chart=played).expected_value()
        except RanOut:
            with pytest.raises(UpcardError, match="too small"):
                chart_ev(rules, played, shoe)
        else:
            assert chart_ev(rules, played, shoe) == pytest.approx(expected, abs=1e-12)
            answered.append(rules)

    check()
    assert len(answered) >= 30


def test_the_solved_chart_has_no_wrong_cell_and_costs_little():
    assert cell_costs(VEGAS, chart(VEGAS)) == []
    assert 0 < expected_value(VEGAS) - chart_ev(VEGAS, chart(VEGAS)) < 1e-4


def test_wrong_cells_are_ranked_by_what_each_costs():
    best = chart(VEGAS)
    slips = {
        Situation("pair", "10", 6): "P",
        Situation("hard", "11", 10): "H",
        Situation("hard", "12", 4): "H",
        Situation("hard", "21", 5): "H",  # never asked, so it is no mistake
    }
    mine = best
    for cell, code in slips.items():
        mine = mine.with_code(cell, code)

    costs = cell_costs(VEGAS, mine)

    assert [(cost.situation, cost.code) for cost in costs] == list(slips.items())[:3]
    assert [cost.best for cost in costs] == ["S", "Dh", "S"]
    # They face different upcards, so here the costs add up.
    lost = chart_ev(VEGAS, best) - chart_ev(VEGAS, mine)
    assert sum(cost.cost for cost in costs) == pytest.approx(lost, abs=1e-14)


def test_a_chart_without_charlie_rows_is_charged_for_them():
    rules = VEGAS.replace(charlie=5)
    best = chart(rules)
    costs = cell_costs(rules, Chart(best.hard, best.soft, best.pair))
    assert {cost.situation.cards for cost in costs} == {3, 4}
    assert costs[0].cost > 0
