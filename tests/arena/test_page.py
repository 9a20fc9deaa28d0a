"""The page in a real browser, against real servers."""

import json
import os
import re
import shutil
from contextlib import contextmanager

import pytest

from tests.arena import serving
from tests.arena.serving import PATIENCE, Client, Server, until
from upcard import Rules
from upcard.game.shuffles import seed_hash

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed.")
expect = playwright.expect
expect.set_options(timeout=PATIENCE * 1000)

BROWSERS = "chromium", "chromium-browser", "google-chrome", "google-chrome-stable"
PROJECTORS = {"width": 1920, "height": 1080}, {"width": 1280, "height": 720}
PHONE = {"width": 390, "height": 844}
LONGEST_NAME = "The_Longest_Name_Allowed"
ONE_SEAT = Rules.preset("vegas", seats=1)
TWO_SEATS = Rules.preset("vegas", seats=2)

# Notes what each scripted animation moves, since one may be over before a test can look.
NOTE_MOTION = """
    window.moved = [];
    const animate = Element.prototype.animate;
    Element.prototype.animate = function (...how) {
        moved.push(this.closest(".card")?.dataset.card ?? this.className);
        return animate.apply(this, how);
    };
"""


@pytest.fixture(scope="module")
def browser():
    named = os.environ.get("UPCARD_CHROMIUM")
    path = next(filter(None, map(shutil.which, [named] if named else BROWSERS)), None)
    if not path:
        pytest.skip("The page's tests need Chromium: put it on PATH, or set UPCARD_CHROMIUM.")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@contextmanager
def arena(rules, limits=None, **settings):
    """An open arena where a person's clock never runs out, unless the test says so."""
    limits = {"person_timeout": 10 * PATIENCE} | (limits or {})
    with serving.arena(rules, limits=limits, **settings) as server:
        yield server


@pytest.fixture
def page(browser):
    """A page that may raise no error, break no security policy and fetch from nobody else."""
    faults = []

    def logged(message):
        if message.type == "error" and not message.text.startswith("WebSocket connection to"):
            faults.append(message.text)

    with browser.new_context(viewport=PROJECTORS[1], reduced_motion="reduce") as context:
        context.set_default_timeout(PATIENCE * 1000)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", logged)
        context.on("request", lambda r: "//127.0.0.1:" in r.url or faults.append(r.url))
        context.add_init_script(NOTE_MOTION)
        yield context.new_page()
    assert not faults


def address(server):
    return f"http://127.0.0.1:{server.web_port}/"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def expect_cards(holder, *names):
    cards = holder.get_by_role("img")
    expect(cards).to_have_count(len(names))
    for index, name in enumerate(names):
        expect(cards.nth(index)).to_have_accessible_name(name)


def fits(page):
    """Whether the page needs no scrolling across, and whether it needs none down."""
    return page.evaluate(
        """() => {
            const { scrollWidth, scrollHeight } = document.documentElement;
            return [scrollWidth <= innerWidth, scrollHeight <= innerHeight];
        }"""
    )


def rounds(*deals):
    """A stack for ``sit``. Each deal is the person's two cards, the dealer's two, then the draws.

    The house's bot is dealt 20 each time, and plays one round alone before the person sits.
    """
    stack = "KS KH KD KC"
    for deal in deals:
        first, second, upcard, hole, *draws = deal.split()
        stack += f" QS {first} {upcard} QH {second} {hole} {' '.join(draws)}"
    return stack


def sit(page, server, name="Ada"):
    """Take a seat, while a bot holds the table up so that the house leaves the stack alone."""
    holder = Client(server, "Holder")
    holder.expect("request_bet")
    page.goto(address(server))
    button(page, "Take a seat").click()
    page.get_by_label("Your name").fill(name)
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("#/game/"))
    expect(page.locator("[data-part=prompt]")).to_be_focused()
    holder.close()
    expect(button(page, "Bet")).to_be_visible()


def press(page, key, name):
    expect(button(page, name)).to_be_enabled()
    page.keyboard.press(key)


def expect_chips(page, chips):
    expect(page.locator(".purse strong")).to_have_text(chips)


def expect_said(page, text):
    expect(page.get_by_role("log")).to_contain_text(text)


