"""The rows of the page's leaderboard."""

from collections.abc import Mapping, Sequence

from upcard.arena.player import Player
from upcard.arena.spectate.web_messages import Leader
from upcard.skill.standings import Standing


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
