"""What a learner keeps from one game to the next: bankrolls, settled rounds and answers.

Every write is one transaction that adds to what is there, so two games may share the store and
a kill loses nothing settled. A store that cannot be used is left as it is: the game goes on in
memory, and ``error`` says why.
"""

import json
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Self, TypeVar

from msgspec import Struct

from upcard.game.errors import RulesError, UpcardError
from upcard.game.moves import Move, is_broke
from upcard.game.rules import Rules
from upcard.strategy.chart import Situation
from upcard.support.database import StoreError, connect, explained
from upcard.support.files import data_folder
from upcard.support.rules_file import rules_key

T = TypeVar("T")

MASTERED = 3  #: right answers in a row

_MIGRATIONS = (
    (
        # ``rules`` and ``strategy`` are JSON: see rules_key.
        """CREATE TABLE tables (
            id INTEGER PRIMARY KEY, rules TEXT NOT NULL UNIQUE, strategy TEXT NOT NULL,
            chips INTEGER NOT NULL, fresh_starts INTEGER NOT NULL, last_used REAL NOT NULL)""",
        # ``shoe`` names one shoe of one game. ``net`` and ``luck`` are in chips.
        """CREATE TABLE rounds (
            id INTEGER PRIMARY KEY, table_id INTEGER NOT NULL REFERENCES tables,
            at REAL NOT NULL, shoe TEXT NOT NULL,
            bet INTEGER NOT NULL, net INTEGER NOT NULL, luck REAL NOT NULL)""",
        # ``cost`` is per chip of ``stake``, which is 0 in a drill.
        """CREATE TABLE answers (
            id INTEGER PRIMARY KEY, table_id INTEGER NOT NULL REFERENCES tables,
            at REAL NOT NULL, kind TEXT NOT NULL, hand TEXT NOT NULL, upcard INTEGER NOT NULL,
            correct INTEGER NOT NULL, cost REAL NOT NULL, stake INTEGER NOT NULL,
            played TEXT, best TEXT)""",
    ),
)
# These rules change no play, so what was learnt at one table counts at the other.
_NOT_STRATEGY = ("chips", "min_bet", "max_bet", "seats", "shuffle", "reshuffle_below")
_MEMORY = Path(":memory:")
_INSURANCE = ("insurance", "", 1)
_SAME_STRATEGY = "table_id IN (SELECT id FROM tables WHERE strategy = ?)"


class CellRecord(Struct):
    """How one situation has been answered."""

    asked: int = 0
    wrong: int = 0
    streak: int = 0  #: right answers since the last wrong one
    cost: float = 0.0  #: of all the wrong answers, in bets

    def add(self, right: bool, cost: float) -> None:
        self.asked += 1
        self.wrong += not right
        self.streak = self.streak + 1 if right else 0
        self.cost += 0.0 if right else cost

    @property
    def mastered(self) -> bool:
        return self.streak >= MASTERED


class Leak(Struct, frozen=True):
    """One mistake at the table, with all its repeats."""

    situation: str  #: as in ``hard 16 against 10``, or ``insurance``
    played: str
    best: str
    times: int
    cost: float  #: in chips, in all


class AnswerRun(Struct, frozen=True):
    """A run of answers, one after another."""

    until: float  #: the time of the last, in seconds since 1970
    decisions: int
    right: int


class Bankroll(Struct, frozen=True):
    rules: Rules
    chips: int
    fresh_starts: int


