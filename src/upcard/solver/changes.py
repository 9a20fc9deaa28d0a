"""What changing each rule would do to the value of a round."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations
from typing import Any

from msgspec import Struct

from upcard.game.cards import Counts
from upcard.game.errors import RulesError, UpcardError
from upcard.game.rules import Rules
from upcard.solver import expected_value

_EITHER = (False, True)
_ALTERNATIVES: dict[str, tuple[Any, ...]] = {
    "decks": (1, 2, 4, 6, 8),
    "hit_soft_17": _EITHER,
    "dealer_peeks": _EITHER,
    "blackjack_pays": ("3:2", "6:5", "1:1", "none"),
    "double_on": ("any", "9-11", "10-11"),
    "double_after_split": _EITHER,
    "double_any_cards": _EITHER,
    "double_for_less": _EITHER,
    "max_hands": (1, 2, 3, 4),
    "split_aces": _EITHER,
    "resplit_aces": _EITHER,
    "hit_split_aces": _EITHER,
    "surrender": ("none", "late"),
    "insurance": _EITHER,
}


class Change(Struct, frozen=True):
    """One rule changed, and then any others that cannot stay as they are."""

    settings: dict[str, Any]
    ev: float | None  #: None if the shoe could run out under the changed rules


def rule_changes(rules: Rules, shoe: Counts | None = None) -> Iterator[Change]:
    """Every other setting of each rule. A given shoe stands in for the decks, so they stay."""
    steps = [
        (key, value)
        for key, values in _ALTERNATIVES.items()
        for value in values
        if value != getattr(rules, key) and not (shoe and key == "decks")
    ]
    for step in steps:
        settings, changed = next(_valid_with(rules, step, steps))
        try:
            yield Change(settings, expected_value(changed, shoe))
        except UpcardError:
            yield Change(settings, None)


def _valid_with(
    rules: Rules, step: tuple[str, Any], steps: list[tuple[str, Any]]
) -> Iterator[tuple[dict[str, Any], Rules]]:
    """Valid rules that take this step, with the fewest further steps first."""
    others = [other for other in steps if other[0] != step[0]]
    for count in range(len(others)):
        for further in combinations(others, count):
            settings = dict([step, *further])
            with suppress(RulesError):
                yield settings, rules.replace(**settings)
