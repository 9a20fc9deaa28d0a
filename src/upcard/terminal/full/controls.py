"""What each key does, what is on offer, and what the coach is saying. It draws nothing."""

from enum import Enum, auto
from typing import Literal, NamedTuple

from upcard.game.description import bet_range
from upcard.game.errors import IllegalBet, IllegalMove, either
from upcard.game.events import Decision, Event
from upcard.game.moves import (
    DECLINE,
    DOUBLE,
    INSURE,
    Move,
    double_limits,
    insurance_cost,
)
from upcard.skill.coach import Hint
from upcard.strategy.counting import running_count, true_count
from upcard.support.text import counted, signed
from upcard.terminal.coaching import Coaching, Question
from upcard.terminal.full.amount_input import AmountInput, opening_bet
from upcard.terminal.full.saved_session import SavedSession
from upcard.terminal.full.scene import Scene
from upcard.terminal.spot_checks import HI_LO_IN_WORDS, SpotChecks

Count = Literal["off", "show", "ask"]
Tone = Literal["plain", "right", "wrong", "hint", "warning"]

HINT_KEY = "t"

_NEXT_COUNT: dict[Count, tuple[Count, str]] = {
    "off": ("show", f"The Hi-Lo count is on show: {HI_LO_IN_WORDS}."),
    "show": ("ask", "Keep the count yourself now. You will be asked for it every few rounds."),
    "ask": ("off", "The count is off."),
}
_MOVE_KEYS = {move.key: move for move in Move}


class Step(Enum):
    """What the table is waiting for."""

    BET = auto()
    MOVE = auto()
    DOUBLE = auto()  #: how much to add
    COUNT = auto()
    BROKE = auto()
    LEAVE = auto()  #: a second press, since leaving now stands the hand


class Remark(NamedTuple):
    tone: Tone
    headline: str
    detail: str = ""


class Offer(NamedTuple):
    """A question, if one is needed, and the keys that answer it, each with its label."""

    question: str
    keys: dict[str, str]


