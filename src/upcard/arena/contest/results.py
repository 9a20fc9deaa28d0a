"""A contest's outcome: in a sentence, and in a file."""

import json
import os
from pathlib import Path

from upcard.arena.contest.ledger import Ledger
from upcard.game.errors import UpcardError
from upcard.game.shuffles import seed_hash
from upcard.report.standings import standings_csv, standings_json
from upcard.skill.standings import Standing
from upcard.support.files import write_whole
from upcard.support.text import counted


def verdict(standings: list[Standing]) -> str:
    first, tied = standings[0], standings[0].tied_with
    if not first.finished:
        return "No bot finished, so there is no winner."
    if not tied:
        return f"{first.name} wins."
    others = " and ".join(tied) if len(tied) < 3 else counted(len(tied), "other bot")
    return f"{first.name} wins on the tiebreak, tied with {others}."


def check_results_file(path: Path, history: Path) -> None:
    """Find out now, and not at the end of the contest, that the results have nowhere to go."""
    if path.suffix.lower() not in (".json", ".csv"):
        raise UpcardError(f"The results file must end in .json or .csv, and {path} does not.")
    if path == history:
        raise UpcardError(f"The results would overwrite the history. Give {path} to only one.")
    if not os.access(path.parent, os.W_OK):
        raise UpcardError(f"Cannot write {path}: its folder is missing or read-only.")


def write_results(path: Path, ledger: Ledger, standings: list[Standing]) -> None:
    if path.suffix.lower() == ".csv":
        write_whole(path, standings_csv(standings))
        return
    results = standings_json(standings) | {
        "verdict": verdict(standings),
        "rules": ledger.rules,
        "seed": ledger.seed,
        "seed_hash": seed_hash(int(ledger.seed)),
    }
    write_whole(path, json.dumps(results, indent=2) + "\n")
