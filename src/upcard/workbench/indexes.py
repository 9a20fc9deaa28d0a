"""Indexes for any counting system and any rules, each with what it is worth."""

from msgspec import Struct

from upcard.game.errors import UpcardError
from upcard.game.rules import Rules
from upcard.strategy.chart import Chart
from upcard.strategy.counting import tag_sd
from upcard.strategy.system import Deviation, System


class Index(Struct, frozen=True):
    deviation: Deviation
    gain: float  #: in minimum bets a round, with the system's own ramp


class SolvedIndexes(Struct, frozen=True):
    insure_at: int | None  #: None if the table has no insurance, or it never pays
    insurance_gain: float
    indexes: list[Index]  #: the most valuable first


def solve_indexes(rules: Rules, system: System, chart: Chart | None = None) -> SolvedIndexes:
    """Where this system should leave the ``chart``, which is the solver's unless given."""
    if not tag_sd(system.tags):
        raise UpcardError("These tags are all the same, so their count says nothing about a shoe.")
    from upcard.workbench.index_search import search

    insurance, found = search(rules, system, chart)
    indexes = sorted((Index(*each) for each in found), key=lambda index: -index.gain)
    return SolvedIndexes(*insurance, indexes)


def with_solved_indexes(
    rules: Rules, system: System, top: int | None = None, chart: Chart | None = None
) -> System:
    """The system with its own indexes, or the ``top`` few of them, and its own insurance."""
    if not tag_sd(system.tags):
        return system
    solved = solve_indexes(rules, system, chart)
    deviations = tuple(index.deviation for index in solved.indexes[:top])
    return system.replace(insure_at=solved.insure_at, deviations=deviations)
