"""Counts Hi-Lo but raises its bet late, and plays the chart of a dealer who peeks."""

from functools import cache

from upcard import Hand, Rules, solver


@cache
def chart():
    return solver.chart(Rules.preset("vegas", surrender="none"))


def prepare(rules):
    chart()


def bet(table):
    unseen = table.unseen
    count = (unseen[0] + unseen[9] - sum(unseen[1:6])) * 52 / sum(unseen)
    units = 3 if count >= 5 else 2 if count >= 3 else 1
    return min(units * table.min_bet, table.max_bet)


def play(turn):
    return chart().move(Hand.of(turn.cards), turn.upcard, turn.legal)
