"""Players and deals that the tests of skill share."""

from upcard import Move, Rules, Table, solver
from upcard.game.moves import most_at_stake

#: The rules that no preset uses, each as changes to vegas.
NEWER_RULES = [
    {"surrender": "early"},
    {"surrender": "early-except-ace"},
    {"surrender": "early", "dealer_peeks": False},
    {"dealer_blackjack_takes": "opening-bet", "dealer_peeks": False},
    {"dealer_blackjack_takes": "opening-bet", "dealer_peeks": False, "surrender": "early"},
    {"peek_under": "ace"},
    {"charlie": 5},
    {"charlie": 7},
    {"push_22": True},
    {"blackjack_pays": "2:1"},
    {"blackjack_pays": "7:5"},
    {"double_on": "8-11"},
]


def by_the_chart(rules, decision):
    return solver.chart(rules).move(decision.hand, decision.upcard, decision.legal)


def splits_every_pair(rules, decision):
    return Move.SPLIT if Move.SPLIT in decision.legal else by_the_chart(rules, decision)


def stands_on_12(rules, decision):
    """Basic strategy, but for one habit: it stands on hard 12 against 2 and 3."""
    move, hand = by_the_chart(rules, decision), decision.hand
    timid = hand.total == 12 and not hand.soft and decision.upcard.value in (2, 3)
    return Move.STAND if timid and move is Move.HIT else move


def played(rules, play, rounds, seed=1, bet=10):
    table = Table(rules, seed=seed)
    for _ in range(rounds):
        table.set_chips(0, most_at_stake(rules, bet))
        round = table.deal({0: bet})
        while decision := round.pending:
            round.act(decision.id, play(rules, decision))
        yield round


def stacked(stack, *moves, bet=100, rules=None):
    """A round of one seat with these cards, after these moves. ``(move, amount)`` is one too."""
    round = Table(rules or Rules(), seed=1, stack=stack).deal({0: bet})
    for move in moves:
        round.act(round.pending.id, *([move] if isinstance(move, str) else move))
    return round
