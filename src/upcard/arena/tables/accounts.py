"""Names, chips and scores of the players who hold a token, kept across restarts."""

import asyncio
import time
from pathlib import Path

import msgspec
from msgspec.structs import replace

from upcard.arena.player import Player
from upcard.game.rules import Rules
from upcard.skill.score import Score
from upcard.support.database import StoreError, connect, explained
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

_Row = tuple[str, str, bool, int, str]


class Accounts:
    """Reads are single look-ups. Writes go to a thread, so that no table waits on the disk."""

    def __init__(self, path: Path, rules: Rules) -> None:
        self._path, self._chips, self._rules = path, rules.chips, rules_key(rules)
        self._writer = connect(path, _MIGRATIONS)
        with explained(path):
            self._writer.execute("PRAGMA journal_mode = WAL")  # readers never wait for the writer
        self._reader = connect(path, _MIGRATIONS)

    def find(self, key: str) -> Player | None:
        with explained(self._path):
            row = self._reader.execute(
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

    def reserves(self, name: str) -> bool:
        with explained(self._path):
            query = "SELECT 1 FROM players WHERE name = ? AND named AND last_seen > ?"
            return bool(self._reader.execute(query, (name, time.time() - _NAME_KEPT)).fetchone())

    async def save(self, players: list[Player], void: list[str]) -> None:
        """Store these players, and delete those with the ``void`` keys, in one transaction."""
        rows = [(p.key, p.name, p.named, p.chips, _as_json(p.score)) for p in players if p.key]
        await asyncio.to_thread(self._write, rows, void)

    def close(self) -> None:
        self._reader.close()
        self._writer.close()

    def _write(self, rows: list[_Row], void: list[str]) -> None:
        now = time.time()
        with explained(self._path), self._writer as db:
            db.executemany(
                "REPLACE INTO players VALUES (?, ?, ?, ?)",
                [(key, name, named, now) for key, name, named, _, _ in rows],
            )
            db.executemany(
                "REPLACE INTO bankrolls VALUES (?, ?, ?, ?)",
                [(key, self._rules, chips, score) for key, _, _, chips, score in rows],
            )
            db.executemany(
                "DELETE FROM bankrolls WHERE key = ? AND rules = ?",
                [(k, self._rules) for k in void],
            )
            db.executemany(
                "DELETE FROM players WHERE key = :key"
                " AND NOT EXISTS (SELECT 1 FROM bankrolls WHERE key = :key)",
                [{"key": key} for key in void],
            )


def _as_json(score: Score) -> str:
    # The baseline is learnt afresh at each table, so it is not worth keeping.
    return msgspec.json.encode(replace(score, table="", habits=None)).decode()
