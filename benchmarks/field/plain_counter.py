"""Counts Hi-Lo for its bets, and plays the table's chart."""

from upcard import Hand, solver


def prepare(rules):
    solver.chart(rules)


def bet(table):
    low, high = sum(table.unseen[1:6]), table.unseen[0] + table.unseen[9]
    return table.max_bet if 52 * (high - low) >= 2 * sum(table.unseen) else table.min_bet


def play(turn):
    return solver.chart(turn.rules).move(Hand.of(turn.cards), turn.upcard, turn.legal)
