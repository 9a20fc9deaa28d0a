"""A ranking by adjusted result, with the pairs of bots that are too close to tell apart."""

from collections.abc import Mapping
from itertools import combinations
from math import hypot
from typing import Any

from msgspec import Struct

from upcard.skill.score import Estimate, Score

#: What a contest announces before it starts.
TIEBREAK = (
    "Bots that cannot be told apart are shown as tied. A tie is broken by the higher adjusted"
    " result, then by the higher raw result, then by the earlier entry."
)


class Standing(Struct, frozen=True):
    """One line of a ranking. Results are in chips a round."""

    name: str
    rank: int
    rounds: int
    raw: Estimate
    adjusted: Estimate
    average_bet: float
    finished: bool = True
    note: str = ""
    tied_with: tuple[str, ...] = ()  #: the bots that it cannot be told apart from, best first

    @property
    def place(self) -> str:
        """``1``, or ``1=`` in a tie; a dash for a bot that did not finish."""
        return f"{self.rank}{'=' if self.tied_with else ''}" if self.finished else "-"

    @property
    def share_of_bet(self) -> float | None:
        """The adjusted result for each chip bet, which compares bots that bet differently."""
        return self.adjusted.mean / self.average_bet if self.average_bet else None

    def as_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "rank": self.rank,
            "rounds": self.rounds,
            "raw": self.raw.as_dict(),
            "adjusted": self.adjusted.as_dict(),
            "average_bet": self.average_bet,
            "share_of_bet": self.share_of_bet,
            "finished": self.finished,
            "note": self.note,
            "tied_with": list(self.tied_with),
        }


def rank(
    scores: Mapping[str, Score],
    unfinished: Mapping[str, str] | None = None,
    *,
    tiebreak: bool = False,
) -> list[Standing]:
    """Rank named scores, given in order of entry. Every pair is compared, so keep to hundreds.

    ``unfinished`` says why each such bot stopped; they come last. Equal results share a rank,
    unless ``tiebreak`` applies ``TIEBREAK``.
    """
    notes = unfinished or {}
    raw = {name: score.raw for name, score in scores.items()}
    adjusted = {name: score.adjusted for name, score in scores.items()}

    def merit(name: str) -> tuple[float, ...]:
        results = [adjusted[name], raw[name]] if tiebreak else [adjusted[name]]
        # Equal results may differ in their last digits, if they were summed in another order.
        means = [-float(f"{result.mean:.10g}") for result in results]
        return name in notes, not scores[name].rounds, *means

    merits = {name: merit(name) for name in scores}
    order = sorted(scores, key=merits.__getitem__)
    ties = _ties({name: adjusted[name] for name in order if name not in notes})
    ranks: dict[tuple[float, ...], int] = {}
    return [
        Standing(
            name,
            place if tiebreak else ranks.setdefault(merits[name], place),
            scores[name].rounds,
            raw[name],
            adjusted[name],
            scores[name].average_bet,
            name not in notes,
            notes.get(name, ""),
            tuple(ties.get(name, ())),
        )
        for place, name in enumerate(order, 1)
    ]


def _ties(results: Mapping[str, Estimate]) -> dict[str, list[str]]:
    """Who cannot be told from whom, so that all the differences claimed hold together at 95%.

    If each pair were tested at 95%, thirty identical bots would show about twenty differences.
    """
    from statistics import NormalDist

    pairs = list(combinations(results, 2))
    z = NormalDist().inv_cdf(1 - 0.025 / max(len(pairs), 1))
    margins = {name: result.margin(z) for name, result in results.items()}
    ties: dict[str, list[str]] = {name: [] for name in results}
    for one, other in pairs:
        a, b = margins[one], margins[other]
        if a is None or b is None or abs(results[one].mean - results[other].mean) <= hypot(a, b):
            ties[one].append(other)
            ties[other].append(one)
    return ties
