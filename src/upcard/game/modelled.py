"""How a tool says which rules it understands, so that it refuses the rest and never guesses."""

from collections.abc import Container

from upcard.game.errors import RulesError
from upcard.game.rule import as_typed
from upcard.game.rules import RULES, Rules

BOTH = (False, True)


class Modelled:
    """The values that a tool has been checked against, for each rule that affects play.

    Write them out, and do not derive them from ``RULES``: the point is that a new rule or value
    is refused until somebody has tested the tool with it. A rule that is not listed is accepted
    only at its default, which is the game as it was before the rule existed.
    """

    def __init__(self, tool: str, **values: Container[object]) -> None:
        self.tool, self.values = tool, values

    def check(self, rules: Rules) -> None:
        for key, rule in RULES.items():
            value = getattr(rules, key)
            if rule.about.affects_play and value not in self.values.get(key, (rule.default,)):
                raise RulesError(f"{self.tool} does not model {key}={as_typed(value)}.")
