"""Deals the kernel's cards again through the engine, and compares every round."""

from collections import defaultdict
from itertools import count

from upcard import Move, Round
from upcard.bots.api import Betting, Bot, hand_of, turn_of
from upcard.game.events import HandSettled
from upcard.game.shoe import Shoe
from upcard.game.unseen import Unseen
from upcard.sim import Deviation, System
from upcard.sim.game import Game, new_work
from upcard.strategy.chart import ROWS, UPCARDS, Chart, codes_for

PLENTY = 10**9


class FedShoe(Shoe):
    """A real shoe, from which the given values are picked out. Each must be there to pick."""

    def __init__(self, rules, values):
        super().__init__(rules, seed=0)
        self.values, self.drawn = values, 0

    def draw(self):
        wanted = self.values[self.drawn]
        self.drawn += 1
        place = [card.value for card in self._cards].index(wanted)
        self._cards.append(self._cards.pop(place))
        return super().draw()


def random_chart(random):
    """Poor play reaches corners that good play never does."""
    return Chart(
        *({key: random.choices(codes_for(kind), k=10) for key in ROWS[kind]} for kind in ROWS)
    )


def random_system(random):
    def deviation():
        kind = random.choice(list(ROWS))
        cell = kind, random.choice(ROWS[kind]), random.choice(UPCARDS)
        code = random.choice(codes_for(kind))
        return Deviation(*cell, code, random.randint(-4, 4), below=random.random() < 0.5)

    return System(
        tags=[random.randint(-4, 4) / 2 for _ in range(10)],
        ramp={count: random.randint(1, 9) for count in random.sample(range(-10, 11), 4)},
        insure_at=random.randint(-5, 2),
        deviations=[deviation() for _ in range(150)],
    )


def follower(chart, system):
    def true_count(view):
        return system.true_count(view.rules, view.unseen)

    return Bot(
        "follower",
        lambda turn: system.move(chart, hand_of(turn), turn.upcard, turn.legal, true_count(turn)),
        lambda table: round(table.min_bet * system.bet(table.rules, true_count(table))),
        lambda turn: system.insures(true_count(turn)),
    )


def play_round(shoe, unseen, bot):
    rules = shoe.rules
    bet = bot.bet(Betting(rules.min_bet, rules.max_bet or PLENTY, PLENTY, unseen.counts, rules))
    round = Round(shoe, [PLENTY], {0: bet}, 1, count())
    unseen.see(round.events)
    while decision := round.pending:
        turn = turn_of(decision, unseen.counts, rules)
        if decision.insurance:
            move = Move.INSURE if bot.insure(turn) else Move.DECLINE
        else:
            move = bot.play(turn)
        unseen.see(round.act(decision.id, move))
    return round


def compare(rules, chart, system, rounds, seed, bot=None):
    """Assert that both agree, and return the engine's rounds, a list for each shoe.

    The rules' minimum bet must be 10, so that a chip is the kernel's tenth of a bet.
    """
    game, work = Game.of(rules, chart, system), new_work(seed, steps_kept=12 * rounds)
    sums = game.play(rounds, work, logged=True)
    logged = defaultdict(list)
    for first_step, lane, *round in sums.log.tolist():
        logged[first_step, lane].append(round)

    shoes, unfinished = [], 0
    for (first_step, lane), expected in logged.items():
        shoe = FedShoe(rules, (work.dealt[first_step : expected[-1][0], lane] + 1).tolist())
        unseen, played = Unseen(rules), []
        for last_step, true_count, won in expected:
            assert shoe.number == 1, "the kernel dealt past the cut card"
            round = play_round(shoe, unseen, bot or follower(chart, system))
            bet = game.bets[len(game.bets) // 2 + true_count]
            assert (round.bets[0], round.net[0]) == (10 * bet, won * bet), round.events
            assert shoe.drawn == last_step - first_step, round.events
            played.append(round)
        shoes.append(played)
        unfinished += shoe.number == 1
    assert unfinished <= 1, "the kernel shuffled before the cut card"

    events = [event for played in shoes for round in played for event in round.events]
    nets = [event.net for event in events if isinstance(event, HandSettled)]
    assert sum(map(len, shoes)) == rounds
    assert sums.hands.tolist() == [
        sum(net > 0 for net in nets),
        sum(net < 0 for net in nets),
        nets.count(0),
    ]
    return shoes
