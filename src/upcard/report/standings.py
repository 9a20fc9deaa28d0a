"""A ranking as people and scripts read it: a terminal table, sentences, JSON and CSV."""

import csv
import io
from collections.abc import Sequence
from typing import Any

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from upcard.skill.score import Estimate
from upcard.skill.standings import Standing
from upcard.support.text import counted, percent, printable, signed, spreadsheet_text

VERSION = 1

_NAMED = 10  # with more names than this, only the leader's ties are listed


def standings_json(standings: Sequence[Standing]) -> dict[str, Any]:
    return {"version": VERSION, "bots": [standing.as_dict() for standing in standings]}


def standings_csv(standings: Sequence[Standing]) -> str:
    """One row a bot. Names stay text in a spreadsheet."""
    parts = list(Estimate(0).as_dict())
    results = [f"{result}_{part}" for result in ("adjusted", "raw") for part in parts]
    columns = ["rank", "name", "rounds", *results, "average_bet", "share_of_bet", "finished"]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow([*columns, "tied_with", "note"])
    for s in standings:
        writer.writerow(
            [
                *(s.rank, spreadsheet_text(s.name), s.rounds),
                *s.adjusted.as_dict().values(),
                *s.raw.as_dict().values(),
                *(s.average_bet, s.share_of_bet, str(s.finished).lower()),
                *map(spreadsheet_text, ("; ".join(s.tied_with), s.note)),
            ]
        )
    return text.getvalue()


def standings_table(standings: Sequence[Standing]) -> RenderableType:
    """The ranking for a terminal, with its ``remarks`` beneath."""
    least = min((s.average_bet for s in standings if s.rounds), default=10)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("#", no_wrap=True)
    table.add_column("Name", overflow="fold")
    for title in ("Rounds", "Skill", "Raw", "Avg bet", "Of bet"):
        style = "bold" if title == "Skill" else ""
        table.add_column(title, justify="right", no_wrap=True, style=style)
    for s in standings:
        # The smallest bet's places on a far larger one would squeeze the names.
        places = decimals(s.average_bet if s.average_bet > 100 * least else least)
        table.add_row(
            s.place,
            Text(printable(s.name)),
            f"{s.rounds:,}",
            with_margin(s.adjusted, places) if s.rounds else "",
            with_margin(s.raw, places) if s.rounds else "",
            f"{s.average_bet:,.1f}" if s.rounds else "",
            "" if s.share_of_bet is None else percent(s.share_of_bet),
            style="" if s.finished else "dim",
        )
    key = "Chips a round, with 95% intervals. Skill is the raw result adjusted for luck."
    return Group(table, Text(), Text(key, "dim"), *map(Text, remarks(standings)))


def remarks(standings: Sequence[Standing]) -> list[str]:
    """What a reader could miss in the numbers: ties, unequal bets and bots that stopped."""
    finished = [s for s in standings if s.finished]
    lines = [_who_is_tied(finished)] if len(finished) > 1 else []
    bets = [s.average_bet for s in finished if s.rounds]
    if bets and max(bets) > 1.02 * min(bets):
        lines.append(
            "The bets differ. The ranking is by chips, and while the house has the"
            " edge a small bet is itself skill. 'Of bet' is the adjusted result for each chip bet."
        )
    lines += [
        f"{s.name} is unfinished after {counted(s.rounds, 'round')}. {s.note}".strip()
        for s in standings
        if not s.finished
    ]
    return [printable(line) for line in lines]


def _who_is_tied(standings: Sequence[Standing]) -> str:
    # Each bot with the lower ones that it has not beaten, unless an earlier group says as much.
    groups: list[list[str]] = []
    for place, standing in enumerate(standings):
        lower = [s.name for s in standings[place + 1 :] if s.name in standing.tied_with]
        group = [standing.name, *lower]
        if lower and not any(set(group) <= set(earlier) for earlier in groups):
            groups.append(group)
    if not groups:
        return "All can be told apart, with 95% confidence."
    if sum(map(len, groups)) <= _NAMED:
        return f"Cannot yet be told apart: {'; '.join(map(_listed, groups))}."
    if all(len(s.tied_with) == len(standings) - 1 for s in standings):
        return "None of them can yet be told apart."
    leader = standings[0]
    rivals = list(leader.tied_with)
    if len(rivals) > _NAMED:
        rivals[_NAMED - 1 :] = [f"{len(rivals) - _NAMED + 1} more"]
    lead = f"cannot yet be told apart from {_listed(rivals)}" if rivals else "is clear of the rest"
    return (
        f"The leader, {leader.name}, {lead}. Each place marked = is too close to another to call."
    )


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def decimals(bet: float) -> int:
    """Enough decimal places to show a tenth of a per cent of this bet."""
    return 3 if bet < 50 else 2 if bet < 5000 else 0


def with_margin(result: Estimate, places: int) -> str:
    """``-0.32 ± 0.05``; the margin is ``?`` until a second shoe has been played."""
    margin = result.margin()
    return f"{signed(result.mean, places)} ± {'?' if margin is None else f'{margin:,.{places}f}'}"
