"""A history, player by player: what was won, how much of it was luck, and the mistakes."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from upcard import solver
from upcard.game.rules import Rules
from upcard.history.reader import Replayed
from upcard.skill.luck import luck
from upcard.skill.mistakes import Mistakes
from upcard.skill.score import Score
from upcard.skill.standings import decimals, rank, standings_table, with_margin
from upcard.support.rules_file import preset_name, rules_name
from upcard.support.text import counted, percent, printable, signed

if TYPE_CHECKING:
    from rich.console import RenderableType

_IN_FULL = 8  # with more players than this at one set of rules, only their ranking is shown
_RANKED = 200


class Player(Struct, frozen=True):
    """One name under one set of rules. Results under different rules are never mixed."""

    name: str
    rules: Rules
    score: Score
    mistakes: Mistakes

    def as_dict(self, top: int | None) -> dict[str, Any]:
        score, mistakes = self.score, self.mistakes
        return {
            "name": self.name,
            "preset": preset_name(self.rules),
            "rules": self.rules.as_dict(),
            "rounds": score.rounds,
            "average_bet": score.average_bet,
            "net": score.net,
            "luck": score.luck,
            "raw": score.raw.as_dict(),
            "adjusted": score.adjusted.as_dict(),
            "decisions": mistakes.decisions,
            "wrong": mistakes.times,
            "cost": mistakes.cost,
            "mistakes": [mistake.as_dict() for mistake in mistakes.costliest(top)],
        }


class Review:
    """Takes a history's rounds one at a time, and keeps none of them."""

    def __init__(self, exact: bool = False, only: str | None = None) -> None:
        self.exact, self.only = exact, only
        self.names: set[str] = set()  #: everyone in the history, reviewed or not
        self._tables: dict[Rules, dict[str, Player]] = {}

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
                players[seat.name] = Player(seat.name, round.rules, Score(), mistakes)
            player = players[seat.name]
            player.score.add_round(round, seat.seat, table, lucks[seat.seat])
            player.mistakes.add_round(round, seat.seat, replayed.place, unseen)

    @property
    def players(self) -> list[Player]:
        """By rules, in the history's order, then best first."""
        return [player for players in self._by_rules() for player in players]

    def report(self, top: int) -> Iterator["RenderableType"]:
        """The review for a terminal, a paragraph at a time."""
        from rich.text import Text

        for players in self._by_rules():
            rules = f"playing {rules_name(players[0].rules)}"
            if len(players) > 1:
                shown = f", the best {_RANKED}" * (len(players) > _RANKED)
                yield Text(f"{len(players):,} players, {rules}{shown}", "bold")
                yield standings_table(rank({p.name: p.score for p in players[:_RANKED]}))
            if len(players) > _IN_FULL:
                yield Text("For one player's luck and mistakes, add --player NAME.")
                continue
            for player in players:
                yield from _in_full(player, rules, top)

    def _by_rules(self) -> Iterator[Sequence[Player]]:
        for players in self._tables.values():
            yield sorted(players.values(), key=lambda player: -player.score.adjusted.mean)


def _in_full(player: Player, rules: str, top: int) -> Iterator["RenderableType"]:
    from rich.console import Group
    from rich.table import Table
    from rich.text import Text

    score, mistakes = player.score, player.mistakes
    places = decimals(score.average_bet)
    adjusted = score.net - score.luck
    luck = round(score.luck)  # so that the two parts add up to what was won
    figures = Table.grid(padding=(0, 2))
    figures.add_column()
    figures.add_column(justify="right")
    figures.add_row("Won", signed(score.net), f"{with_margin(score.raw, places)} a round")
    figures.add_row("Luck", signed(luck))
    figures.add_row(
        "Skill",
        signed(score.net - luck),
        f"{with_margin(score.adjusted, places)} a round,"
        f" {percent(adjusted / score.wagered)} of the bets",
    )
    played = f"{counted(score.rounds, 'round')}, average bet {score.average_bet:,.1f}, {rules}"
    yield Group(Text.assemble((printable(player.name), "bold"), f": {played}"), figures)
    yield Text(mistakes.summary)
    if mistakes.times:
        yield mistakes.table(top)


@lru_cache(maxsize=64)
def _game(rules: Rules) -> Rules:
    """The rules apart from the starting chips, which change nobody's odds."""
    return rules.replace(chips=rules.min_bet)


def _alike(name: str, typed: str) -> bool:
    return name.casefold() == typed.strip().casefold()
