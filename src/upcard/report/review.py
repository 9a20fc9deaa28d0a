"""A review of a history, for a terminal and as JSON."""

from collections.abc import Iterator
from typing import Any

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from upcard.report.mistakes import mistakes_table
from upcard.report.standings import decimals, standings_table, with_margin
from upcard.skill.review import Review, Reviewed
from upcard.skill.standings import rank
from upcard.support.rules_file import preset_name, rules_name
from upcard.support.text import counted, percent, printable, signed

_IN_FULL = 8  # with more players than this at one set of rules, only their ranking is shown
_RANKED = 200


def player_json(player: Reviewed, top: int | None) -> dict[str, Any]:
    score, mistakes = player.score, player.mistakes
    return {
        "name": player.name,
        "preset": preset_name(player.rules),
        "rules": player.rules.as_dict(),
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


def review_report(review: Review, top: int) -> Iterator[RenderableType]:
    """The review for a terminal, a paragraph at a time."""
    for players in review.by_rules():
        rules = f"playing {rules_name(players[0].rules)}"
        if len(players) > 1:
            shown = f", the best {_RANKED}" if len(players) > _RANKED else ""
            yield Text(f"{len(players):,} players, {rules}{shown}", "bold")
            yield standings_table(rank({p.name: p.score for p in players[:_RANKED]}))
        if len(players) > _IN_FULL:
            yield Text("For one player's luck and mistakes, add --player NAME.")
            continue
        for player in players:
            yield from _in_full(player, rules, top)


def _in_full(player: Reviewed, rules: str, top: int) -> Iterator[RenderableType]:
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
        yield mistakes_table(mistakes, top)
