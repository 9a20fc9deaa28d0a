"""Asks the solver for this table's chart, and bets the minimum."""

from upcard import Hand, solver


def prepare(rules):
    solver.chart(rules)


def play(turn):
    return solver.chart(turn.rules).move(Hand.of(turn.cards), turn.upcard, turn.legal)
