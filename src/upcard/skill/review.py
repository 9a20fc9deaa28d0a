"""A history, player by player: what was won, how much of it was luck, and the mistakes."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec import Struct

from upcard import solver
from upcard.game.rules import Rules
from upcard.history.reader import Replayed
from upcard.skill.luck import luck
from upcard.skill.mistakes import Mistakes
from upcard.skill.score import Score


class Reviewed(Struct, frozen=True):
    """One name under one set of rules. Results under different rules are never mixed."""

    name: str
    rules: Rules
    score: Score
    mistakes: Mistakes


class Review:
    """Adds up a history one round at a time, so its memory does not grow with the file."""

    def __init__(self, exact: bool = False, only: str | None = None) -> None:
        self.exact, self.only = exact, only
        self.names: set[str] = set()  #: everyone in the history, reviewed or not
        self._tables: dict[Rules, dict[str, Reviewed]] = {}

    def add(self, replayed: Replayed) -> None:
        record, round = replayed.record, replayed.round
        self.names.update(seat.name for seat in record.seats)
        seats = [s for s in record.seats if self.only is None or _alike(s.name, self.only)]
        if not seats:
            return
        players, lucks = self._tables.setdefault(_game(round.rules), {}), luck(round)
        table = f"{record.game} {record.table}"
        unseen = replayed.unseen if self.exact else None
        for seat in seats:
            if seat.name not in players:
                mistakes = Mistakes(solver.chart(round.rules))
                players[seat.name] = Reviewed(seat.name, round.rules, Score(), mistakes)
            player = players[seat.name]
            player.score.add_round(round, seat.seat, table, lucks[seat.seat])
            player.mistakes.add_round(round, seat.seat, replayed.place, unseen)

    @property
    def players(self) -> list[Reviewed]:
        """By rules, in the history's order, then best first."""
        return [player for players in self.by_rules() for player in players]

    def by_rules(self) -> Iterator[Sequence[Reviewed]]:
        """The players of each set of rules, best first."""
        for players in self._tables.values():
            yield sorted(players.values(), key=lambda player: -player.score.adjusted.mean)


@lru_cache(maxsize=64)
def _game(rules: Rules) -> Rules:
    """The rules apart from the starting chips, which change nobody's odds."""
    return rules.replace(chips=rules.min_bet)


def _alike(name: str, typed: str) -> bool:
    return name.casefold() == typed.strip().casefold()
