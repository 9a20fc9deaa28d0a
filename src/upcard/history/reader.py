"""Reading a history back through the engine, and checking that it adds up."""

from collections import Counter, OrderedDict
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from upcard.game.cards import Card, Counts
from upcard.game.errors import HistoryError, UpcardError, quote
from upcard.game.events import Shuffled
from upcard.game.record import RoundRecord, replay
from upcard.game.round import Round, behind_the_scenes
from upcard.game.rules import Rules
from upcard.game.shuffles import derive_seed, seed_hash
from upcard.game.table import Table
from upcard.game.unseen import Unseen
from upcard.history.lines import Header, SeedShown, Unreadable, decode, read_lines, read_text_lines

# Games and tables that are followed at once. Forgetting the oldest keeps memory flat.
_FOLLOWED = 4096


class Replayed(Struct, frozen=True):
    """A round that adds up."""

    line: int
    record: RoundRecord
    round: Round
    unseen: Counts  #: what the players had not seen before the deal
    verified: bool  #: its cards are the ones that the game's published seed deals


class Fault(Struct, frozen=True):
    """A line that does not add up. If it was only ``cut`` short, that is a mere warning."""

    line: int
    message: str
    cut: bool = False


class _Game(Struct):
    rules: Rules
    seed: int | None


class _Followed:
    """One table, followed from round to round to catch gaps and cards dealt twice."""

    def __init__(self, game: _Game, first: RoundRecord) -> None:
        self.rules = game.rules
        self.number = first.number - 1
        self.unseen = Unseen(game.rules, first.left)
        self.dealt: Counter[Card] = Counter()
        self.table = None
        if game.seed is not None and first.number == 1:
            self.table = Table(game.rules, seed=derive_seed(game.seed, first.table))

    def play(self, line: int, recorded: RoundRecord) -> Replayed:
        unseen = self.unseen.counts
        round = replay(self.rules, recorded, self._deal if self.table else None)
        self.number = recorded.number
        self.unseen.see(round.events)
        self._check_copies(round)
        return Replayed(line, recorded, round, unseen, verified=self.table is not None)

    def _deal(self, recorded: RoundRecord) -> Round:
        assert self.table
        return deal_again(self.table, recorded)

    def _check_copies(self, round: Round) -> None:
        dealt = behind_the_scenes(round)[2]
        shuffles = [event.mid_round for event in round.events if type(event) is Shuffled]
        if True in shuffles:  # the discards came back, so only this round's cards are gone
            self.dealt = Counter(dealt)
        else:
            self.dealt.update(dealt)
            for card in dealt:
                if self.dealt[card] > self.rules.decks:
                    raise HistoryError(f"{card} is dealt more often than the shoe holds it.")
        if False in shuffles:
            self.dealt.clear()


def deal_again(table: Table, recorded: RoundRecord) -> Round:
    """Open a recorded round at a real table, whose own shoe supplies the cards."""
    for seat in recorded.seats:
        table.set_chips(seat.seat, seat.before)
    return table.deal({seat.seat: seat.bet for seat in recorded.seats})


def read_history(path: Path) -> Iterator[Replayed | Fault]:
    """Replay a history as a stream. A file that is no history at all raises ``HistoryError``."""
    seeds = _seeds_shown(path)
    games: OrderedDict[str, _Game] = OrderedDict()
    tables: OrderedDict[tuple[str, str], _Followed] = OrderedDict()
    promised: set[str] = set()
    for number, line in read_lines(path):
        try:
            match line:
                case RoundRecord():
                    yield from _replay(number, line, games, tables)
                case Header(seed_hash=promise):
                    rules = Rules().replace(**line.rules)
                    games[line.game] = _Game(rules, seeds.get(promise or ""))
                    promised.update([promise] if promise else [])
                case SeedShown(seed=seed) if _hash_of(seed) not in promised:
                    yield Fault(number, "This seed does not match the hash given at the start.")
                case Unreadable(cut=True):
                    yield Fault(number, "This line was cut off, and is left out.", cut=True)
                case Unreadable(why=why):
                    yield Fault(number, f"This line cannot be read: {why}.")
        except UpcardError as error:
            yield Fault(number, f"This game's rules cannot be used. {error}")
        for followed in (games, tables):
            if len(followed) > _FOLLOWED:
                followed.popitem(last=False)


def _replay(
    line: int,
    recorded: RoundRecord,
    games: OrderedDict[str, _Game],
    tables: OrderedDict[tuple[str, str], _Followed],
) -> Iterator[Replayed | Fault]:
    game = games.get(recorded.game)
    if game is None:
        yield Fault(line, f"No header gives the rules of game {quote(recorded.game)}.")
        return
    games.move_to_end(recorded.game)
    key = recorded.game, recorded.table
    table = tables.pop(key, None)
    if table and recorded.number != table.number + 1:
        yield Fault(line, f"Round {recorded.number:,} follows round {table.number:,}.")
        table = None
    table = table or _Followed(game, recorded)
    try:
        replayed = table.play(line, recorded)
    except UpcardError as error:
        yield Fault(line, f"Round {recorded.number:,} does not add up. {error}")
    else:
        tables[key] = table
        yield replayed


def _seeds_shown(path: Path) -> dict[str, int]:
    """Seeds come last in a file but are needed first, so they take a quick pass of their own."""
    seeds = {}
    if path.is_file():  # a pipe can be read only once
        next(read_lines(path), None)
        for _, text in read_text_lines(path):
            line = decode(text, path) if '"seed"' in text else None
            if isinstance(line, SeedShown) and (promise := _hash_of(line.seed)):
                seeds[promise] = int(line.seed)
    return seeds


def _hash_of(digits: str) -> str | None:
    return seed_hash(int(digits)) if digits.isdecimal() and len(digits) < 100 else None
