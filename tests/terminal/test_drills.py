import re
from collections import Counter
from math import floor
from random import Random

import pytest

from tests.terminal.typist import at_a_terminal, invoke, typed
from upcard import Card, Hand, Rules, UpcardError, solver
from upcard.game.cards import parse_cards
from upcard.game.moves import legal_moves
from upcard.strategy.chart import Situation
from upcard.terminal.drills.syllabus import Syllabus
from upcard.terminal.progress import CellRecord, Progress
from upcard.terminal.talk import Talk

VEGAS = Rules()
EVERY_KIND = ("hard", "soft", "pair")


@pytest.fixture
def learner(monkeypatch):
    """Runs a drill whose every answer is worked out from the question on the screen."""

    def drill(*args, answer):
        questions = []

        def write(self, line=""):
            shown.append(line)
            questions.extend(re.findall(r"^\n\d+/\d+  (.*)", line))

        shown = []
        with monkeypatch.context() as patch:
            patch.setattr(Talk, "write", write)
            patch.setattr(Talk, "read", lambda self, prompt: str(answer(questions[-1])))
            typed("drill", *args)
        return "\n".join(shown), questions

    return drill


def position(question, rules=VEGAS):
    cards, upcard = re.fullmatch(r"You have (.*) \(.*\) against (.*)\.", question).groups()
    hand = Hand.of(parse_cards(cards))
    return hand, Card.parse(upcard), legal_moves(rules, hand)


def cell_of(question):
    return Situation.of(*position(question))


def best(question, rules=VEGAS):
    return solver.chart(rules).move(*position(question, rules))


def worst(question):
    return list(solver.chart(VEGAS).values(*position(question)))[-1]


@pytest.mark.parametrize("preset", ["vegas", "european", "classic", "casual", "arena"])
def test_the_chart_for_the_rules_gets_full_marks(learner, preset):
    rules = Rules.preset(preset)
    said, _ = learner("--rules", preset, "-n", 40, "--seed", 1, answer=lambda q: best(q, rules))
    assert "You got 40 of 40 right (100%)." in said


@pytest.mark.parametrize(("topic", "kind"), [("hard", "hard"), ("soft", "soft"), ("Pairs", "pair")])
def test_a_topic_keeps_to_its_hands(learner, topic, kind):
    _, questions = learner(topic, "--seed", 1, answer=best)
    assert [cell_of(question).kind for question in questions] == [kind] * 20


def test_a_mistake_is_corrected_and_comes_back_until_it_is_mastered(learner):
    answers = iter([worst])
    said, questions = learner("-n", 50, "--seed", 1, answer=lambda q: next(answers, best)(q))
    cells = list(map(cell_of, questions))
    assert re.search(f"Not quite. {cells[0]}: .*{best(questions[0])}.* chips", said, re.IGNORECASE)
    assert cells.count(cells[0]) == 4
    assert cells[0] not in cells[1:4]
    assert f"To work on:\n  {cells[0]}: {best(questions[0])}, not {worst(questions[0])}" in said


def test_a_mistake_comes_back_another_day_but_not_under_a_seed(learner):
    _, (missed,) = learner("-n", 1, "--seed", 1, answer=worst)
    _, fresh = learner("-n", 30, "--seed", 2, answer=best)
    assert cell_of(missed) not in map(cell_of, fresh)
    said, questions = learner("-n", 40, answer=best)  # it fails to come once in 2**30 runs
    assert "1 to go" in said
    assert cell_of(missed) in map(cell_of, questions)
    assert learner("-n", 30, "--seed", 2, answer=best)[1] == fresh
    with Progress.open() as progress:
        assert sum(record.asked for record in progress.records(VEGAS).values()) == 101


