"""What each card is worth to each state, so that the kernel can take the luck out of a result.

A card's luck is the hand's value after it, less the mean of that value over the cards that could
have come. The kernel takes that mean over the real shoe, so the luck averages 0 whatever the values
are, and good values only make the error smaller. These are the automaton's own, against an endless
shoe that is as rich as the count says. So they suit any rules, chart and indexes.
"""

from math import ceil
from typing import Any

import numpy as np

from upcard.game.cards import DECK, full_shoe
from upcard.game.rules import Rules
from upcard.sim import kernel
from upcard.sim.automaton import Automaton
from upcard.strategy.counting import imbalance, tag_sd
from upcard.strategy.system import System, usual_decks_left

_MOST_LEVELS = 48  # of the count; if there are more counts, neighbours share a level
_FEWEST_LEFT = 0.1  # of a value's usual share of the shoe, however far the count goes

LEFT_IN = kernel.Luck(np.zeros((0, kernel.VALUES), np.int16), np.zeros(0, np.int32))


def luck_tables(automaton: Automaton, rules: Rules, system: System, counts: range) -> kernel.Luck:
    width = ceil(len(counts) / _MOST_LEVELS)
    levels = [counts[start : start + width] for start in range(0, len(counts), width)]
    edges = automaton.tables.edges.reshape(-1, kernel.VALUES)
    steps = np.zeros((len(levels), *edges.shape), np.int16)
    for level, level_steps in zip(levels, steps, strict=True):
        count = level[len(level) // 2]
        chances = _chances(rules, system, count)
        kernel.value_cards(automaton.tables, automaton.order, chances, count, level_steps)
    first_rows = np.arange(len(counts), dtype=np.int32) // width * len(edges)
    return kernel.Luck(steps.reshape(-1, kernel.VALUES), first_rows)


def _chances(rules: Rules, system: System, count: int) -> Any:
    """The chance of each value of card, in an average shoe that has this betting count."""
    tags, usual = np.array(system.betting_tags, float), np.array(full_shoe(1)) / len(DECK)
    if not (spread := tag_sd(system.betting_tags)):
        return usual
    drift, true = imbalance(system.betting_tags), count + 0.5  # counts are rounded down
    if system.by_running_count:
        true = (count - drift) / usual_decks_left(rules) + drift
    gone = (tags - drift / len(DECK)) * true / (len(DECK) * spread**2)
    shares = usual * np.maximum(1 - gone, _FEWEST_LEFT)
    return shares / shares.sum()
