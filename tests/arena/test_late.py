"""A late answer never answers a later request, and a bot that skipped one gets back in step."""

import pytest

from tests.arena.serving import PATIENCE, Client, arena, skip, time_out
from upcard import Rules
from upcard.arena.net.late import Asked, LateAnswers

ALONE = Rules.preset("arena", seats=1)


def stakes(bot):
    return [result["hands"][0]["bet"] for result in bot.all("round_result")]


@pytest.mark.parametrize("ids", [False, True])
def test_a_late_move_is_not_played_on_the_next_hand(ids):
    with arena(ALONE, stack="8S 10H 8D 7C KH QH 5S") as server:
        bot = Client(server, "Slow")
        bot.expect("request_bet")
        bot.send("bet", amount=50)
        bot.expect("request_action")
        bot.send("action", action="split")
        first = bot.expect("request_action")
        time_out(server, "Slow")
        second = bot.expect("request_action")
        for request, action in (first, "hit"), (second, "stand"):
            bot.send("action", action=action, **{"requestId": request["requestId"]} if ids else {})
        result = bot.expect("round_result")
    assert [hand["value"] for hand in result["hands"]] == [18, 18]
    assert [(r["reason"], r["requestId"]) for r in bot.all("refused")] == [
        ("timeout", first["requestId"]),
        ("late", first["requestId"]),
    ]


def test_a_backlog_of_answers_is_dropped():
    with arena(ALONE, stack="AS 9H KS 9D") as server:
        bot = Client(server, "Asleep")
        for _ in range(3):
            bot.expect("request_bet")
            time_out(server, "Asleep")
        bot.expect("request_bet")
        for amount in (51, 52, 53, 54):
            bot.send("bet", amount=amount)
        bot.expect("round_result")
    assert stakes(bot) == [54]


@pytest.mark.parametrize("skipped", [1, 2])
def test_a_bot_that_skipped_is_back_in_step_within_two_requests(skipped):
    with arena(ALONE, stack="AS 9H KS 9D") as server:
        bot = Client(server, "Forgetful")
        for _ in range(skipped):
            bot.expect("request_bet")
            time_out(server, "Forgetful")
        bot.expect("request_bet")
        bot.send("bet", amount=61)
        assert bot.expect("refused")["reason"] == "late"
        time_out(server, "Forgetful")
        skip(server, 10 * PATIENCE)  # the longest pause
        bot.expect("request_bet")
        bot.send("bet", amount=62)
        bot.expect("round_result")
    assert stakes(bot) == [62]


def test_a_skipped_move_costs_nothing_more():
    with arena(ALONE, stack="10S 9H KS 9D " * 2) as server:
        bot = Client(server, "Forgetful")
        bot.expect("request_bet")
        bot.send("bet", amount=50)
        bot.expect("request_action")
        time_out(server, "Forgetful")
        bot.expect("round_result")
        bot.play(1)
    assert [refusal["reason"] for refusal in bot.all("refused")] == ["timeout"]


def test_a_bot_that_is_always_late_never_plays():
    with arena(ALONE) as server:
        bot = Client(server, "Sluggish")
        for _ in range(3):
            first = bot.expect("request_bet")
            time_out(server, "Sluggish")
            second = bot.expect("request_bet")
            for request in first, second:  # each is answered once its time has run out
                bot.send("bet", amount=50)
                while (refusal := bot.expect("refused"))["reason"] != "late":
                    pass
                assert refusal["requestId"] == request["requestId"]
                if request is first:
                    time_out(server, "Sluggish")
    assert not bot.all("cards_shown")


@pytest.mark.parametrize("delay", [1.01, 1.3, 1.5, 2, 2.5, 3, 4.7, 6])
@pytest.mark.parametrize("in_turn", [False, True])
def test_however_late_it_always_is(delay, in_turn):
    """On a pretend clock, with a timeout of 1. ``in_turn``, it takes one request at a time."""
    late, due, asked, busy_until, matched = LateAnswers(1), [], None, 0, 0
    for tick in range(6000):
        now = tick / 100
        while due and due[0][0] <= now:
            assert late.match("bet", now) == due.pop(0)[1]
            matched += 1
        if asked and now >= asked.at + 1:
            late.expect(asked)
            asked = None
        if not asked and late.may_ask(now):
            asked = Asked(tick, "bet", now)
            busy_until = (max(now, busy_until) if in_turn else now) + delay
            due.append((busy_until, asked))
    assert matched > 5