class Progress:
    """The learner's store. ``open`` gives the user's own; one with no path is in memory."""

    def __init__(self, path: Path | None = None, error: str | None = None) -> None:
        self.path = path or _MEMORY
        self.error = error  #: why nothing is being saved
        self._db = connect(self.path, _MIGRATIONS)
        # With a write-ahead log a commit outlives a kill without a key waiting on the disk.
        with suppress(sqlite3.Error):
            self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")

    @classmethod
    def open(cls) -> Self:
        """The user's store, or, if it cannot be used, one in memory with ``error`` set."""
        try:
            return cls(data_folder() / "progress.sqlite")
        except UpcardError as error:
            return cls(error=str(error))

    @property
    def warning(self) -> str | None:
        """What to tell the player about any ``error``."""
        return self.error and f"Progress is not being saved. {self.error}"

    def close(self) -> None:
        # The last to leave folds the log in, so that the store is one file that can be copied.
        with closing(self._db), suppress(sqlite3.Error):
            self._db.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def note(
        self,
        rules: Rules,
        situation: Situation | None,
        right: bool,
        cost: float = 0.0,
        *,
        played: Move | None = None,
        best: Move | None = None,
        stake: int = 0,
    ) -> None:
        """Keep one answer. ``cost`` is in bets; only an answer at the table has a ``stake``.

        The offer of insurance has no situation.
        """
        where = (situation.kind, situation.key, situation.upcard) if situation else _INSURANCE
        self._write(
            rules,
            lambda table: self._db.execute(
                "INSERT INTO answers VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (table, time.time(), *where, right, cost, stake, played, best),
            ),
        )

    def settle(self, rules: Rules, shoe: str, bet: int, net: int, luck: float) -> int:
        """Add a settled round, and return the bankroll, which another game may have moved too."""

        def add(table: int) -> int:
            self._db.execute(
                "INSERT INTO rounds VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                (table, time.time(), shoe, bet, net, luck),
            )
            self._db.execute("UPDATE tables SET chips = chips + ? WHERE id = ?", (net, table))
            return self._chips(table)

        return self._write(rules, add)

    def bankroll(self, rules: Rules) -> int:
        """The chips to sit down with. This is a write, so a read-only store is noticed at once."""
        return self._write(rules, self._chips)

    def start_afresh(self, rules: Rules) -> int:
        """Replace a bankroll that is gone, unless another game has done so, and return it."""

        def refill(table: int) -> int:
            if is_broke(rules, self._chips(table)):
                self._db.execute(
                    "UPDATE tables SET chips = ?, fresh_starts = fresh_starts + 1 WHERE id = ?",
                    (rules.chips, table),
                )
            return self._chips(table)

        return self._write(rules, refill)

    def records(self, rules: Rules) -> dict[Situation, CellRecord]:
        """The record of each situation that has come up, in drills or at the table."""
        records: dict[Situation, CellRecord] = {}
        for kind, hand, upcard, right, cost in self._rows(
            f"SELECT kind, hand, upcard, correct, cost FROM answers WHERE {_SAME_STRATEGY}"
            " AND kind != 'insurance' ORDER BY id",
            rules_key(rules, _NOT_STRATEGY),
        ):
            records.setdefault(Situation(kind, hand, upcard), CellRecord()).add(right, cost)
        return records

    def habits(self, rules: Rules, most: int = 3) -> list[Leak]:
        """The mistakes that have cost the most chips at the table, costliest first."""
        rows = self._rows(
            "SELECT kind, hand, upcard, played, best, count(*), sum(cost * stake) AS chips"
            f" FROM answers WHERE NOT correct AND stake AND {_SAME_STRATEGY}"
            " GROUP BY kind, hand, upcard, played, best ORDER BY chips DESC LIMIT ?",
            rules_key(rules, _NOT_STRATEGY),
            most,
        )
        return [
            Leak(
                kind if kind == "insurance" else str(Situation(kind, hand, upcard)),
                "double for less" if played == best else played,
                best,
                times,
                cost,
            )
            for kind, hand, upcard, played, best, times, cost in rows
        ]

    def answer_runs(self, most: int = 8, shortest: int = 25) -> list[AnswerRun]:
        """All answers in equal runs, oldest first: one evening shows a trend, as a year does."""
        ((answers,),) = self._rows("SELECT count(*) FROM answers")
        rows = self._rows(
            "SELECT max(at), count(*), sum(correct) FROM"
            " (SELECT at, correct, ntile(?) OVER (ORDER BY id) AS run FROM answers)"
            " GROUP BY run ORDER BY run",
            max(1, min(most, answers // shortest)),
        )
        return [AnswerRun(*row) for row in rows]

    def bankrolls(self) -> list[Bankroll]:
        """One for each set of rules that has been played, the latest first."""
        rows = self._rows("SELECT rules, chips, fresh_starts FROM tables ORDER BY last_used DESC")
        bankrolls = []
        for key, chips, fresh_starts in rows:
            with suppress(RulesError):  # a newer upcard may have played by a rule that we lack
                rules = Rules().replace(**json.loads(key))
                bankrolls.append(Bankroll(rules, max(chips, 0), fresh_starts))
        return bankrolls

    def rounds(self, rules: Rules) -> list[tuple[str, int, float]]:
        """The shoe, net and luck of each round played for this bankroll, in order."""
        return self._rows(
            "SELECT shoe, net, luck FROM rounds"
            " WHERE table_id = (SELECT id FROM tables WHERE rules = ?) ORDER BY id",
            rules_key(rules),
        )

    def _rows(self, query: str, *values: object) -> list[Any]:
        return self._with_fallback(lambda: self._db.execute(query, values).fetchall())

    def _chips(self, table: int) -> int:
        (chips,) = self._db.execute("SELECT chips FROM tables WHERE id = ?", (table,)).fetchone()
        return max(int(chips), 0)  # two games can lose the same last chips

    def _write(self, rules: Rules, change: Callable[[int], T]) -> T:
        """Make a change to the row of these rules, in one transaction."""

        def commit() -> T:
            key, db = rules_key(rules), self._db
            with db:
                db.execute(
                    "INSERT INTO tables VALUES (NULL, ?, ?, ?, 0, ?)"
                    " ON CONFLICT (rules) DO UPDATE SET last_used = excluded.last_used",
                    (key, rules_key(rules, _NOT_STRATEGY), rules.chips, time.time()),
                )
                (table,) = db.execute("SELECT id FROM tables WHERE rules = ?", (key,)).fetchone()
                return change(table)

        return self._with_fallback(commit)

    def _with_fallback(self, work: Callable[[], T]) -> T:
        """Do some work on the store. If that fails, try a copy in memory, then an empty store."""
        for keep_contents in (True, False):
            try:
                with explained(self.path):
                    return work()
            except StoreError as error:
                self.error = self.error or str(error)
            with closing(self._db) as failed:
                self._db = connect(_MEMORY, _MIGRATIONS)
                if keep_contents:
                    _copy(failed, self._db)
        return work()


def _copy(source: sqlite3.Connection, target: sqlite3.Connection) -> None:
    def give_up(status: int, remaining: int, total: int) -> None:
        if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise sqlite3.OperationalError  # or the copy would wait for the lock for ever

    with suppress(sqlite3.Error):
        source.execute("PRAGMA busy_timeout = 0")
        source.backup(target, progress=give_up)
