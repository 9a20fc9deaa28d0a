"""One player's sitting at a table: what both line games do between a bet and its payout."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from upcard.game.description import house_rules
from upcard.game.errors import HistoryError
from upcard.game.events import Decision, Event, HandSettled, Shuffled
from upcard.game.moves import Move, bet_limits, double_limits, is_broke
from upcard.game.round import Round
from upcard.game.rules import Rules
from upcard.game.table import Table
from upcard.game.unseen import Unseen
from upcard.history.writer import HistoryWriter
from upcard.terminal.line.aids import Aid
from upcard.terminal.line.narrator import Narrator
from upcard.terminal.player import NAMES, SEAT, parting_words
from upcard.terminal.talk import Leave, Talk, whole_number


class Game:
    """Deals, asks, records and keeps the tally. ``begin`` starts it, and starts it afresh."""

    def __init__(
        self, talk: Talk, narrator: Narrator, history: HistoryWriter | None, aids: list[Aid]
    ) -> None:
        self.talk, self.narrator = talk, narrator
        self.rules: Rules = narrator.rules
        self._history, self._aids = history, aids
        self._tables = 0

    def begin(self, chips: int, seed: int, stack: str = "") -> None:
        self._tables += 1
        self._table = Table(self.rules, seed=seed, stack=stack)
        self._table.set_chips(SEAT, chips)
        self._unseen = Unseen(self.rules)
        self._round: Round | None = None
        self._shuffled = False
        self._rounds = 0
        self._tally: Counter[str] = Counter()
        self.seed, self._first_chips = seed, chips
        self.chips = chips  #: as of the last settled round

    @property
    def broke(self) -> bool:
        return is_broke(self.rules, self.chips)

    @property
    def bet_limits(self) -> tuple[int, int]:
        return bet_limits(self.rules, self.chips)

    @property
    def tally(self) -> str:
        return ", ".join(
            f"{self._tally[result]:,} {result}" for result in ("won", "lost", "pushed")
        )

    @property
    def why_broke(self) -> str:
        if not self.chips:
            return "Your chips are gone."
        return f"Your chips are all but gone: the minimum bet is {self.rules.min_bet:,}."

    def introduce(self) -> None:
        self.talk.say(house_rules(self.rules))
        for aid in self._aids:
            self.talk.say(aid.introduction, fg="cyan")

    def before_bet(self) -> None:
        if self._shuffled:
            self._shuffled = False
            self.talk.say("The dealer shuffles.", fg="cyan")
        for aid in self._aids:
            aid.before_bet(self._unseen.counts)

    def play_round(self, bet: int) -> None:
        self._round = round = self._table.deal({SEAT: bet})
        self._follow(round, round.events)
        while decision := round.pending:
            move, amount = self._ask(decision)
            for aid in self._aids:
                aid.after_move(decision, move, amount, self._unseen.counts)
            self._follow(round, round.act(decision.id, move, amount))

    def sum_up(self) -> None:
        say = self.talk.say
        self.talk.write()
        if self._round and self._round.pending:
            say("The unfinished round is called off, and its stakes are returned.")
        say(parting_words(self.chips, self._rounds, self.chips - self._first_chips), bold=True)
        if self._rounds:
            say(f"Hands: {self.tally}.")
        for aid in self._aids:
            aid.sum_up()
        say(f"For the same cards again, use --seed {self.seed}.", dim=True)

    def _ask(self, decision: Decision) -> tuple[Move, int | None]:
        extras: dict[str, Callable[[], None]] = {}
        for aid in self._aids:
            extras |= aid.before_move(decision, self._unseen.counts)
        move = self.talk.ask_move(decision.legal, extras)
        if move is not Move.DOUBLE or not self.rules.double_for_less:
            return move, None
        low, high = double_limits(self.rules, decision.hand, decision.chips)
        return move, self.talk.ask(
            f"Add how much ({low:,} to {high:,})?",
            lambda answer: whole_number(answer, low, high),
            f"A double adds a whole number from {low:,} to {high:,}.",
        )

    def _follow(self, round: Round, events: list[Event]) -> None:
        """A settled round is kept before it is told, since the player may leave in the telling."""
        self._unseen.see(events)
        try:
            if not round.pending:
                self._keep(round)
        except HistoryError as error:
            with suppress(Leave, KeyboardInterrupt):  # leaving must not hide the failure
                self.narrator.tell(events)
            raise HistoryError(
                f"{error} The game has stopped, since its last round could not be recorded."
                " The earlier rounds are safe in the file."
            ) from None
        self.narrator.tell(events)

    def _keep(self, round: Round) -> None:
        self.chips, self._rounds = self._table.chips(SEAT), round.number
        self._shuffled = type(round.events[-1]) is Shuffled
        self._tally.update(
            "won" if event.net > 0 else "lost" if event.net else "pushed"
            for event in round.events
            if type(event) is HandSettled
        )
        if self._history:
            self._history.write(round, NAMES, table=str(self._tables))
