"""Plays the table's chart, and bets the most to win the most."""

from upcard import Hand, solver


def prepare(rules):
    solver.chart(rules)


def bet(table):
    return table.max_bet


def play(turn):
    return solver.chart(turn.rules).move(Hand.of(turn.cards), turn.upcard, turn.legal)
