from collections import Counter
from hashlib import shake_256
from itertools import count, permutations
from math import sqrt
from random import Random

import pytest

from tests.support import reference
from upcard.game.cards import DECK, write_cards
from upcard.game.shuffles import ClassicShuffler, SecureShuffler, derive_seed, seed_hash


def shuffled(shuffle, cards=DECK):
    cards = list(cards)
    shuffle(cards)
    return cards


def surprise(counts, cells, freedom):
    """How many standard deviations a chi-squared statistic lies from that of a fair shuffle."""
    expected = counts.total() / len(cells)
    statistic = sum((counts[cell] - expected) ** 2 / expected for cell in cells)
    return (statistic - freedom) / sqrt(2 * freedom)


def surprise_of_orders(shuffle):
    orders = Counter(tuple(shuffled(shuffle, range(5))) for _ in range(24_000))
    return surprise(orders, list(permutations(range(5))), 119)


@pytest.mark.parametrize(("seed", "deck"), reference("classic-games.json")["first_decks"].items())
def test_the_classic_shuffle_gives_the_recorded_decks(seed, deck):
    assert write_cards(shuffled(ClassicShuffler(int(seed)))) == deck


def test_the_secure_shuffle_is_pinned():
    """Published seeds must deal these cards in every release, or old contests fail to verify."""
    shuffle = SecureShuffler(2026)
    assert write_cards(shuffled(shuffle)) == (
        "8H 3S JS QC 2S 5D 7D 2D JD 8S 4S KC 10S 6H 10D JC 7C 2H 8D KS 3D QD 5S 6C 7H 6S"
        " 5C JH 2C 8C AC 10C 9D 9H 5H AS AD 4H QS 4D 10H 6D AH 9S KD 9C 4C QH KH 3H 3C 7S"
    )
    assert write_cards(shuffled(shuffle)[:6]) == "8S JD 3C 6H 8D 3S"
    assert derive_seed(2026, "1") == 204388748991651552083443841776807860250
    assert seed_hash(2026) == "158a323a7ba44870f23d96f1516dd70aa48e9a72db4ebb026b0a89e212a208ab"


def test_the_secure_shuffle_is_the_one_that_the_manual_describes():
    blocks = (shake_256(f"upcard shuffle 7 0 {block}".encode()).digest(256) for block in count())
    words = (int.from_bytes(b[at : at + 4], "little") for b in blocks for at in range(0, 256, 4))
    cards = list(DECK * 6)
    for last in range(len(cards) - 1, 0, -1):
        other = next(word for word in words if word >= 2**32 % (last + 1)) % (last + 1)
        cards[last], cards[other] = cards[other], cards[last]
    assert shuffled(SecureShuffler(7), DECK * 6) == cards


def test_the_secure_shuffle_gives_every_order_equally_often():
    assert abs(surprise_of_orders(SecureShuffler(1))) < 3.5


def test_that_measure_catches_the_usual_slip_of_swapping_with_any_place():
    rng = Random(1)

    def naive(cards):
        for place in range(len(cards)):
            other = rng.randrange(len(cards))
            cards[place], cards[other] = cards[other], cards[place]

    assert surprise_of_orders(naive) > 10


def test_neighbouring_seeds_put_every_card_in_every_place_equally_often():
    places = Counter()
    for seed in range(5200):
        places.update(enumerate(shuffled(SecureShuffler(seed), range(52))))
    cells = [(place, card) for place in range(52) for card in range(52)]
    # Each shuffle fills every row and column once, which leaves a mean of 52 × 51.
    assert abs(surprise(places, cells, 52 * 51)) < 3.5
