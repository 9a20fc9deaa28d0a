"""Bets by the running count, having forgotten to divide by the decks left."""

from upcard import Hand, solver


def prepare(rules):
    solver.chart(rules)


def bet(table):
    running = table.unseen[0] + table.unseen[9] - sum(table.unseen[1:6])
    return table.max_bet if running >= 20 else table.min_bet


def play(turn):
    return solver.chart(turn.rules).move(Hand.of(turn.cards), turn.upcard, turn.legal)
