"""A match's result for a terminal: the ranking, then what each bot should mend."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from rich.console import RenderableType
from rich.text import Text

from upcard.report.mistakes import mistakes_table
from upcard.report.standings import standings_table
from upcard.skill.mistakes import Mistakes
from upcard.skill.standings import Standing


class Remarks(Struct, frozen=True):
    """What there is to say of one bot, beside its line in the ranking."""

    mistakes: Mistakes
    traceback: Sequence[str]
    warnings: Sequence[str]


def match_report(
    heading: str,
    standings: Sequence[Standing],
    remarks: Mapping[str, Remarks],
    top: int,
    replayable: bool,
) -> Iterator[RenderableType]:
    """Each bot's ``top`` mistakes are listed. If they are ``replayable``, so is a round of each."""
    yield Text(f"{heading}\n")
    yield standings_table(standings)
    for standing in standings:
        if parts := list(_about(remarks[standing.name], top, replayable)):
            yield Text(f"\n{standing.name}", "bold")
            yield from parts


def _about(remarks: Remarks, top: int, replayable: bool) -> Iterator[RenderableType]:
    yield from (Text(f"  {line}", "red") for line in remarks.traceback)
    yield from (Text(warning, "yellow") for warning in remarks.warnings)
    if remarks.mistakes.decisions:
        yield Text(remarks.mistakes.summary)
    if remarks.mistakes.times:
        yield mistakes_table(remarks.mistakes, top, replayable)
