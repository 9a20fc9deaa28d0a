"""Duplicate dealing: the same starting place for every bot, chosen by the cards alone."""

import json
import pickle
from copy import deepcopy
from hashlib import sha256
from random import Random
from statistics import fmean, stdev

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import random_rules
from upcard import IllegalBet, Rules, Table
from upcard.game import duplicate
from upcard.game.cards import DECK, full_shoe, parse_cards, write_cards
from upcard.game.duplicate import DuplicateTable, Play, deal_from, draw_shoes, play_again
from upcard.game.rules import PRESETS
from upcard.game.unseen import Unseen
from upcard.protocol.translate import news

ARENA = PRESETS["arena"]


def splits_at_random(table, dice):
    table.top_up()
    round = table.deal({0: dice.randint(table.rules.min_bet, table.rules.max_bet)})
    while decision := round.pending:
        move = "split" if "split" in decision.legal else dice.choice(decision.legal)
        round.act(decision.id, move)
    return round


def most_cards_used(round):
    """Over every legal way to finish a round at an ordinary table."""
    if not round.pending:
        return len(round.record.cards)
    most = 0
    for move in round.pending.legal:
        branch = deepcopy(round)
        branch.act(branch.pending.id, move)
        most = max(most, most_cards_used(branch))
    return most


@settings(max_examples=20)
@given(rules=random_rules(), seed=st.integers(0, 99))
def test_however_a_bot_plays_it_has_seen_the_same_cards_by_the_next_round(rules, seed):
    shoes = draw_shoes(rules, seed, 30)
    table, counter, dice = DuplicateTable(shoes), Unseen(rules), Random(seed)
    for deal in shoes.deals:
        assert counter.counts == table.unseen == deal.unseen
        round = splits_at_random(table, dice)
        counter.see(round.events)
        assert play_again(shoes.rules, deal, Play.of(round)).net == round.net
    assert counter.counts == full_shoe(rules.decks)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_bot_that_counts_the_cards_in_messages_stays_right(preset):
    shoes = draw_shoes(PRESETS[preset], 1, 120)
    table, dice, counts = DuplicateTable(shoes), Random(1), list(full_shoe(shoes.rules.decks))
    for deal in shoes.deals:
        assert tuple(counts) == deal.unseen
        for message in map(json.loads, news(splits_at_random(table, dice).events).splitlines()):
            if message["alias"] == "shuffled":
                counts = list(full_shoe(shoes.rules.decks))
            for card in message["data"].get("cards", ()):
                assert card["seatIndex"] is None or card["seatIndex"] < shoes.rules.seats
                counts[min(card["rank"], 10) - 1] -= 1


@pytest.mark.parametrize(
    "cards",
    [
        "AS 9H KD 7C",  # a blackjack
        "9S KH 7D AC",  # found by the peek
        "10S 7H 6D KC KS",
        "10S 6H 2D KC 2S 9H 3C 4D",  # standing lets the dealer reach further than busting does
        "8S 7H 8D KC 8H 10D 10H 9C 9D KS QS JS",
        "AS 5H AD 2C KS 9D 3H 4C 6D",
    ],
)
def test_a_deal_is_as_long_as_the_longest_legal_play(cards):
    rules, stack = Rules(max_hands=3), parse_cards(f"{cards} 10C QC JC QD JD QH JH")
    deal = deal_from(rules, 1, 1, full_shoe(6), stack)
    assert len(deal.cards) == most_cards_used(Table(rules, seed=1, stack=stack).deal({0: 10}))


def test_where_a_deal_ends_does_not_depend_on_the_cards_after_it():
    dice, rules = Random(1), Rules(hit_split_aces=True, resplit_aces=True)
    for _ in range(300):
        deal = deal_from(rules, 1, 1, full_shoe(6), dice.sample(DECK * 6, 60))
        other_ending = [*deal.cards, *dice.sample(DECK, 40)]
        assert deal_from(rules, 1, 1, full_shoe(6), other_ending) == deal


def test_a_seed_deals_the_same_rounds_in_every_release():
    dealt = " | ".join(write_cards(deal.cards) for deal in draw_shoes(ARENA, 2026, 300).deals)
    assert sha256(dealt.encode()).hexdigest()[:16] == "c259a7d2cd1c44ae"


def test_a_block_can_be_drawn_alone(monkeypatch):
    monkeypatch.setattr(duplicate, "BLOCK_ROUNDS", 40)
    whole, last = draw_shoes(Rules(), 1, 100), draw_shoes(Rules(), 1, 100, block=2)
    assert [deal.number for deal in whole.deals] == list(range(1, 101))
    assert (whole.deals[80:], whole.blocks[2:]) == (last.deals, last.blocks)
    assert pickle.loads(pickle.dumps(whole)) == whole


def test_shoes_are_chosen_evenly_and_without_favour(monkeypatch):
    rules = Rules(decks=1, reshuffle_below=0, max_hands=1)
    even = [draw_shoes(rules, seed, 150).blocks[0].richness for seed in range(12)]
    dice = Random(1)
    plain = [duplicate._richness(rules, dice.sample(DECK, 52)) for _ in range(4000)]
    error_of_plain_shoes = stdev(plain) / len(even[0]) ** 0.5
    assert stdev(map(fmean, even)) < 0.6 * error_of_plain_shoes
    assert fmean(map(fmean, even)) == pytest.approx(fmean(plain), abs=0.5 * error_of_plain_shoes)
    assert even[0] != sorted(even[0])


def test_a_table_with_one_seat_and_no_limit_gets_a_second_seat_and_a_limit():
    rules = draw_shoes(PRESETS["classic"], 1, 1).rules
    assert (rules.seats, rules.max_bet) == (2, 100)


def test_a_table_resumes_anywhere_and_refuses_what_it_cannot_deal():
    shoes = draw_shoes(ARENA, 1, 5)
    table = DuplicateTable(shoes)
    table.skip_to(4)
    with pytest.raises(IllegalBet, match="seat 0"):
        table.deal({1: 50})
    with pytest.raises(IllegalBet, match="from 50 to 150"):
        table.deal({0: 10})
    assert splits_at_random(table, Random(1)).number == 5
    with pytest.raises(IllegalBet, match="All 5 rounds"):
        table.deal({0: 50})
