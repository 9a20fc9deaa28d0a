"""Rules that the first release did not have, and the clients that it did."""

import pytest

from tests.arena.serving import Client, arena
from upcard import Rules

NEW = {"surrender": "early", "blackjack_pays": "7:5", "double_on": "8-11"}
NEAREST = {"surrender": "late", "blackjack_pays": "3:2", "double_on": "9-11"}


@pytest.mark.parametrize(
    ("hello", "told", "asked"),
    [
        ({"token": None, "features": ["insurance"]}, NEAREST, False),  # the first release's runner
        ({"token": None}, NEW, False),  # its starters
        ({"token": None, "features": ["any_rules"]}, NEW, False),
        ({"token": None, "features": ["surrender"]}, NEW, True),
    ],
)
def test_a_client_meets_only_what_it_can_read(hello, told, asked):
    with arena(Rules(seats=1, charlie=6, **NEW), stack="10S KH 6D 9C") as server:
        bot = Client(server, "Ada", **hello)
        bot.expect("request_bet")
        bot.send("bet", amount=15)
        if asked:
            assert bot.expect("request_surrender")["cost"] == 8
            bot.send("surrender", take=False)
        assert "surrender" not in bot.expect("request_action")["legal"]
    assert bot.welcome["rules"].items() >= (told | {"charlie": 6}).items()
    assert len(bot.all("request_surrender")) == asked
    notices = [refusal["message"] for refusal in bot.all("refused")]
    assert len(notices) == (told is NEAREST) and all("surrender=early" in n for n in notices)


def test_a_house_bot_surrenders_early():
    with arena(Rules(seats=2, surrender="early"), stack="10S 10D KH 10C 6D AC") as server:
        bot = Client(server, "Ada")
        bot.play(1)
        [table] = server.room.broadcasts.values()
        bot.expect("request_bet")
        assert [seat.chips for seat in table.occupants.values()] == [990, 995]