def test_frequent_and_costly_mistakes_come_back_most():
    cells = [Situation("hard", str(total), 5) for total in range(9, 18)]
    records = {cell: CellRecord(asked=4, wrong=1, cost=0.05) for cell in cells}
    usual, costly, frequent, mastered = cells[:4]
    records[costly] = CellRecord(asked=4, wrong=1, cost=0.5)
    records[frequent] = CellRecord(asked=4, wrong=4, cost=0.2)
    records[mastered] = CellRecord(asked=4, wrong=1, streak=3, cost=0.05)
    syllabus, rng = Syllabus(VEGAS, solver.chart(VEGAS), ["hard"], records), Random(1)
    asked = Counter(syllabus.next_cell(rng) for _ in range(1500))
    assert min(asked[costly], asked[frequent]) > 1.5 * asked[usual] > 15 * asked[mastered]


@pytest.mark.parametrize("rules", [VEGAS, Rules.preset("classic"), Rules.preset("arena")])
def test_every_cell_is_dealt_a_hand_that_falls_in_it(rules):
    syllabus, rng = Syllabus(rules, solver.chart(rules), EVERY_KIND, {}), Random(1)
    assert len(syllabus.records) >= 260
    for cell in syllabus.records:
        cards, upcard = syllabus.deal(cell, rng)
        hand = Hand.of(cards)
        assert Situation.of(hand, upcard, legal_moves(rules, hand)) == cell
        assert len({*cards, upcard}) == len(cards) + 1


def test_a_typo_is_no_answer_and_q_stops():
    said = typed("drill", "--seed", 1, keys=["hti", "", "h", "q", "h"])
    assert said.count("Type h to hit") == 2
    assert " of 1 right" in said


def test_there_are_no_pairs_to_drill_without_a_split():
    with pytest.raises(UpcardError, match="no pairs to drill"):
        invoke("drill", "pairs", "--rules", "classic")


def test_a_damaged_store_is_reported_and_kept(home):
    home.mkdir()
    (home / "progress.sqlite").write_bytes(b"not a database" * 100)
    assert "not being saved" in typed("drill", keys="hh")
    assert (home / "progress.sqlite").read_bytes() == b"not a database" * 100


def counter(decks, min_bet=10, most=8):
    """A learner who counts by the book, with none of upcard's arithmetic."""
    running, left = 0, 52 * decks

    def answer(question):
        nonlocal running, left
        if found := re.search(r"is (\S+), with (\S+) decks?", question):
            true = floor(int(found[1]) / float(found[2]))
            return true, min_bet * min(max(2 * true - 2, 1), most)
        cards = parse_cards(question)
        if left < len(cards):
            running, left = 0, 52 * decks
        left -= len(cards)
        running += sum((2 <= card.value <= 6) - (card.value in (1, 10)) for card in cards)
        return running, None

    return answer


@pytest.mark.parametrize(
    ("preset", "book"), [("vegas", (6,)), ("classic", (1, 1)), ("arena", (10, 50, 3))]
)
def test_counting_by_the_book_gets_full_marks_in_all_three_stages(learner, preset, book):
    count, stage = counter(*book), iter([0] * 40 + [1] * 20)
    said, questions = learner(
        "count", "--rules", preset, "-n", 60, "--seed", 1, answer=lambda q: count(q)[next(stage)]
    )
    assert "You got 60 of 60 right" in said
    assert (
        said.index("The running count\n") < said.index("The true count\n") < said.index("The bet")
    )
    assert [len(question.split()) for question in questions[:7]] == [3, 4, 5, 6, 7, 8, 8]
    assert ("shuffles" in said) == (preset == "classic")


@pytest.mark.parametrize(
    ("topic", "lesson"),
    [
        ("running", r"It is \S+: carry on from there.\nIt was 0, and \w+ is "),
        ("true", r"\S+ over \S+ decks? is "),
        ("bet", r"Bet \d+ chips.\n\S+ over "),
    ],
)
def test_a_wrong_count_is_worked_through(topic, lesson):
    said = typed("drill", topic, "--seed", 1, keys=["two", 99])
    assert "Type a whole number" in said
    assert re.search("Not quite. " + lesson, said)


def test_at_a_terminal_the_cards_are_drawn():
    with at_a_terminal("drill", "running", "--seed", 1) as terminal:
        assert terminal.answer("Running count?", 2).count("╭") == 3
        assert terminal.answer("Running count?", "q").count("╭") == 4
        terminal.expect("You got 1 of 1 right")
        assert terminal.process.wait() == 0
