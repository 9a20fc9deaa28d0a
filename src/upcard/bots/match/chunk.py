"""One bot's run of rounds at one table, from the first shuffle to its score."""

from collections.abc import Callable
from time import perf_counter

import msgspec
from msgspec import Struct, field

from upcard.bots.answers import in_python
from upcard.bots.loader import Command, Source
from upcard.bots.match.players import Player
from upcard.bots.tracebacks import Stopped
from upcard.game.errors import IllegalBet, IllegalMove
from upcard.game.moves import most_at_stake
from upcard.game.record import RoundRecord, record
from upcard.game.round import Round
from upcard.game.rules import MOST_CHIPS, Rules
from upcard.game.shuffles import derive_seed
from upcard.game.table import Table
from upcard.protocol.answers import read_bet, read_move
from upcard.protocol.messages import Refused, ToppedUp
from upcard.skill.mistakes import Mistakes
from upcard.skill.score import Score
from upcard.strategy.chart import Chart
from upcard.support.text import counted

#: Changing this changes the cards that a seed deals.
CHUNK_ROUNDS = 10_000

_BATCH = 50  # rounds played and then scored together, which is a sixth quicker than one by one
_HOUSE = "(house)"  # no bot can have this name
_encode = msgspec.json.Encoder().encode


class TimeBank(Struct, frozen=True):
    """The time that a bot has for a whole match. Each chunk gets its share, by its rounds."""

    seconds: float
    rounds: int


class Chunk(Struct, frozen=True):
    source: Source
    number: int  #: with the seed, it decides the shoes
    rounds: int
    rules: Rules
    chart: Chart
    seed: int
    timeout: float
    game: str | None  #: the bot's game in the history, if one is kept
    bank: TimeBank | None = None


class Heartbeat(Struct, frozen=True):
    """A sign of life from the process that is playing a chunk."""

    dealt: int
    seconds_left: float  #: for the answer that the bot is working on


class Refusal(Struct, frozen=True):
    times: int
    first: str


class Tally(Struct):
    """How a bot did, over one chunk or many."""

    name: str
    mistakes: Mistakes
    score: Score = field(default_factory=Score)
    dealt: int = 0  #: its rounds, and those that it sat out
    refusals: dict[str, Refusal] = field(default_factory=dict)  #: by the protocol's reason
    printed: list[str] = field(default_factory=list)
    stopped: Stopped | None = None
    history: bytearray = field(default_factory=bytearray)  # as JSON, a tenth the size of objects

    @staticmethod
    def of(chunk: Chunk) -> "Tally":
        return Tally(chunk.source.name, Mistakes(chunk.chart))

    def refuse(self, reason: str, message: str, times: int = 1) -> None:
        earlier = self.refusals.get(reason, Refusal(0, message))
        self.refusals[reason] = Refusal(earlier.times + times, earlier.first)

    def records(self) -> list[RoundRecord]:
        return msgspec.json.Decoder(RoundRecord).decode_lines(self.history)


class ChunkPlay:
    """A chunk being played. Another thread may read ``asked`` to see that it is not stuck."""

    def __init__(self, chunk: Chunk) -> None:
        self.chunk, self.asked, self.dealt = chunk, 0, 0
        self._tally = Tally.of(chunk)
        self._seconds_used = 0.0  # by the bot
        self._unscored: list[tuple[Round, bool]] = []  # with whether the bot played it
        self.refuse = self._tally.refuse
        self._rules, self._name = chunk.rules, str(chunk.number)
        self._table = Table(chunk.rules, seed=derive_seed(chunk.seed, self._name))

    def play(self, player: Player, interrupted: Callable[[], bool]) -> None:
        rules, table = self._rules, self._table
        # Enough for every split and double of the largest bet, so no bot is ever short.
        reserve = most_at_stake(rules, rules.max_bet) if rules.max_bet else rules.chips
        while self.dealt < self.chunk.rounds and not interrupted():
            if not reserve <= table.chips() <= 100 * MOST_CHIPS:
                table.set_chips(0, reserve + rules.chips)
                player.tell(ToppedUp(table.chips()))
            bet = self._bet(player)
            round = self._round(player, bet) if bet else self._sit_out(player)
            self._unscored.append((round, bool(bet)))
            self.dealt += 1
            self._check_time()
            if self.dealt % _BATCH == 0:
                self._score()

    def charge(self, seconds: float) -> None:
        """Count time that the bot has taken."""
        self._seconds_used += seconds

    def _check_time(self) -> None:
        bank = self.chunk.bank
        if bank and self._seconds_used > bank.seconds * self.chunk.rounds / bank.rounds:
            raise Stopped(
                f"It was too slow to play {counted(bank.rounds, 'round')} in its time allowance"
                f" of {bank.seconds:g} s (see --time-bank)."
            )

    def result(self, stopped: Stopped | None = None) -> Tally:
        """The tally of every settled round."""
        self._score()
        self._tally.stopped = stopped
        return self._tally

    def _score(self) -> None:
        tally, game = self._tally, self.chunk.game
        rounds, self._unscored = self._unscored, []
        for round, played in rounds:
            if played:
                tally.score.add_round(round, 0)
        for round, played in rounds:
            tally.dealt += 1
            if played:
                tally.mistakes.add_round(round, 0, tally.dealt)
            if game:
                names = {0: tally.name if played else _HOUSE}
                tally.history += _encode(record(round, names, self._name, game)) + b"\n"

    def _bet(self, player: Player) -> int:
        self.asked += 1
        chips = self._table.chips()
        start = perf_counter()
        answer = player.bet(chips, self._table.unseen)
        self.charge(perf_counter() - start)
        try:
            return read_bet(answer, self._rules, chips)
        except IllegalBet as error:
            self._refuse(player, "invalid_bet", str(error))
            return 0

    def _round(self, player: Player, bet: int) -> Round:
        round = self._table.deal({0: bet})
        events = round.events
        while True:
            player.see(events)
            if not (decision := round.pending):
                player.settle(round)
                return round
            self.asked += 1
            start = perf_counter()
            answer = player.decide(decision, self._table.unseen)
            self.charge(perf_counter() - start)
            try:
                events = round.act(decision.id, *read_move(answer, decision))
            except IllegalMove as error:
                hand = f"{decision.hand.label} against {decision.upcard}"
                self._refuse(player, "invalid_action", f"With {hand}: {error}")
                events = round.act(decision.id, decision.default)

    def _sit_out(self, player: Player) -> Round:
        """Have the house play the round that the bot sits out.

        If no cards were dealt, the bot would be asked the same question, and might answer with
        the same illegal bet for ever.
        """
        chips = self._table.chips()
        round = self._table.deal({0: self._rules.min_bet})
        while decision := round.pending:
            round.act(
                decision.id, self.chunk.chart.move(decision.hand, decision.upcard, decision.legal)
            )
        self._table.set_chips(0, chips)
        player.see(round.events)
        return round

    def _refuse(self, player: Player, reason: str, message: str) -> None:
        wire = isinstance(self.chunk.source, Command)
        self.refuse(reason, message if wire else in_python(message))
        player.tell(Refused(reason, message))