class Controls:
    def __init__(
        self, session: SavedSession, coaching: Coaching, coach: bool = True, count: Count = "off"
    ) -> None:
        self.session, self.coaching, self.coach, self.count = session, coaching, coach, count
        self.scene = Scene(session.rules, session.chips)
        self.remark: Remark | None = None
        self.step = Step.BET
        self.finished = False
        self.spot_checks = SpotChecks(session.rules)
        self.bet = AmountInput(0, 0, 0)
        self._usual_bet = opening_bet(session.chips)
        self._extra = AmountInput(0, 0, 0)
        self._typed_count = ""
        self._last_counted = 0  # the round after which the count was last asked
        self._warnings_told = 0
        self._ask_next()
        if self.step is Step.BET:
            self._welcome()
        self._tell_warnings()

    @property
    def offer(self) -> Offer:
        decision = self.session.pending
        less_or_more = {"down": "Less", "up": "More"}
        if self.step is Step.MOVE and decision:
            hint = {HINT_KEY: "Hint"} if self.coach else {}
            if decision.insurance:
                question = f"Insurance for {insurance_cost(decision.hand.stake):,}?"
                return Offer(question, {INSURE.key: "Yes", DECLINE.key: "No"} | hint)
            return Offer("", {move.key: move.capitalize() for move in decision.legal} | hint)
        if self.step is Step.DOUBLE:
            keys = less_or_more | {"enter": "Double", "escape": "Back"}
            return Offer(f"Add {self._extra.value:,}", keys)
        if self.step is Step.COUNT:
            keys = less_or_more | {"enter": "Answer" if self._typed_count else "Tell me"}
            return Offer(f"Running count? {self._typed_count:_<3}", keys)
        if self.step is Step.BROKE:
            fresh = f"Start afresh with {self.session.starting_chips:,}"
            return Offer("You are out of chips.", {"enter": fresh})
        if self.step is Step.LEAVE:
            return Offer("This round will be settled.", {"q": "Stand and leave", "escape": "Stay"})
        return Offer("", less_or_more | {"enter": f"Deal for {self.bet.value:,}"})

    def press(self, key: str) -> None:
        decision = self.session.pending
        if self.scene.moving and key != "q":
            self.advance(None)  # and nothing else: the key was aimed at cards not yet seen
        elif key == "q":
            self.advance(None)
            self.finished = self.step is Step.LEAVE or not decision
            self.step = Step.LEAVE if decision else self.step
        elif self.step is Step.LEAVE:
            self.step = Step.MOVE
        elif key == "c":
            self.count, words = _NEXT_COUNT[self.count]
            self.remark, self._last_counted = Remark("plain", "", words), self.session.rounds
            if self.step is Step.COUNT:
                self.step = Step.BET
        elif decision:
            (self._move_key if self.step is Step.MOVE else self._double_key)(decision, key)
        elif self.step is Step.COUNT:
            self._count_key(key)
        elif self.step is Step.BET:
            self._bet_key(key)
        elif key == "enter":
            self._start_afresh()
        self._tell_warnings()

    def advance(self, seconds: float | None) -> None:
        """Let the motion run on, or to its end."""
        self.scene.advance(float("inf") if seconds is None else seconds)
        if not self.scene.moving:
            self.scene.chips = self.session.chips  # another game may have moved the bankroll

    def listen(self) -> None:
        """Take in whatever the coach has ready."""
        for question, reply in self.coaching.collect():
            if isinstance(reply, Hint):
                if question.decision == self.session.pending:
                    self.remark = Remark("hint", reply.order, reply.why)
            elif self.coach and reply.mistake:
                self.remark = Remark("wrong", reply.summary, reply.why)
            elif self.coach and not self._correcting:
                self.remark = Remark("right", reply.summary, reply.why if reply.either else "")
        self._tell_warnings()

    @property
    def warnings(self) -> list[str]:
        return [text for text in (*self.session.warnings, self.coaching.error) if text]

    @property
    def _correcting(self) -> bool:
        """A correction stays in view for the rest of its round."""
        return self.remark is not None and self.remark.tone in ("wrong", "warning")

    def _welcome(self) -> None:
        limits = bet_range(self.session.rules)
        detail = f"Bets are {limits}: type one, use the arrows or click a chip."
        self.remark = Remark("plain", "Enter deals.", detail)

    def _tell_warnings(self) -> None:
        if len(warnings := self.warnings) > self._warnings_told:
            self.remark = Remark("warning", "", " ".join(warnings))
            self._warnings_told = len(warnings)

    def _bet_key(self, key: str) -> None:
        if self.bet.press(key):
            self.scene.clear()
        elif key == "enter":
            try:
                events = self.session.deal(self.bet.value)
            except IllegalBet as error:
                self.remark = Remark("plain", str(error))
                self._ask_next()  # back to the last good bet, so a typo never bets the maximum
            else:
                self.remark, self._usual_bet = None, self.bet.value
                self._show(events)

    def _move_key(self, decision: Decision, key: str) -> None:
        move = _MOVE_KEYS.get(key)
        if key == HINT_KEY and self.coach:
            self.coaching.ask(Question(decision, self.session.unseen, None))
            if self.coaching.error:
                self.remark = Remark("warning", "", self.coaching.error)
            elif not self.coaching.chart:
                self.remark = Remark("plain", "", "The coach is still working out these rules…")
        elif move is None:
            return
        elif move not in decision.legal:
            self.remark = Remark("plain", "", f"You may {either(decision.legal)} here.")
        elif move is DOUBLE and self.session.rules.double_for_less:
            low, high = double_limits(self.session.rules, decision.hand, decision.chips)
            self._extra, self.step = AmountInput(high, low, high), Step.DOUBLE
        else:
            self._play(decision, move)

    def _double_key(self, decision: Decision, key: str) -> None:
        if key == "escape":
            self.step = Step.MOVE
        elif not self._extra.press(key) and key in ("enter", DOUBLE.key):
            try:
                self._play(decision, DOUBLE, self._extra.value)
            except IllegalMove as error:
                self.remark = Remark("plain", str(error))
                self._extra = AmountInput(self._extra.value, self._extra.low, self._extra.high)

    def _play(self, decision: Decision, move: Move, amount: int | None = None) -> None:
        unseen = self.session.unseen  # as they were when the move was chosen
        events = self.session.act(move, amount)
        self.coaching.ask(Question(decision, unseen, move, amount))
        if not self._correcting:
            self.remark = None
        self._show(events)

    def _count_key(self, key: str) -> None:
        typed = self._typed_count
        number = int(typed) if typed.strip("+-") else None
        if key in ("up", "down"):
            self._typed_count = f"{(number or 0) + (1 if key == 'up' else -1):+}"
        elif (key.isdecimal() and len(typed) < 4) or (key in ("+", "-") and not typed):
            self._typed_count += key
        elif key == "backspace":
            self._typed_count = typed[:-1]
        elif key in ("enter", "escape"):
            self._check_count(number if key == "enter" else None)

    def _check_count(self, answer: int | None) -> None:
        unseen = self.session.unseen
        running = running_count(self.session.rules, unseen)
        detail = (
            f"With {counted(sum(unseen), 'card')} unseen, the true count is"
            f" {signed(true_count(running, sum(unseen)), 1)}."
        )
        right = self.spot_checks.mark(answer, unseen)
        tone: Tone = "plain" if answer is None else "right" if right else "wrong"
        self.remark = Remark(tone, f"The running count is {signed(running)}.", detail)
        self._last_counted, self._typed_count, self.step = self.session.rounds, "", Step.BET

    def _start_afresh(self) -> None:
        self.session.start_afresh()
        self.scene.clear()
        self.scene.chips = chips = self.session.chips
        self._usual_bet = opening_bet(chips)
        self._ask_next()
        self.remark = Remark("plain", f"A fresh start, with {counted(chips, 'chip')}.")

    def _show(self, events: list[Event]) -> None:
        self.scene.follow(events)
        self._ask_next()

    def _ask_next(self) -> None:
        session = self.session
        if session.pending:
            self.step = Step.MOVE
        elif session.broke:
            self.step = Step.BROKE
        else:
            self.bet = AmountInput(self._usual_bet, *session.bet_limits)
            self.step = Step.COUNT if self._count_is_due() else Step.BET

    def _count_is_due(self) -> bool:
        since = self.session.rounds - self._last_counted
        return self.count == "ask" and self.spot_checks.due(since, self.session.unseen)
