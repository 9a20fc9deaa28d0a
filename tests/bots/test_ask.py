"""``upcard bot ask``, and the arguments that authors build for their own tests."""

import pytest

from tests.bots.samples import OF_2015, STANDS, invoke, match, program, write
from tests.support import run
from upcard import Rules, Table, UpcardError
from upcard.bots.api import turn_of
from upcard.bots.testing import make_table, make_turn
from upcard.solver import advise

ARENA = Rules.preset("arena")


def test_a_turn_made_by_hand_is_the_one_that_a_table_gives():
    table = Table(ARENA, stack="8S 9H 8D")
    table.set_chips(0, ARENA.chips + 50)
    dealt = turn_of(table.deal({0: 50}).pending, table.unseen, ARENA)
    assert make_turn("8S 8D", "9H") == dealt
    assert make_table(shoe=[4] * 9 + [30]).unseen == (4,) * 9 + (30,)
    with pytest.raises(UpcardError, match="asked nothing"):
        make_turn("A K", 5)


def test_it_shows_what_was_given_the_answer_and_each_value(tmp_path):
    done = invoke("bot", "ask", write(tmp_path, "b.py", STANDS), "10", "6", "--vs", "7")
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    ev = advise(ARENA, "10 6", "7").ev
    assert done.status == 0 and {"turn.total 16", "turn.dealer 7"} <= set(lines)
    assert f"hit {ev['hit']:.4f} best" in lines
    assert f"stand {ev['stand']:.4f} costs {ev['hit'] - ev['stand']:.4f} <- its answer" in lines


def test_a_breakpoint_stops_in_the_authors_file(tmp_path):
    bot = write(tmp_path, "b.py", "def play(turn):\n    breakpoint()\n    return 'hit'")
    done = run("bot", "ask", bot, "10", "6", "--vs", "7", keys=["p turn.total * 100", "c"])
    assert done.returncode == 0 and "1600" in done.stdout and "Its answer: hit" in done.stdout


def test_offers_come_before_the_move(tmp_path):
    bot = write(
        tmp_path,
        "b.py",
        STANDS + "surrender_early = lambda turn: True\ninsure = lambda turn: False",
    )
    rules = "--rules", "vegas", "--set", "surrender=early"
    answers = [
        line.split()[-1]
        for line in invoke("bot", "ask", bot, "T6", "--vs", "A", *rules).stdout.splitlines()
        if "Its answer:" in line
    ]
    assert answers == ["10", "decline", "surrender", "stand"]


def test_a_crash_or_an_illegal_answer_is_shown_and_fails(tmp_path):
    hand = "10", "6", "--vs", "7"
    crashed = invoke("bot", "ask", write(tmp_path, "b.py", "play = lambda turn: 1 / 0"), *hand)
    assert crashed.status == 1 and "b.py, line 1" in crashed.stdout
    wrong = invoke("bot", "ask", write(tmp_path, "c.py", "play = lambda turn: 'split'"), *hand)
    assert wrong.status == 1 and "refused" in wrong.stdout


def test_a_round_of_a_history_is_asked_as_it_was_played(tmp_path):
    history, log = tmp_path / "h.jsonl", tmp_path / "log"
    code = f"""
        def play(turn):
            print(turn, file=open({str(log)!r}, "a"))
            return "stand"
    """
    bot = write(tmp_path, "logs.py", code)
    mistake = match(bot, "--history", history, rounds=40)["logs"]["mistakes"][0]
    asked_in_the_match = log.read_text().splitlines()
    log.unlink()
    where = "--history", history, "--round", mistake["example"]["round"]
    assert "costs" in invoke("bot", "ask", bot, *where).stdout
    [asked_again] = log.read_text().splitlines()
    assert asked_again in asked_in_the_match
    other = invoke("bot", "ask", program(tmp_path, "old.py", OF_2015), *where)
    assert other.status == 0 and "playerHand" in other.stdout
    with pytest.raises(UpcardError, match="its last is 40"):
        invoke("bot", "ask", bot, "--history", history, "--round", 41)
    with pytest.raises(UpcardError, match="leave out --rules"):
        invoke("bot", "ask", bot, *where, "--rules", "vegas")
