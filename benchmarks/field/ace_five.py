"""Counts only aces and fives, and plays the table's chart."""

from upcard import Hand, solver


def prepare(rules):
    solver.chart(rules)


def bet(table):
    spare_aces = (table.unseen[0] - table.unseen[4]) * 52 / sum(table.unseen)
    return min(2 * table.min_bet, table.max_bet) if spare_aces >= 1 else table.min_bet


def play(turn):
    return solver.chart(turn.rules).move(Hand.of(turn.cards), turn.upcard, turn.legal)
