"""Plays the table's chart, and doubles its bet after every loss."""

from upcard import Hand, solver

last = {"chips": 0, "bet": 0}


def prepare(rules):
    solver.chart(rules)


def bet(table):
    lost = table.chips < last["chips"]
    amount = min(2 * last["bet"], table.max_bet) if lost else table.min_bet
    last.update(chips=table.chips, bet=amount)
    return amount


def play(turn):
    return solver.chart(turn.rules).move(Hand.of(turn.cards), turn.upcard, turn.legal)