def test_a_round_is_watched_from_the_lobby(page, monkeypatch):
    # The result stays on the table, however long this browser takes to look at it.
    monkeypatch.setattr("upcard.arena.dealer.STEPS_BETWEEN_ROUNDS", 10**6)
    page.emulate_media(reduced_motion="no-preference")
    with arena(ONE_SEAT, pace=0.1, stack="KS 6H 4D QC 7S 9D") as server:
        bot = Client(server, LONGEST_NAME)
        bot.expect("request_bet")
        page.goto(address(server))
        lobby = page.locator("#lobby")
        expect(lobby).to_contain_text(f"run mybot.py --host 127.0.0.1 --port {server.port}")
        lobby.get_by_label("Language").select_option("Java")
        expect(lobby).to_contain_text("upcard bot new mybot --language java")
        page.get_by_role("link", name=f"Table 1 {LONGEST_NAME}").click()
        expect(page).to_have_url(f"{address(server)}#/game/{bot.all('seated')[0]['tableId']}")
        expect(page.locator("#game")).to_contain_text("Place your bets")

        bot.send("bet", amount=120)
        bot.expect("request_action")
        dealer, seat = page.get_by_role("group", name="Dealer"), page.locator("#game .seat")
        expect(seat.locator(".asked .total")).to_have_text("14")
        expect(seat.locator(".stake")).to_have_text("120")
        expect_cards(seat, "king of spades", "4 of diamonds")
        expect_cards(dealer, "6 of hearts", "a card face down")

        bot.send("action", action="hit")
        expect(seat.locator(".label")).to_have_text("Win +120")
        assert {"KS", "QC", "9D"} <= set(page.evaluate("moved"))
        row = page.get_by_role("row", name=LONGEST_NAME)
        skill, luck = (row.locator(column).inner_text() for column in (".skill", ".luck"))
        assert sum(float(n.replace("−", "-")) for n in (skill, luck)) == pytest.approx(120, abs=0.1)


def test_a_person_plays_every_move_with_the_keys(page):
    stack = rounds("8S 8H 6D 10C 3S 9H 2C KD 9D", "9S 7H AD 9C", "9S 9H AD KC")
    with arena(TWO_SEATS, stack=stack) as server:
        sit(page, server)
        expect(page.get_by_role("timer")).to_have_text(re.compile(r"^\d+$"))
        page.keyboard.press("ArrowUp")
        press(page, "Enter", "Bet")
        expect_said(page, "You have 16 against the 6 of diamonds. You hold the 8 of spades")
        press(page, "p", "Split")
        expect_said(page, "Hand 1 has 11")
        expect(page.locator("#game .mine .hand")).to_have_count(2)
        expect(button(page, "Surrender")).to_be_disabled()
        page.keyboard.press("r")
        press(page, "d", "Double")
        expect_said(page, "Hand 2 has 10")
        press(page, "h", "Hit")
        press(page, "s", "Stand")
        expect_said(page, "You won 60 chips over 2 hands.")
        expect_chips(page, "1,060")

        press(page, "Enter", "Bet")
        press(page, "n", "Decline")
        press(page, "r", "Surrender")
        expect_said(page, "You lost 10 chips: you surrendered.")

        press(page, "Enter", "Bet")
        press(page, "y", "Insure")
        expect_said(page, "You broke even: 18 against 21.")
        expect_chips(page, "1,050")
        assert page.evaluate("moved") == []  # this browser asks for reduced motion


def test_the_coach_hints_corrects_and_can_be_turned_off(page):
    with arena(TWO_SEATS, stack=rounds("2S 3H 10D 9C", "2S 3H 10D 9C")) as server:
        sit(page, server)
        advice = page.locator(".advice")
        button(page, "Bet").click()
        expect(button(page, "Hint")).to_be_enabled()

        def hinted():  # the coach comes once its chart is solved
            page.keyboard.press("t")
            expect(advice).not_to_be_empty()
            return "The coach would hit." in advice.inner_text()

        until(hinted)
        expect(button(page, "Hit")).to_have_class("hinted")
        button(page, "Stand").click()
        expect(advice).to_contain_text(re.compile(r"better to hit\. Standing costs [\d.]+ chips"))

        page.get_by_role("switch", name="Coach").uncheck()
        press(page, "Enter", "Bet")
        button(page, "Stand").click()
        expect(button(page, "Bet")).to_be_visible()
        expect_chips(page, "980")
        expect(advice).to_be_empty()


def test_seat_and_chips_outlast_a_reload_and_a_restart(page):
    with arena(TWO_SEATS, stack=rounds("AS KH 9D 9C")) as server:
        sit(page, server)
        button(page, "Bet").click()
        expect_said(page, "You won 15 chips: blackjack.")
        page.reload()
        expect(button(page, "Bet")).to_be_visible()
        expect_chips(page, "1,015")
    expect(page.locator(".status")).to_have_text("Reconnecting…")

    with arena(TWO_SEATS, web_port=server.web_port):
        expect(page.locator(".status")).to_have_text("Live")
        expect(button(page, "Bet")).to_be_visible()
        expect(page.get_by_role("group", name="Ada, 1,015 chips")).to_be_visible()

        other = page.context.new_page()
        other.goto(address(server))
        button(other, "Take a seat").click()
        button(other, "Sit down").click()
        expect_chips(other, "1,015")
        expect(page.get_by_role("alert")).to_contain_text("another connection")
        button(other, "Leave").click()
        expect(button(other, "Take a seat")).to_be_visible()


