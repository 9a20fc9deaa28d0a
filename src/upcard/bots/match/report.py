"""A match's result, for a terminal and for scripts."""

import shlex
from collections.abc import Iterator
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from upcard.bots.match.chunk import Tally
from upcard.bots.match.run import Match
from upcard.skill.standings import standings_json, standings_table
from upcard.support.rules_file import rules_name
from upcard.support.text import counted, printable

_REFUSED = {
    "invalid_bet": ("illegal bet", "the round was sat out"),
    "invalid_action": ("illegal move", "it stood, or declined insurance"),
    "not_asked": ("unasked answer", "it was dropped"),
    "late": ("late answer", "it was dropped"),
}


def match_json(match: Match, top: int | None) -> dict[str, Any]:
    result = standings_json(match.standings)
    for bot in result["bots"]:
        tally = match.tallies[bot["name"]]
        bot["decisions"] = tally.mistakes.decisions
        bot["mistakes"] = [mistake.as_dict() for mistake in tally.mistakes.costliest(top)]
        bot["refused"] = tally.refusals
        bot["traceback"] = tally.stopped.detail if tally.stopped else []
    return result | {
        "rounds": match.rounds,
        "seed": str(match.seed),  # as in a history, because JSON readers round large numbers
        "rules": match.rules.as_dict(),
        "interrupted": match.stop.is_set(),
    }


def match_report(match: Match, top: int) -> Iterator[RenderableType]:
    """The ranking, then what each bot should mend, best bot first."""
    standings = match.standings
    rules = rules_name(match.rules)
    played = "Stopped early, short of " if match.stop.is_set() else ""
    yield Text(
        f"{played}{counted(match.rounds, 'round')} each on the same shoes,"
        f" playing {rules}, with seed {match.seed}.\n"
    )
    yield standings_table(standings)
    for standing in standings:
        if parts := list(_about(match.tallies[standing.name], top, bool(match.history))):
            yield Text(f"\n{standing.name}", "bold")
            yield from parts


def closing_notes(match: Match) -> list[str]:
    """How to see an example of a mistake. These hold commands, so they must not be wrapped."""
    worst = [m for s in match.standings for m in match.tallies[s.name].mistakes.costliest(1)]
    if not worst:
        return []
    if match.history:
        file = printable(shlex.quote(str(match.history)))
        example = f"To see an example: upcard replay {file} --round {worst[0].round}"
    else:
        example = f"For rounds to replay, run it again with: --seed {match.seed} --history FILE"
    return ["", "Moves are judged by the chart, which does not count cards.", example]


def _about(tally: Tally, top: int, replayable: bool) -> Iterator[RenderableType]:
    if tally.stopped:  # the ranking has said why
        yield from (Text(f"  {line}", "red") for line in tally.stopped.detail)
    for reason, refusal in tally.refusals.items():
        what, effect = _REFUSED[reason]
        first = printable(refusal.first)
        yield Text(f"{counted(refusal.times, what)}: {effect}. {first}", "yellow")
    if tally.mistakes.decisions:
        yield Text(tally.mistakes.summary)
    if tally.mistakes.times:
        yield tally.mistakes.table(top, replayable)
