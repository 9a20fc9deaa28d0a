"""A tool that has not been checked against a rule refuses it by name."""

import pytest
from msgspec.structs import force_setattr

from upcard import Rules, RulesError, sim, solver
from upcard.game.modelled import Modelled
from upcard.skill import luck

TOOLS = {
    "The solver": solver.expected_value,
    "The simulator": lambda rules: sim.simulate(rules, 1000, chart=solver.chart(Rules())),
    "The luck adjustment": luck.prepare,
}


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize(("key", "value"), [("surrender", "after-a-double"), ("max_hands", 5)])
def test_a_value_that_only_the_engine_knows_is_refused(tool, key, value):
    rules = Rules()
    force_setattr(rules, key, value)  # as if it had been added to game/ and nowhere else
    with pytest.raises(RulesError, match=f"{tool} does not model {key}={value}"):
        TOOLS[tool](rules)


def test_a_rule_that_a_tool_never_heard_of_is_refused_only_when_it_is_in_use():
    tool = Modelled("This tool")
    tool.check(Rules(chips=50))
    with pytest.raises(RulesError, match="This tool does not model hit_soft_17=true"):
        tool.check(Rules(hit_soft_17=True))