def test_a_phone_plays_four_hands_and_doubles_for_less(page):
    page.set_viewport_size(PHONE)
    rules = TWO_SEATS.replace(double_for_less=True)
    with arena(rules, stack=rounds("8S 8H 6D 10C 8D 8C 3S 9H")) as server:
        sit(page, server, LONGEST_NAME)
        page.get_by_label("Your bet").fill("501")
        button(page, "Bet").click()  # the browser holds it back, and the question stays open
        page.get_by_label("Your bet").fill("100")
        button(page, "Bet").click()
        hands = page.locator("#game .mine .hand")
        for count in 2, 3, 4:
            button(page, "Split").click()
            expect(hands).to_have_count(count)
        expect_said(page, "Hand 1 has 11")
        page.get_by_label("A double adds").fill("35")
        button(page, "Double").click()
        expect(hands.locator(".stake")).to_have_text(["135", "100", "100", "100"])
        for thing in *hands.all(), *page.locator("#controls button:visible").all():
            expect(thing).to_be_in_viewport(ratio=0.99)
        assert fits(page)[0]


def test_a_person_who_never_answers_is_told_why_the_seat_is_lost(page):
    with arena(ONE_SEAT, limits={"person_timeout": 0.2}) as server:
        page.goto(address(server))
        button(page, "Take a seat").click()
        page.get_by_label("Your name").fill("<b>Ada</b>")
        button(page, "Sit down").click()
        expect(page.get_by_role("dialog")).to_be_visible()
        page.get_by_label("Your name").fill("Ada")
        button(page, "Sit down").click()
        expect(page.get_by_role("alert")).to_contain_text("Time ran out")
        expect(page.get_by_role("region", name="Your seat")).to_be_hidden()


def test_a_table_at_full_speed_is_watched_until_it_closes(page):
    with arena(ONE_SEAT.replace(chips=10**9)) as server:
        staying, leaving = Client(server, "Staying"), Client(server, "Leaving")
        page.goto(f"{address(server)}#/game/{leaving.expect('seated')['tableId']}")
        expect(page.get_by_role("heading", name="Table 2")).to_be_visible()
        leaving.play(500)
        expect(page.locator("#game")).to_contain_text("Round 501")
        leaving.close()
        expect(page.get_by_role("heading", name="This table has closed")).to_be_visible()
        page.get_by_role("link", name="upcard").click()
        expect(page.locator(".tile")).to_have_count(1)
        staying.close()


def test_a_contest_from_its_lobby_to_a_podium_that_outlasts_the_server(page, tmp_path):
    results = tmp_path / "results.json"
    options = "--rounds", 40, "--seed", 7, "--timeout", PATIENCE, "--results", results
    with Server("contest", *options) as server:
        names = [LONGEST_NAME, "Cheat", *(f"Entrant{n}" for n in range(28))]
        slow, cheat, *others = (Client(server, name) for name in names)
        page.goto(server.url)
        expect(page.locator(".entrants li")).to_have_text(names)
        expect(page.locator(".small-print")).to_contain_text(seed_hash(7))
        page.get_by_label("The organiser's secret").fill("<i>guess</i>")
        button(page, "Start the contest").click()
        expect(page.get_by_role("alert")).to_contain_text("not the organiser's secret")

        page.goto("about:blank")
        page.goto(f"{server.url}#start={server.secret()}")
        expect(page).to_have_url(server.url)
        button(page, "Start the contest").click()
        assert server.secret() not in page.content()

        cheat.play_on(bet=1)
        for bot in others:
            bot.play_on()
        slow.play(20)
        expect(page.locator(".progress")).to_contain_text("28 of 30 bots finished")
        expect(page.locator("#contest .seat .card").first).to_be_visible()
        rows = page.locator("#contest tbody tr")
        expect(rows).to_have_count(30)
        expect(rows.last).to_contain_text(re.compile(r"Cheat\s*unfinished"))
        for size in PROJECTORS:
            page.set_viewport_size(size)
            for row in rows.first, rows.last:
                expect(row).to_be_in_viewport(ratio=0.99)
            assert fits(page) == [True, True]
            name = rows.get_by_text(LONGEST_NAME)
            assert name.evaluate("node => node.scrollWidth <= node.clientWidth")
            pixels = name.evaluate("node => parseFloat(getComputedStyle(node).fontSize)")
            assert pixels > size["height"] / 56

        slow.play()
        assert server.wait() == 0
    final = json.loads(results.read_text(encoding="utf-8"))
    ranking = [bot["name"] for bot in final["bots"]]
    expect(page.get_by_role("heading", name=final["verdict"])).to_be_visible()
    expect(page.locator(".podium strong")).to_have_text(ranking[:3])
    expect(page.locator(".podium .block")).to_have_text(["1Tied", "2Tied", "3Tied"])
    assert len({step.bounding_box()["height"] for step in page.locator(".block").all()}) == 1
    expect(rows.locator(".who span")).to_have_text(ranking)
    expect(page.locator("[data-part=seed]")).to_have_text("7")
    expect(page.locator(".status")).to_have_text("Final")
    page.set_viewport_size(PHONE)
    assert fits(page)[0]
