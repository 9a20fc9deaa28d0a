import pytest

from upcard import Move, Rules, Table
from upcard.bots.api import turn_of
from upcard.bots.builtin import basic
from upcard.game.cards import full_shoe, parse_cards
from upcard.game.rules import PRESETS


def moves_made(rules, table, bet):
    round, moves = table.deal({0: bet}), []
    while decision := round.pending:
        moves.append(basic.play(turn_of(decision, full_shoe(rules.decks), rules)))
        round.act(decision.id, moves[-1])
    return moves


@pytest.mark.parametrize(
    ("preset", "first_move"), [("vegas", "split"), ("european", "hit"), ("classic", "hit")]
)
def test_it_plays_the_tables_own_chart(preset, first_move):
    rules = Rules.preset(preset)
    table = Table(rules, seed=1, stack=parse_cards("8S KD 8H 7C"))
    assert moves_made(rules, table, rules.min_bet)[0] == first_move


@pytest.mark.parametrize("rules", PRESETS.values(), ids=PRESETS)
@pytest.mark.parametrize("bets_held", [1, 2, 100])
def test_the_engine_takes_its_every_move_however_few_its_chips(rules, bets_held):
    basic.prepare(rules)
    table, made = Table(rules, seed=4), set()
    for _ in range(400):
        table.set_chips(0, bets_held * rules.min_bet)
        made.update(moves_made(rules, table, rules.min_bet))
    assert (Move.DOUBLE in made) == (bets_held > 1)
    assert Move.INSURE not in made


@pytest.mark.parametrize(("cards", "surrenders"), [("2S AD 4H KC", True), ("5S AD 4H KC", False)])
def test_it_surrenders_before_the_peek_where_the_chart_does(cards, surrenders):
    rules = Rules.preset("vegas", surrender="early", insurance=False)
    table = Table(rules, seed=1, stack=parse_cards(cards))
    decision = table.deal({0: rules.min_bet}).pending
    assert basic.surrender_early(turn_of(decision, table.unseen, rules)) is surrenders
