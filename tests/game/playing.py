"""Ways to play rounds in a test: by a script, or at random."""

from upcard import Move, Rules, Table
from upcard.game.moves import bet_limits, double_limits, is_broke


def scripted(stack, moves="", *, bets=None, preset="vegas", **changes):
    """A table and its first round, played as far as the letters in ``moves`` go."""
    table = Table(Rules.preset(preset, **changes), seed=1, stack=stack)
    round = table.deal(bets or {0: table.rules.min_bet})
    for move in moves:
        round.act(round.pending.id, move)
    return table, round


def random_bets(table, rng):
    """Bets from some of the seats. A seat that is broke is topped up."""
    rules = table.rules
    bets = {}
    for seat in rng.sample(range(rules.seats), rng.randint(1, rules.seats)):
        if is_broke(rules, table.chips(seat)):
            table.set_chips(seat, rules.chips)
        low, high = bet_limits(rules, table.chips(seat))
        bets[seat] = rng.choice([low, high, rng.randint(low, high)])
    return bets


def random_answer(rules, decision, rng):
    """A legal move and its amount. Splits are favoured, since pairs are rare."""
    split = Move.SPLIT in decision.legal and rng.random() < 0.7
    move = Move.SPLIT if split else rng.choice(decision.legal)
    if move is Move.DOUBLE:
        return move, rng.randint(*double_limits(rules, decision.hand, decision.chips))
    return move, None


def random_round(table, rng):
    round = table.deal(random_bets(table, rng))
    while decision := round.pending:
        round.act(decision.id, *random_answer(table.rules, decision, rng))
    return round


def events_of(round, kind):
    return [event for event in round.events if type(event) is kind]
