"""One visit to the table: the engine, and the saving of each round the moment it settles."""

import os
from pathlib import Path

from upcard.game.errors import HistoryError
from upcard.game.events import Decision, Event
from upcard.game.moves import Move
from upcard.game.round import Round
from upcard.game.rules import Rules
from upcard.game.table import Table
from upcard.game.unseen import Unseen
from upcard.history.writer import HistoryWriter
from upcard.skill.luck import luck
from upcard.skill.score import Score
from upcard.terminal.player import NAMES, SEAT
from upcard.terminal.progress import Progress


class Sitting:
    """With a ``seed``, a ``stack`` or its own ``chips`` it is practice, and no round is saved."""

    def __init__(
        self,
        rules: Rules,
        progress: Progress,
        *,
        seed: int | None = None,
        stack: str = "",
        chips: int | None = None,
        history: Path | None = None,
    ) -> None:
        self.rules, self.progress = rules, progress
        self.practice = seed is not None or bool(stack.strip()) or chips is not None
        self.starting_chips = chips or rules.chips
        self.unseen = Unseen(rules)
        self.score = Score()
        self._table = Table(rules, seed=seed, stack=stack)
        self._round: Round | None = None
        self._game = os.urandom(4).hex()
        self._history = HistoryWriter(history, rules, "play", game=self._game) if history else None
        self._history_trouble: str | None = None
        self._hold(self.starting_chips if self.practice else progress.bankroll(rules))

    @property
    def chips(self) -> int:
        return self._table.chips(SEAT)

    @property
    def pending(self) -> Decision | None:
        return self._round.pending if self._round else None

    @property
    def troubles(self) -> list[str]:
        """What could not be saved, and why."""
        return [trouble for trouble in (self.progress.warning, self._history_trouble) if trouble]

    def deal(self, bet: int) -> list[Event]:
        self._round = self._table.deal({SEAT: bet})
        return self._after(self._round, list(self._round.events))

    def act(self, move: Move, amount: int | None = None) -> list[Event]:
        assert self._round and self.pending
        return self._after(self._round, self._round.act(self.pending.id, move, amount))

    def start_afresh(self) -> None:
        self._hold(self.progress.start_afresh(self.rules) if self._saving else self.starting_chips)

    def leave(self) -> Round | None:
        """Stand on any open round, and return it: walking away is no way out of a bad hand."""
        unfinished = self._round if self.pending else None
        while decision := self.pending:
            self.act(decision.default)
        if self._history:
            self._history.close()
        return unfinished

    @property
    def _saving(self) -> bool:
        return not (self.practice or self.progress.trouble)

    def _hold(self, chips: int) -> None:
        self._table.set_chips(SEAT, chips)

    def _after(self, round: Round, events: list[Event]) -> list[Event]:
        self.unseen.see(events)
        if not round.pending:
            self._save(round)
        return events

    def _save(self, round: Round) -> None:
        shoe = f"{self._game} {round.record.shoe}"
        bet, net, fortune = round.bets[SEAT], round.net[SEAT], luck(round)[SEAT]
        self.score.add(shoe, net, fortune, bet)
        if not self.practice:
            bankroll = self.progress.settle(self.rules, shoe, bet, net, fortune)
            if self._saving:
                self._hold(bankroll)
        if self._history:
            try:
                self._history.write(round, NAMES)
            except HistoryError as error:
                self._history_trouble = f"{error} Some rounds are missing from it."
