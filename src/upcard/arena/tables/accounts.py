"""Names, chips and scores of the players who hold a token, kept across restarts.

Whatever a player is told is saved first, so killing the server loses nothing that anyone knows.
To make that cheap, all the tables that end a round in one pass of the event loop share one
transaction, and SQLite does not wait for the disk. A power cut may lose the last few seconds.
"""

import asyncio
import time
from collections.abc import Callable
from contextlib import ExitStack
from hashlib import sha256
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from upcard.arena.player import Player
from upcard.game.errors import UpcardError
from upcard.game.rules import Rules
from upcard.skill.score import Score
from upcard.support.database import StoreError, connect, explained
from upcard.support.files import reason
from upcard.support.rules_file import rules_key

_MIGRATIONS = [
    [
        "CREATE TABLE players (key TEXT PRIMARY KEY, name TEXT NOT NULL COLLATE NOCASE,"
        " named INTEGER NOT NULL, last_seen REAL NOT NULL)",
        "CREATE INDEX players_by_name ON players (name)",
        "CREATE TABLE bankrolls (key TEXT NOT NULL, rules TEXT NOT NULL, chips INTEGER NOT NULL,"
        " score TEXT NOT NULL, PRIMARY KEY (key, rules))",
    ]
]
_NAME_KEPT = 24 * 60 * 60  # seconds for which an absent player's name stays reserved
_RETRY = 5  # seconds after a failed write
_LOCK_WAIT = 1  # seconds, for an arena that is just stopping

_encode = msgspec.json.Encoder().encode


class Accounts:
    """A store that fails after it has opened stops no table: ``warn`` is told, and play goes on."""

    def __init__(self, path: Path, rules: Rules) -> None:
        self.warn: Callable[[str], None] = print
        self._path, self._chips, self._rules = path, rules.chips, rules_key(rules)
        # What is still to be written, by key.
        self._names: dict[str, Player] = {}
        self._bankrolls: dict[str, Player] = {}
        self._void: set[str] = set()
        self._last_error, self._retry_at = "", 0.0
        with ExitStack() as stack:
            stack.callback(_claim(path, self._rules).release)
            self._db = connect(path, _MIGRATIONS)
            stack.callback(self._db.close)
            with explained(path):
                self._db.execute("PRAGMA journal_mode = WAL")
                self._db.execute("PRAGMA synchronous = NORMAL")
                self._db.execute("PRAGMA busy_timeout = 250")  # milliseconds; the tables wait too
            self._resources = stack.pop_all()

    def find(self, key: str) -> Player | None:
        if key in self._void:
            return None
        if unsaved := self._bankrolls.get(key) or self._names.get(key):
            return unsaved
        try:
            return self._read(key)
        except StoreError as error:
            self._report(error)
            return None

    def reserves(self, name: str) -> bool:
        query = "SELECT 1 FROM players WHERE name = ? AND named AND last_seen > ?"
        try:
            with explained(self._path):
                return bool(self._db.execute(query, (name, time.time() - _NAME_KEPT)).fetchone())
        except StoreError as error:
            self._report(error)
            return False

    def keep_name(self, player: Player) -> None:
        """Save the player's token and name now, and that it has just been seen."""
        if player.key:
            self._names[player.key] = player
        self.save()

    def keep_chips(self, player: Player) -> None:
        """Note that the player's chips and score have changed. Then await ``saved``."""
        if player.key:
            self._bankrolls[player.key] = player

    def void(self, key: str) -> None:
        """Delete a bankroll now, and its token too if that has no other."""
        self._names.pop(key, None)
        self._bankrolls.pop(key, None)
        self._void.add(key)
        self.save()

    async def saved(self) -> None:
        """Wait for the loop's next pass, in which everything noted so far is saved."""
        await asyncio.sleep(0)
        self.save()  # the first table to come here saves for them all

    def save(self) -> None:
        if (self._bankrolls or self._names or self._void) and time.monotonic() >= self._retry_at:
            try:
                self._write()
            except StoreError as error:
                self._retry_at = time.monotonic() + _RETRY
                self._report(error)

    def close(self) -> None:
        with self._resources:
            self._write()

    def _read(self, key: str) -> Player | None:
        with explained(self._path):
            row = self._db.execute(
                "SELECT name, named, chips, score FROM players LEFT JOIN bankrolls"
                " ON bankrolls.key = players.key AND rules = ? WHERE players.key = ?",
                (self._rules, key),
            ).fetchone()
        if row is None:
            return None
        name, named, chips, score = row
        player = Player(name, "bot", self._chips, key=key, named=bool(named))
        if chips is not None:
            try:
                player.chips, player.score = chips, msgspec.json.decode(score, type=Score)
            except msgspec.DecodeError as error:
                raise StoreError(f"{self._path} has a damaged score for {name}: {error}.") from None
        return player

    def _write(self) -> None:
        with explained(self._path), self._db as db:
            for key, player in self._names.items():
                row = key, player.name, player.named, time.time()
                db.execute("REPLACE INTO players VALUES (?, ?, ?, ?)", row)
            db.executemany(
                "INSERT INTO bankrolls VALUES (?, ?, ?, ?)"
                " ON CONFLICT (key, rules)"
                " DO UPDATE SET chips = excluded.chips, score = excluded.score",
                [
                    (key, self._rules, player.chips, _encode(player.score.for_storage()).decode())
                    for key, player in self._bankrolls.items()
                ],
            )
            for key in self._void:
                db.execute("DELETE FROM bankrolls WHERE key = ? AND rules = ?", (key, self._rules))
                db.execute(
                    "DELETE FROM players WHERE key = :key"
                    " AND NOT EXISTS (SELECT 1 FROM bankrolls WHERE key = :key)",
                    {"key": key},
                )
        self._names, self._bankrolls, self._void, self._last_error = {}, {}, set(), ""

    def _report(self, error: StoreError) -> None:
        if str(error) != self._last_error:
            self._last_error = str(error)
            self.warn(f"Warning: the tables play on, but chips may not be kept. {error}")


def _claim(path: Path, rules_key: str) -> FileLock:
    """Keep a second arena from the same bankrolls. One with other rules has its own."""
    name = f"{path.stem}-{sha256(rules_key.encode()).hexdigest()[:12]}.lock"
    lock = FileLock(path.with_name(name), timeout=_LOCK_WAIT, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise UpcardError(
            f"Another arena with these rules is keeping its players' chips in {path}."
            " Stop it first, or set UPCARD_HOME to another folder for this one."
        ) from None
    except OSError as error:
        raise UpcardError(
            f"Cannot write in {path.parent}: {reason(error)}."
            " Set UPCARD_HOME to a folder that you can write to."
        ) from None
    return lock
