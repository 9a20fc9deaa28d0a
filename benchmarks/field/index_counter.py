"""Counts Hi-Lo, bets the most from +2, and leaves the table's chart at a dozen indexes."""

from upcard import Hand, solver

# (hard total, dealer): (the true count from which to make the first move, else the second)
INDEXES = {
    (16, 10): (0, "stand", "hit"),
    (15, 10): (4, "stand", "hit"),
    (16, 9): (5, "stand", "hit"),
    (12, 2): (3, "stand", "hit"),
    (12, 3): (2, "stand", "hit"),
    (12, 4): (0, "stand", "hit"),
    (12, 5): (-2, "stand", "hit"),
    (12, 6): (-2, "stand", "hit"),
    (13, 2): (-1, "stand", "hit"),
    (13, 3): (-2, "stand", "hit"),
    (9, 2): (1, "double", "hit"),
    (9, 7): (4, "double", "hit"),
    (8, 6): (2, "double", "hit"),
    (11, 10): (3, "double", "hit"),
}


def true_count(unseen):
    return (unseen[0] + unseen[9] - sum(unseen[1:6])) / (sum(unseen) / 52)


def prepare(rules):
    solver.chart(rules)


def bet(table):
    return table.max_bet if true_count(table.unseen) >= 2 else table.min_bet


def play(turn):
    if not turn.soft and "split" not in turn.legal and (turn.total, turn.dealer) in INDEXES:
        index, above, below = INDEXES[turn.total, turn.dealer]
        move = above if true_count(turn.unseen) >= index else below
        if move in turn.legal:
            return move
    return solver.chart(turn.rules).move(Hand.of(turn.cards), turn.upcard, turn.legal)
