"""How far the quick price of a bet is from the solver's, and how far that moves a score.

python benchmarks/bet_prices.py [--rounds 3000]
"""

import argparse
import time

import numpy as np
from duplicate import BY_THEIR_BETS

from upcard import Rules
from upcard.bots.api import Betting
from upcard.game.duplicate import draw_shoes
from upcard.skill.bet_prices import bet_prices

GAMES = {
    "arena": Rules.preset("arena"),
    "vegas": Rules.preset("vegas"),
    "two decks": Rules(decks=2, reshuffle_below=26),
    "one deck": Rules(decks=1, reshuffle_below=13),
    "many rules": Rules(
        dealer_peeks=False,
        dealer_blackjack_takes="opening-bet",
        surrender="early",
        charlie=5,
        push_22=True,
    ),
}


def compare(name, rules, rounds):
    unseen = [deal.unseen for deal in draw_shoes(rules, 1, rounds).deals]
    start = time.process_time()
    quick = bet_prices(rules, unseen)
    took = time.process_time() - start
    exact = bet_prices(rules, unseen, exact=True)
    errors = np.array([one.ev - other.ev for one, other in zip(quick, exact, strict=True)])
    tables = [Betting(rules.min_bet, rules.max_bet, rules.max_bet, shoe, rules) for shoe in unseen]
    moved = [np.average(errors, weights=list(map(bot.bet, tables))) for bot in BY_THEIR_BETS]
    print(
        f"  {name:11}{np.sqrt(np.mean(errors**2)):8.3%}{abs(errors).max():8.3%}"
        f"{max(map(abs, moved)):12.4%}{took:7.1f} s",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=3000)
    rounds = parser.parse_args().rounds
    print("Errors as a share of the bet. No score may move by more than 0.01% of its mean bet.")
    print(f"  {'':11}{'rms':>8}{'worst':>8}{'score moved':>12}{'CPU':>9}")
    for game in GAMES.items():
        compare(*game, rounds)
