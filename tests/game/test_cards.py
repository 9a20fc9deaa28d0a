from itertools import combinations_with_replacement

import pytest

from upcard import Card, CardError, Hand, IllegalMove, Move
from upcard.game.cards import DECK, card_of, count_values, full_shoe, parse_cards, write_cards


def test_every_card_reads_back_as_it_is_written():
    assert len(set(DECK)) == 52
    assert parse_cards(write_cards(DECK)) == DECK
    assert count_values(DECK * 6) == full_shoe(6)


def test_cards_are_read_as_people_type_them():
    assert write_cards(parse_cards(" as,Th  10d, k♣ ")) == "AS 10H 10D KC"


@pytest.mark.parametrize("text", ["", "A", "1S", "11H", "AX", "SA", "A S", "\x1b[2J"])
def test_what_is_no_card_is_refused(text):
    with pytest.raises(CardError, match="is not a card") as refusal:
        Card.parse(text)
    assert "\x1b" not in str(refusal.value)


def test_one_ace_counts_11_wherever_that_does_not_pass_21():
    for size in range(1, 7):
        for values in combinations_with_replacement(range(1, 11), size):
            soft = 1 in values and sum(values) + 10 <= 21
            for order in (values, values[::-1]):
                hand = Hand.of(map(card_of, order))
                assert (hand.total, hand.soft) == (sum(values) + 10 * soft, soft), order


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("h", "hit"),
        ("  STAND ", "stand"),
        ("Double  Down", "double"),
        ("P", "split"),
        ("no", "decline"),
    ],
)
def test_a_move_is_a_letter_or_a_word(text, move):
    assert Move.parse(text) == move


@pytest.mark.parametrize("typo", ["", "hh", "hti", "st", "sp", "h s", "hit me", 1, None])
def test_a_typo_is_no_move(typo):
    with pytest.raises(IllegalMove):
        Move.parse(typo)
