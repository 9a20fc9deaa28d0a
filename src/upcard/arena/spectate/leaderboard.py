"""The rows of the page's leaderboard."""

from collections.abc import Collection, Mapping, Sequence
from heapq import nlargest

from msgspec.structs import replace

from upcard.arena.player import Player
from upcard.arena.spectate.broadcast import Broadcast
from upcard.arena.spectate.web_messages import Leader, ListedSeat, Listing, LobbyState
from upcard.skill.standings import Standing, rank

_MOST_RANKED = 200  # in the open arena; every pair is compared, so a ranking cannot hold thousands


def leaderboard(standings: Sequence[Standing], players: Mapping[str, Player]) -> list[Leader]:
    """One row for each standing. ``players`` is keyed by name in lower case."""
    rows, first_of_tier = [], None
    for standing in standings:
        player = players[standing.name.lower()]
        # Each is compared with the first of its tier. Were it compared with the row above, small
        # steps would chain a whole room into one tie.
        tied = first_of_tier in standing.tied_with
        if not tied:
            first_of_tier = standing.name
        rows.append(
            Leader(
                rank=standing.rank,
                name=standing.name,
                kind=player.kind,
                rounds=standing.rounds,
                chips=player.chips,
                raw=standing.raw.mean,
                adjusted=standing.adjusted.mean,
                low=standing.adjusted.low,
                high=standing.adjusted.high,
                status="playing" if player.link else "away",
                note=standing.note,
                tied=tied,
            )
        )
    return rows


def entrants(players: Mapping[str, Player]) -> list[Leader]:
    """The rows of a contest's lobby, in order of arrival."""
    return [
        Leader(place, player.name, player.kind, 0, player.chips, 0, 0, None, None, "waiting")
        for place, player in enumerate(players.values(), 1)
    ]


def lobby_state(lineups: Mapping[Broadcast, Sequence[Player]]) -> LobbyState:
    """The open arena's tables and leaderboard, from who sits at each table."""
    tables, players = [], {}
    for table, lineup in lineups.items():
        guests = [player for player in lineup if player.kind != "house"]
        tables.append(Listing(table.id, table.title, [ListedSeat(p.name, p.kind) for p in guests]))
        players |= {player.name.lower(): player for player in guests}
    return LobbyState(
        tables, len(tables), len(players), leaderboard(_best(players.values()), players)
    )


def _best(players: Collection[Player]) -> list[Standing]:
    """Players with no interval yet come last, since a few rounds can look like anything."""
    standings: list[Standing] = []
    for has_interval in True, False:
        group = [p for p in players if p.score.rounds and p.score.has_interval == has_interval]
        best = nlargest(_MOST_RANKED - len(standings), group, key=lambda p: p.score.skill)
        ranked = rank({player.name: player.score for player in best})
        standings += [replace(each, rank=each.rank + len(standings)) for each in ranked]
    return standings
