"""``advise``, ``edge`` and ``chart``. Most run in this process, to load the solver only once."""

import csv
import json
import re
from importlib import import_module
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from tests.support import reference, refused, run
from upcard import Rules, UpcardError
from upcard.solver import advise, chart, expected_value

VEGAS_LINE = "Game: 6 decks, 75% dealt, S17, 3:2, DAS, LS."
VEGAS = Rules.preset("vegas")


def output(line, *more, env=None):
    name, *args = line.split()
    command = import_module(f"upcard.cli.{name}").command
    done = CliRunner().invoke(command, [*args, *map(str, more)], env=env, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def options(row):
    words = [f"--set={key}={value}" for key, value in row["rules"].items()]
    return [*words, "--set=insurance=false", "--shoe", ",".join(map(str, row["shoe"])), "--json"]


def test_advise_gives_a_reference_hand_as_json():
    row = next(r for r in reference("hands.json")["rows"] if "shoe" in r and "split" in r["ev"])
    done = run("advise", *row["player"], "--vs", row["upcard"], *options(row))
    answer = json.loads(done.stdout)
    assert answer["ev"] == pytest.approx(row["ev"] | {"surrender": -0.5})
    assert answer["best"] == max(answer["ev"], key=answer["ev"].get)


def test_advise_shows_values_insurance_and_the_dealers_chances():
    text = output("advise 10 6 --vs A")
    assert text.startswith(f"{VEGAS_LINE}\n10 6 (16) against A: surrender\n")
    assert re.search(r"hit +-0\.5158 +costs 0\.0158", text)
    assert "Decline insurance" in text
    assert re.search(r"21 +bust\n.* 7\.8% +16\.8%", text)
    assert "Take insurance" in output("advise 9 7 --vs A --set decks=1 --seen 2,3,4,5")


def test_seen_cards_leave_the_shoe_and_can_change_the_move():
    line = "advise 10 6 --vs 10 --rules classic --json"
    assert json.loads(output(line))["best"] == "hit"
    seen = output(line, "--seen", "5 5H", "--seen", "4,2")
    assert json.loads(seen)["best"] == "stand"
    assert seen == output(line, "--shoe", "4,3,4,3,2,4,4,4,4,16")
    assert seen == output(line, "--shoe", "[4, 3, 4, 4, 2, 4, 4, 4, 4, 16]", "--seen", "4")


def test_advise_knows_a_split_hand():
    answer = json.loads(output("advise 8 3 --vs 6 --after-split --json"))
    assert answer["ev"] == advise(VEGAS, "8 3", 6, from_split=True).ev
    assert "surrender" not in answer["ev"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("advise KS 5 --vs 2 --set decks=1 --seen KS", "KS is named 2 times"),
        ("advise K 5 --vs 2 --set decks=1 --seen K,K,K,K", "K is named 5 times"),
        ("edge --set decks=1 --seen 5,5,5,5,5", "5s: this takes 5, and the shoe holds 4"),
        ("edge --seen X", "'X' is not a card"),
        ("edge --shoe 1,2,3", "ten whole numbers"),
        ("edge --shoe 4,4,4,4,4,4,4,4,4,-1", "ten whole numbers"),
        ("edge --shoe 4,4,4,4,4,4,4,4,4,9999999", "ten whole numbers"),
        ("edge --shoe 0,0,0,0,0,0,0,0,0,0", "too small"),
        ("edge --shoe 1,1,1,1,1,0,0,0,0,1", "too small"),
        ("chart --out chart.doc", r"\.csv, \.html, \.svg, \.pdf or \.png"),
        ("chart --wallet", "--wallet needs --out"),
        ("chart --wallet --out chart.csv", "--wallet needs --out"),
        ("advise 2 2 2 2 2 2 --vs 5 --set charlie=5", "ends at 5 cards"),
        ("edge --chart nowhere.csv", "nowhere.csv"),
        ("chart --out no/such/folder.csv", "Cannot write"),
    ],
)
def test_a_bad_question_is_refused(line, message):
    with pytest.raises(UpcardError, match=message):
        output(line)


