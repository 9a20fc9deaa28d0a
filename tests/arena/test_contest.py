"""Contests, through the real command."""

import csv
import json
import shutil
import socket
import time
from collections import Counter
from hashlib import sha256

import pytest

from tests.arena.serving import Client, Server
from tests.support import DATA, reference, refused, run
from upcard.arena.contest.ledger import read_ledger
from upcard.game.errors import UpcardError


def careful(request):
    hand, upcard = request["playerHand"], request["dealerCard"]["rank"]
    enough = 18 if hand["soft"] else 13 if 2 <= upcard <= 6 else 17
    return "stand" if hand["value"] >= enough else "hit"


def contest(folder, *options, results="results.json"):
    files = "--results", folder / results, "--history", folder / "history.jsonl"
    return Server("contest", *files, "--timeout", 30, *options)


def results_in(folder):
    return {bot["name"]: bot for bot in json.loads((folder / "results.json").read_text())["bots"]}


def rounds_in(folder):
    lines = (folder / "history.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines if '"type":"round"' in line and line[-1] == "}"]


def test_a_contest_from_the_lobby_to_the_verified_cards(browse, tmp_path):
    with contest(tmp_path, "--rounds", 600, "--pace", 0) as server:
        page = browse(server, "/live")
        careless, old, broken = Client(server, "Careless"), Client(server), Client(server, "Broken")
        old.send("set_name", newName="From2015")
        lobby = page.expect("contest", lambda state: len(state["leaders"]) == 3)
        assert (lobby["phase"], lobby["seed"]) == ("lobby", None)
        page.send("organise", data={"action": "start", "secret": "a guess"})
        assert "secret" in page.expect("refused")["message"]
        page.send("watch", data={"tables": [lobby["table"]]})
        page.send("organise", data={"action": "start", "secret": server.secret()})
        old.play_on(move=careful)
        broken.play(3)
        broken.write(b"oops\n")
        assert broken.kicked() == "invalid_message"
        late = Client(server)
        late.send("set_name", newName="Late")
        assert late.kicked() == "contest_closed"
        page.expect("table", lambda table: table["phase"] == "settled")
        careless.play()
        over = page.expect("contest", lambda state: state["phase"] == "over")
        assert server.wait() == 0
    assert server.secret() not in "".join(page.frames)
    assert sha256(over["seed"].encode()).hexdigest() == lobby["seedHash"]
    assert "".join(page.frames).count(over["seed"]) == 1
    assert over["verdict"] == "From2015 wins."
    assert [row["status"] for row in over["leaders"]] == ["finished", "finished", "unfinished"]
    assert careless.all("contest_over")[0]["rank"] == 2
    bots = results_in(tmp_path)
    assert [(b["name"], b["rank"], b["rounds"], b["finished"]) for b in bots.values()] == [
        ("From2015", 1, 600, True),
        ("Careless", 2, 600, True),
        ("Broken", 3, 3, False),
    ]
    assert len({r["cards"][:11] for r in rounds_in(tmp_path) if r["number"] == 1}) == 3

    history = tmp_path / "history.jsonl"
    replayed = run("replay", "--quiet", history)
    assert replayed.returncode == 0
    assert "1,203" in replayed.stdout
    assert "verified" in replayed.stdout.lower()
    # A card's suit changes no result, so only the seed can show that it was changed.
    first = next(r for r in rounds_in(tmp_path) if "S" in r["cards"])
    text = json.dumps(first, separators=(",", ":"))
    history.write_text(history.read_text().replace(text, text.replace("S", "H")))
    assert run("replay", "--quiet", history).returncode == 1


def test_enter_starts_it_and_twins_are_tied_and_the_broke_are_topped_up(tmp_path):
    options = "--rounds", 300, "--set", "chips=100", "--seed", 1
    with contest(tmp_path, *options, results="results.csv") as server:
        twins = [Client(server, name).play_on() for name in ("Ann", "Bea")]
        server.process.stdin.write("\n")
        server.process.stdin.flush()
        assert server.wait() == 0
    rows = list(csv.DictReader((tmp_path / "results.csv").read_text().splitlines()))
    assert [row["tied_with"] for row in rows] == [row["name"] for row in reversed(rows)]
    assert "wins on the tiebreak" in server.output
    twins[0].thread.join()
    [ann] = [row for row in rows if row["name"] == "Ann"]
    assert f"broke {len(twins[0].all('topped_up'))} times" in ann["note"]
    won = sum(result["net"] for result in twins[0].all("round_result"))
    assert float(ann["raw_mean"]) == pytest.approx(won / 300)


def test_nobody_can_stall_the_rest(tmp_path):
    options = "--rounds", 100, "--start-with", 3, "--time-bank", 3
    with contest(tmp_path, *options) as server:
        slow = Client(server, "Slow").play_on(move=lambda request: time.sleep(0.2) or "stand")
        gone = Client(server, "Gone")
        Client(server, "Quick").play_on()
        gone.play(2)
        gone.close()
        assert server.wait() == 0
    bots = results_in(tmp_path)
    assert next(iter(bots)) == "Quick"
    assert [bots[name]["finished"] for name in ("Quick", "Slow", "Gone")] == [True, False, False]
    slow.thread.join()
    assert slow.all("kicked")[0]["reason"] == "time_bank"


