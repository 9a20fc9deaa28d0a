"""How well one cell of the chart is known, and when a missed one should be asked again."""

from datetime import date, timedelta

from msgspec import Struct

MASTERED = 3  #: right answers in a row

# A missed hand is due the next day. Each time that it is then answered right, the gap grows.
_DAYS_BETWEEN_REVIEWS = (1, 3, 7)


class CellRecord(Struct):
    asked: int = 0
    wrong: int = 0
    streak: int = 0  #: right answers since the last wrong one
    cost: float = 0.0  #: of all the wrong answers, in bets
    due: date | None = None  #: the day from which it should be asked again
    reviews: int = (
        0  #: how many times it has come due, and been answered right, since it was missed
    )

    def add(self, right: bool, cost: float, day: date) -> None:
        self.asked += 1
        if right:
            self.streak += 1
            if not self.is_due(day):
                return
            self.reviews += 1
        else:
            self.wrong += 1
            self.cost += cost
            self.streak = self.reviews = 0
        gaps = _DAYS_BETWEEN_REVIEWS[self.reviews :]
        self.due = day + timedelta(gaps[0]) if gaps else None

    @property
    def mastered(self) -> bool:
        return self.streak >= MASTERED

    @property
    def missed(self) -> bool:
        """It has been answered wrong, and has not been mastered since."""
        return self.wrong > 0 and not self.mastered

    def is_due(self, day: date) -> bool:
        return self.due is not None and self.due <= day
