"""The solver against values that other programs computed. Each file names its source."""

import pytest

from tests.support import reference
from upcard import Rules
from upcard.solver import advise, chart, expected_value

THEIR_CODES = {"Ph": "P", "Ps": "P", "Uh": "Rh", "Us": "Rs", "Uph": "Rp"}


def rules_of(row):
    return Rules.preset("vegas", **{"insurance": False} | row["rules"])


@pytest.mark.parametrize(
    "row", reference("edges.json")["rows"] + reference("rule-variants.json")["rows"]
)
def test_a_round_is_worth_what_the_reference_says(row):
    assert expected_value(rules_of(row), row.get("shoe")) == pytest.approx(row["ev"], abs=1e-12)


def test_each_move_is_worth_what_the_reference_says():
    for row in reference("hands.json")["rows"]:
        values = advise(rules_of(row), row["player"], row["upcard"], row.get("shoe")).ev
        assert values.pop("surrender", -0.5) == pytest.approx(-0.5)
        assert values == pytest.approx(row["ev"], abs=1e-12), row


@pytest.mark.parametrize("row", reference("charts.json")["rows"])
def test_every_cell_of_a_chart_matches(row):
    expected = {
        kind: {
            "A" if key == "1" else key: [THEIR_CODES.get(code, code) for code in codes]
            for key, codes in row[kind].items()
        }
        for kind in ("hard", "soft", "pair")
    }
    assert chart(rules_of(row)).as_dict() == expected