def test_a_refusal_is_one_plain_message():
    assert refused("advise", *"AAAA", "--vs", "A", "--set", "decks=1").count("\n") == 1


def test_edge_gives_a_reference_shoe_as_json():
    row = next(row for row in reference("edges.json")["rows"] if "shoe" in row)
    answer = json.loads(output("edge", *options(row)))
    assert answer["ev"] == -answer["house_edge"] == pytest.approx(row["ev"])
    changed = {json.dumps(change["settings"]): change["ev"] for change in answer["changes"]}
    assert changed['{"blackjack_pays": "6:5"}'] < row["ev"] < changed['{"insurance": true}']


def test_edge_shows_what_each_rule_does():
    rules = Rules.preset("classic")
    text = output("edge --rules classic")
    assert text.splitlines()[1] == "House edge: 0.333%"
    edge = -100 * expected_value(rules.replace(hit_soft_17=True))
    assert re.search(rf"hit_soft_17=true +{edge:.3f}% +\+0\.\d+%", text)
    assert output("edge --rules classic --brief").count("\n") == 3
    assert "the shoe could run out" in output("edge --rules casual --shoe 2,0,0,0,0,0,0,3,0,4")


def test_the_chart_reads_without_colour_and_fits_the_terminal():
    for width in (80, 40):
        text = output("chart", env={"COLUMNS": str(width)})
        assert "\x1b" not in text and text.isascii()
        assert max(map(len, text.splitlines()[1:])) <= width  # the game's line is left whole
        assert re.search(r"16 +S +S +S +S +S +H +H +Rh +Rh +Rh", text)
        assert re.search(r"9,9 +P +P +P +P +P +S +P +P +S +S", text)
        assert "surrender, or else hit" in text


def test_the_chart_is_coloured_at_a_terminal_unless_that_is_turned_off():
    terminal = {"FORCE_COLOR": "1", "TERM": "xterm-256color", "COLORTERM": "", "NO_COLOR": ""}
    assert "48;5;" in output("chart", env=terminal)
    assert "48;5;" not in output("chart", env=terminal | {"NO_COLOR": "1"})


def test_a_chart_without_splits_has_soft_12_and_no_pairs():
    text = output("chart --rules classic")
    assert "Pair" not in text
    assert re.search(r"12 +H +H +H +Dh +Dh +H", text)


def test_the_csv_and_the_json_hold_the_same_chart(tmp_path):
    tables = json.loads(output("chart --json --out", tmp_path / "chart.CSV"))
    assert tables == chart(VEGAS).as_dict()
    heading, *rows = csv.reader((tmp_path / "chart.CSV").read_text().splitlines())
    assert heading == ["hand", *"23456789", "10", "A"]
    assert {name: codes for name, *codes in rows} == {
        f"{kind} {key}": codes for kind in tables for key, codes in tables[kind].items()
    }


def shown_rows():
    tables = chart(VEGAS).as_dict().values()
    return [codes for rows in tables for key, codes in rows.items() if key != "21"]


def test_the_page_holds_every_cell(tmp_path):
    output("chart --out", tmp_path / "chart.html")
    page = (tmp_path / "chart.html").read_text()
    rows = [re.findall(r"<td[^>]*>(\w+)<", row) for row in page.split("<tr>")]
    assert [row for row in rows if row] == shown_rows()
    assert "6 decks" in page


def test_the_picture_holds_every_cell(tmp_path):
    output("chart --out", tmp_path / "chart.svg")
    picture = ElementTree.parse(tmp_path / "chart.svg").getroot()
    lines = {}
    for text in picture.findall("{*}text"):
        right_half = int(text.get("x")) > int(picture.get("width")) / 2
        lines.setdefault((right_half, int(text.get("y"))), []).append(text.text)
    rows = [words[1:] for _, words in sorted(lines.items()) if len(words) == 11]
    assert [row for row in rows if row[0] != "2"] == shown_rows()


