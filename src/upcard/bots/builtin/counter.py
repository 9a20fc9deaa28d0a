"""Counts Hi-Lo, spreads its bet from 1 to 8, and leaves basic strategy at the usual indexes.

It sees only the public cards, and plays as ``upcard simulate --indexes illustrious-18`` does.
"""

from functools import cache

from upcard.bots.api import Betting, Turn, hand_of
from upcard.game.moves import SURRENDER, Move
from upcard.game.rules import Rules
from upcard.solver import chart
from upcard.strategy.system import System

_hi_lo = cache(System.hi_lo)


def prepare(rules: Rules) -> None:
    chart(rules)


def bet(table: Betting) -> int:
    rules, system = table.rules, _hi_lo(table.rules)
    units = system.bet(rules, system.betting_count(table.unseen))
    return min(round(units * table.min_bet), table.max_bet)


def insure(turn: Turn) -> bool:
    system = _hi_lo(turn.rules)
    return system.insures(system.count(turn.unseen))


def play(turn: Turn) -> Move:
    rules, system = turn.rules, _hi_lo(turn.rules)
    count = system.count(turn.unseen)
    return system.move(chart(rules), hand_of(turn), turn.upcard, turn.legal, count)


def surrender_early(turn: Turn) -> bool:
    return play(turn) is SURRENDER
