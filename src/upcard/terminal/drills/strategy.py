"""The strategy drill: a hand, an upcard, and the coach's word on the answer."""

from collections.abc import Collection
from random import Random

from upcard import solver
from upcard.game.cards import full_shoe
from upcard.game.description import rules_of_play
from upcard.game.errors import UpcardError
from upcard.game.events import Decision
from upcard.game.hands import Hand
from upcard.game.moves import STAND, legal_moves, most_at_stake
from upcard.game.rules import Rules
from upcard.skill.coach import Coach, Verdict
from upcard.strategy.chart import Kind, Situation
from upcard.support.text import printable
from upcard.terminal.drills.quiz import Drill, Quiz
from upcard.terminal.drills.syllabus import Syllabus
from upcard.terminal.progress import MASTERED, Progress
from upcard.terminal.talk import leave
from upcard.terminal.text_cards import draw_cards, name_cards

_BET = 100  # so that a cost in chips reads as a percentage of any bet
_TO_WORK_ON = 3


class StrategyDrill(Drill):
    """Every answer is saved. Those of earlier days steer the questions only if ``remember``."""

    def __init__(
        self,
        quiz: Quiz,
        rules: Rules,
        rng: Random,
        kinds: Collection[Kind],
        progress: Progress,
        remember: bool,
    ) -> None:
        super().__init__(quiz, rules, rng)
        if rules.max_hands == 1 and set(kinds) == {"pair"}:
            raise UpcardError(
                "These rules allow no split, so there are no pairs to drill."
                " Drill hard or soft totals, or add --set max_hands=2."
            )
        chart = solver.chart(rules)
        self._coach, self._progress = Coach(rules), progress
        self._syllabus = Syllabus(rules, chart, kinds, progress.records(rules) if remember else {})
        self._mistakes: dict[Situation, list[Verdict]] = {}
        self._warned = False

    def introduce(self) -> None:
        self.talk.say("Basic strategy", bold=True)
        self.talk.say(f"{rules_of_play(self.rules)} Costs are for a bet of {_BET} chips.")
        self._warn_if_unsaved()
        if missed := sum(map(self._syllabus.is_missed, self._syllabus.records)):
            self.talk.say(
                f"Earlier mistakes will come back until you master them: {missed:,} to go."
            )

    def ask(self) -> None:
        talk, rules = self.talk, self.rules
        cell = self._syllabus.next_cell(self.rng)
        cards, upcard = self._syllabus.deal(cell, self.rng)
        hand = Hand.of(cards, _BET)
        legal = legal_moves(rules, hand)
        mine, theirs = (name_cards(talk, shown, talk.live) for shown in (cards, [upcard]))
        self.quiz.pose(f"You have {mine} ({hand.label}) against {theirs}.")
        if talk.live:
            draw_cards(talk, cards, [upcard, None])
        move = talk.ask_move(legal, {"q": leave})

        decision = Decision(0, 0, 0, hand, upcard, legal, STAND, most_at_stake(rules, _BET), 1)
        verdict = self._coach.judge(decision, move, full_shoe(rules.decks))
        right, cost = not verdict.mistake, verdict.cost / _BET
        self._syllabus.records[cell].add(right, cost)
        self._progress.note(rules, cell, right, cost, played=move, best=verdict.right)
        if not right:
            self._mistakes.setdefault(cell, []).append(verdict)
        self.quiz.mark(right, verdict.summary, verdict.why)
        self._warn_if_unsaved()

    def sum_up(self) -> None:
        talk, cells = self.talk, self._syllabus.records
        dearest = sorted(self._mistakes.values(), key=lambda made: -sum(v.cost for v in made))
        if dearest:
            talk.say("To work on:")
        for *_, verdict in dearest[:_TO_WORK_ON]:
            talk.write(f"  {verdict.situation}: {verdict.right}, not {verdict.played}")
        saved = self._progress.records(self.rules)
        mastered = sum(saved[cell].mastered for cell in cells if cell in saved)
        talk.say(
            f"You have mastered {mastered} of these {len(cells)} situations; it takes"
            f" {MASTERED} right answers in a row. 'upcard review' shows your progress."
        )

    def _warn_if_unsaved(self) -> None:
        if (warning := self._progress.warning) and not self._warned:
            self._warned = True
            self.talk.say(printable(warning), fg="yellow")