def test_an_upcard_of_11_is_the_ace_that_a_bot_is_shown():
    assert output("advise 10 6 --vs 11") == output("advise 10 6 --vs A")
    assert advise(VEGAS, [10, 6], 11) == advise(VEGAS, [10, 6], "A")


def test_advise_says_when_there_is_no_choice():
    assert output("advise A K --vs 9").splitlines()[1].startswith("A K (blackjack)")
    assert output("advise A K --vs 9 --after-split").splitlines()[1].startswith("A K (soft 21)")
    assert "no other move" in output("advise A 5 --vs 6 --after-split")
    assert "no other move" not in output("advise A 5 --vs 6")


def test_cards_are_read_as_they_are_typed():
    assert output("advise T6 --vs ace") == output("advise 10 6 --vs A")
    assert output("advise A7 --vs 9 --seen 55K") == output("advise A 7 --vs 9 --seen 5,5,K")


def test_advice_on_an_early_surrender_compares_every_move_before_the_peek():
    early = "--vs A --set surrender=early"
    assert "before the dealer peeks" in output(f"advise 4 2 {early}")
    assert "before the dealer peeks" not in output(f"advise 4 2 3 {early}")
    answer = json.loads(output(f"advise 4 2 {early} --json"))
    blackjack, after_peek = 96 / 309, advise(VEGAS, "4 2", "A").ev["hit"]
    assert (answer["best"], answer["ev"]["surrender"]) == ("surrender", -0.5)
    assert answer["ev"]["hit"] == pytest.approx((1 - blackjack) * after_peek - blackjack)


def test_advice_tells_a_dealers_22_from_a_bust_only_where_it_pushes():
    usual, pushing = (advise(VEGAS.replace(push_22=on), "10 9", 6).dealer for on in (False, True))
    assert "22" not in usual
    assert pushing["22"] + pushing["bust"] == pytest.approx(usual["bust"])
    assert re.search(r"21 +22 +bust", output("advise 10 9 --vs 6 --set push_22=true"))


def test_a_charlie_chart_is_shown_saved_and_read_back_whole(tmp_path):
    rules, saved = "--set charlie=5 --set hit_split_aces=true", tmp_path / "charlie.csv"
    text = output(f"chart {rules}", env={"COLUMNS": "80"})
    assert re.search(r"4 cards +2 +3", text) and re.search(r"soft 20( +H){10}", text)
    assert "hard 16 with 4 cards" in json.loads(output(f"chart {rules} --json"))["by_cards"]
    output(f"chart {rules} --out", saved)
    assert "plays exactly as the best one" in output(f"edge {rules} --chart", saved)


def test_edge_prices_a_chart_and_ranks_its_wrong_cells(tmp_path):
    saved = tmp_path / "european.csv"
    output("chart --rules european --out", saved)
    saved.write_text(
        saved.read_text().replace("hard 16,S,S,S,S,S,H,H,H,H", "hard 16,S,S,S,S,S,H,H,H,Rs")
    )

    price = json.loads(output("edge --json --chart", saved))["chart"]
    text = output("edge --chart", saved)

    costs = [cell["cost"] for cell in price["cells"]]
    assert costs == sorted(costs, reverse=True)
    assert price["cost"] == pytest.approx(price["best_ev"] - price["ev"])
    assert price["cost"] == pytest.approx(sum(costs), rel=0.05)
    assert f"costs {100 * price['cost']:.3f} chips for every 100 bet" in text
    assert re.search(r"Cost\nhard 11 against 10 +H +Dh +0\.082", text)
    # With three cards or more, 16 does slightly better by standing.
    assert "lose nothing: hard 16 against 10 (Rs)." in text


@pytest.mark.parametrize(("name", "start"), [("card.PDF", b"%PDF"), ("card.png", b"\x89PNG")])
def test_a_wallet_card_is_saved(tmp_path, name, start):
    pytest.importorskip("matplotlib")
    assert "Print it at 100%" in output("chart --wallet --out", tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)
