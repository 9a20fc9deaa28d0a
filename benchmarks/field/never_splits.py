"""Follows the table's chart, but its author never got round to splits."""

from upcard import Hand, solver


def prepare(rules):
    solver.chart(rules)


def play(turn):
    legal = [move for move in turn.legal if move != "split"]
    return solver.chart(turn.rules).move(Hand.of(turn.cards), turn.upcard, legal)
