"""Letting the first release's ``upcard bot run`` play at tables with newer rules.

It skips a rule that it does not know, but stops at a value that it does not know. So it is told
the nearest value that it does. Its bot still plays the real game, since every request lists the
legal moves.
"""

from typing import Any

from upcard.game.rules import Rules
from upcard.protocol.answers import Data, read_features

#: In a hello's features: this client can be told any value of any rule.
ANY_RULES = "any_rules"

UPGRADE = (
    "This table has {rules}. The bot plays on, but was told the nearest rules that an older upcard"
    f' can read. Upgrade upcard, or list "{ANY_RULES}" in the features of a client of your own.'
)

_NEAREST = {
    ("blackjack_pays", "2:1"): "3:2",
    ("blackjack_pays", "7:5"): "3:2",
    ("double_on", "8-11"): "9-11",
}


def is_older_runner(hello: Data) -> bool:
    """That runner always sends all three fields. The starters of that release sent no features."""
    all_fields = hello.keys() == {"name", "token", "features"}
    return all_fields and read_features(hello) <= {"insurance"}


def nearest_known_rules(rules: Rules) -> dict[str, Any]:
    nearest = {key: _NEAREST.get((key, value), value) for key, value in rules.as_dict().items()}
    if rules.surrender != "none":  # its only kind was late surrender, which needs a peek
        nearest["surrender"] = "late" if rules.dealer_peeks else "none"
    return nearest