def test_dropping_gains_nothing(tmp_path):
    """A bot that always stands gets the same result, however often it drops."""
    scores = []
    for drops in (False, True):
        with contest(tmp_path, "--rounds", 20, "--start-with", 1, "--seed", 5) as server:
            bot = Client(server, "Ada")
            for moment in ["request_action", "request_bet"] * 2 if drops else []:
                while (message := bot.read())[0] != moment:
                    if message[0] == "request_bet":
                        bot.send("bet", amount=50)
                bot.close()
                bot = Client(server, token=bot.welcome["token"])
            bot.play()
            assert server.wait() == 0
        scores.append(results_in(tmp_path)["Ada"])
    assert scores[0] == scores[1]


def test_resuming_loses_no_round_and_counts_none_twice(tmp_path):
    """One contest is killed, resumed, stopped and resumed again. Another runs straight through."""

    def enter(server, token=None):
        modern, old = Client(server, "Ada", token=token), Client(server)
        old.send("set_name", newName="From2015")
        return modern.play_on(move=careful), old

    options = "--rounds", 150, "--start-with", 2, "--seed", 9
    (straight := tmp_path / "straight").mkdir()
    with contest(straight, *options) as server:
        enter(server)[1].play()
        assert server.wait() == 0

    with contest(tmp_path, *options) as server:
        modern, old = enter(server)
        old.play(60)
        assert "still open" in refused("contest", "--resume", "--port", 0, "--web-port", 0)
        old.play_on(move=lambda request: time.sleep(0.05) or "stand")
        server.process.kill()
        server.wait()
    token, played = modern.welcome["token"], 0
    for last in False, True:
        with (tmp_path / "history.jsonl").open("a") as history:
            history.write('{"type":"round","game":"cut off in mid-l')
        modern.thread.join()
        old.thread.join()
        heard = played + len(old.all("round_result"))
        with Server("contest", "--resume") as server:
            modern, old = enter(server, token)
            played = old.expect("contest_started")["played"]
            assert played >= heard
            if last:
                old.play()
            else:
                old.play(20)
                server.process.terminate()
                old.play_on(move=lambda request: time.sleep(0.05) or "stand")
            assert server.wait() == 0
        assert ("is paused" in server.output) != last
    assert results_in(tmp_path) == results_in(straight)
    assert Counter(r["table"] for r in rounds_in(tmp_path)) == {"Ada": 150, "From2015": 150}
    assert run("replay", "--quiet", tmp_path / "history.jsonl").returncode == 0


def test_a_contest_of_version_1_still_resumes(home, tmp_path):
    (home / "contests").mkdir(parents=True)
    ledger = json.loads((DATA / "contest-v1.json").read_text())
    ledger["history"] = str(shutil.copy(DATA / "contest-v1.jsonl", tmp_path / "history.jsonl"))
    (home / "contests" / f"{ledger['id']}.json").write_text(json.dumps(ledger))
    options = "--resume", "--results", tmp_path / "results.json", "--rounds", 99
    with Server("contest", *options) as server:
        tokenless = Client(server)
        tokenless.send("hello", name="Ada")
        assert "only with its token" in tokenless.expect("kicked")["message"]
        time.sleep(0.1)  # which costs nothing from its time bank
        bot = Client(server, token="sample-token")
        started = bot.expect("contest_started")
        assert (started["played"], started["timeBank"]) == (5, 30.4)
        bot.play()
        assert server.wait() == 0
    assert "keeps its own terms, whatever is given for --rounds." in server.output
    assert results_in(tmp_path)["Ada"]["rounds"] == 10


@pytest.mark.parametrize(
    ("change", "why"),
    [({"seed": "x"}, "damaged"), ({"rounds": 0}, "damaged"), ({"version": 2}, "newer upcard")],
)
def test_a_ledger_that_cannot_be_used(tmp_path, change, why):
    path = tmp_path / "ledger.json"
    path.write_text(json.dumps(reference("contest-v1.json") | change))
    with pytest.raises(UpcardError, match=why):
        read_ledger(path)


def test_it_resumes_where_it_listened(home, tmp_path):
    (home / "contests").mkdir(parents=True)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        history = str(shutil.copy(DATA / "contest-v1.jsonl", tmp_path))
        ledger = reference("contest-v1.json") | {"history": history, "port": port, "web_port": 0}
        (home / "contests" / f"{ledger['id']}.json").write_text(json.dumps(ledger))
        assert f"Port {port} is already in use" in refused("contest", "--resume")


def test_mistakes_are_caught_before_the_lobby_opens(tmp_path):
    assert "no contest to resume" in refused("contest", "--resume")
    assert ".json or .csv" in refused("contest", "--results", tmp_path / "results.txt")
    assert "folder is missing" in refused("contest", "--results", tmp_path / "no" / "r.csv")
