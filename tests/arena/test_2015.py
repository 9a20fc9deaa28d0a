"""Clients that know only what the 2015 server was seen to send."""

import json
from collections import Counter

from tests.arena.serving import Client, arena
from tests.support import reference
from upcard import Rules

TRAFFIC = reference("traffic-2015.json")


def kind(alias, data):
    return (alias, data["result"]["status"]) if alias == "hand_result" else alias


def captured(transport):
    sent = [json.loads(r["raw"]) for r in TRAFFIC[transport] if r["dir"] == "server->client"]
    return {kind(m["alias"], m["data"]): m["data"] for m in sent}


def assert_shaped_like(sample, value):
    """Every field of 2015 is there, with its type."""
    assert type(value) is type(sample)
    if isinstance(sample, dict):
        for key in sample:
            assert_shaped_like(sample[key], value[key])
    elif isinstance(sample, list) and sample:
        for item in value:
            assert_shaped_like(sample[0], item)


def test_a_2015_bot_plays_a_thousand_rounds():
    known, moves = captured("tcp"), Counter()
    with arena(Rules.preset("arena", chips=1_000_000)) as server:
        bot = Client(server)
        bot.write(TRAFFIC["tcp"][0]["raw"].encode())
        while moves["bet"] <= 1000:
            alias, data = bot.read()
            assert isinstance(data, dict)
            if alias in known:
                assert_shaped_like(known[alias], data)
            if alias == "request_bet":
                moves["bet"] += 1
                bot.send("bet", amount=data["maximumBet"])
            elif alias == "request_action":
                hand = data["playerHand"]
                assert {card["rank"] for card in hand["cards"]} <= set(range(1, 15)) - {11}
                if 9 <= hand["value"] <= 11:
                    action = "double_down"
                elif hand["canSplitHand"] and hand["value"] > 8:
                    action = "split"
                else:
                    action = "hit" if hand["value"] < 16 else "stand"
                moves[action] += 1
                bot.send("action", action=action)
    assert min(moves["split"], moves["double_down"]) > 50
    assert len(bot.all("round_result")) == 1000
    assert not bot.all("refused")


def test_a_bot_that_says_nothing_is_seated_and_is_never_asked_about_insurance():
    with arena(Rules.preset("vegas", seats=1), stack="10S AH 9D 7C") as server:
        bot = Client(server)
        bot.play(1)
    assert bot.all("welcome")[0]["name"] == "PlayerBot1"
    assert not bot.all("request_insurance")
    assert bot.all("round_result")[0]["net"] == 10


def test_a_2015_spectator_follows_the_table(browse):
    known = captured("websocket")
    # A split with a win and a push, then a double that loses.
    stack = "8S 10H 8D 8C AH KH " + "5S 10D 6S 9C 2D"
    with arena(Rules.preset("arena", seats=1), stack=stack, pace=0.001) as server:
        bot, moves = Client(server, "Ada"), iter(["split", "stand", "stand", "double_down"])
        bot.expect("request_bet")
        spectator = browse(server)
        spectator.subscribe()
        bot.send("bet", amount=50)
        bot.play(2, lambda request: next(moves))
        bot.close()
        spectator.expect("player_joined_table")
        newcomer = Client(server)
        newcomer.send("set_name", newName="Bob")
        assert spectator.expect("name_change") == {"seatIndex": 0, "name": "Bob"}
    heard = [(m["alias"], m["data"]) for m in map(json.loads, spectator.frames)]
    for alias, data in heard:
        assert_shaped_like(known[kind(alias, data)], data)
    assert {kind(*message) for message in heard} == set(known)
    assert [d["betAmount"] for alias, d in heard if alias == "player_bet"][:3] == [50, 50, 50]
    assert [d["result"] for alias, d in heard if alias == "hand_result"][:3] == [
        {"status": "win", "winnings": 100},
        {"status": "push", "winnings": 50},
        {"status": "lose"},
    ]


def test_a_spectator_s_mistakes(browse):
    with arena(pace=1) as server:
        spectator = browse(server, "/any/path")
        spectator.write("not json")
        spectator.send("dance")
        spectator.send("unsubscribe")
        spectator.send("subscribe", table_id="unknown")
        table = spectator.subscribe()
        assert len(table) == 32
        spectator.send("subscribe", table_id=table)
        spectator.expect("kicked")
        assert spectator.read() == (None, None)
