"""A finished match as plain data and sentences, for scripts and for ``report/`` to draw."""

from typing import Any

from upcard.bots.match.chunk import Tally
from upcard.bots.match.run import Match
from upcard.report.match import Remarks
from upcard.report.standings import standings_json
from upcard.support.processes import command_line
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
    origins = {entry.name: entry.origin for entry in match.entries}
    for bot in result["bots"]:
        bot["source"] = origins[bot["name"]]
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


def heading(match: Match) -> str:
    played = "Stopped early, short of " if match.stop.is_set() else ""
    return (
        f"{played}{counted(match.rounds, 'round')} each on the same shoes,"
        f" playing {rules_name(match.rules)}, with seed {match.seed}."
    )


def closing_notes(match: Match) -> list[str]:
    """How to see an example of a mistake. These hold commands, so they must not be wrapped."""
    worst = [m for s in match.standings for m in match.tallies[s.name].mistakes.costliest(1)]
    if not worst:
        return []
    if match.history:
        command = command_line(["upcard", "replay", match.history, "--round", worst[0].round])
        example = f"To see an example: {printable(command)}"
    else:
        example = f"For rounds to replay, run it again with: --seed {match.seed} --history FILE"
    return ["", "Moves are judged by the chart, which does not count cards.", example]


def remarks(tally: Tally) -> Remarks:
    warnings = []
    for reason, refusal in tally.refusals.items():
        what, effect = _REFUSED[reason]
        warnings.append(f"{counted(refusal.times, what)}: {effect}. {printable(refusal.first)}")
    return Remarks(tally.mistakes, tally.stopped.detail if tally.stopped else (), warnings)
