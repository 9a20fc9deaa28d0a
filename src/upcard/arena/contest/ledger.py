"""What a contest keeps on disk, so that it can go on after a crash.

The history is the only record of rounds. The ledger holds the rest, and is replaced whole.
"""

import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, field

from upcard.game.errors import UpcardError
from upcard.game.rules import Rules
from upcard.support.database import explained
from upcard.support.files import data_folder, read_text, reason, write_whole

VERSION = 1

_Port = Annotated[int, Meta(ge=0, le=65_535)]


class Entry(Struct):
    name: str
    key: str | None  #: the hash of its token
    address: str
    time_left: float
    unfinished: str = ""  #: why, once it is so


class Ledger(Struct, kw_only=True):
    version: int = VERSION
    id: str
    rules: dict[str, Any]
    rounds: Annotated[int, Meta(gt=0)]
    seed: Annotated[str, Meta(pattern="^[0-9]{1,39}$")]
    secret: str
    history: str
    results: str | None
    timeout: Annotated[float, Meta(gt=0)]
    time_bank: float | None  #: None leaves it to the size of the field
    start_with: int | None
    # Where it last listened, which is where the bots will look for it again.
    host: str = "127.0.0.1"
    port: _Port = 8000
    web_port: _Port = 8001
    entries: list[Entry] = field(default_factory=list)  #: empty until the start

    @property
    def path(self) -> Path:
        return _folder() / f"{self.id}.json"

    def text(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self).decode()) + "\n"

    def save(self) -> None:
        write_whole(self.path, self.text())

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keep a second server off this contest. SQLite's lock is portable, and dies with us."""
        lock = self.path.with_suffix(".lock")
        with explained(lock), closing(sqlite3.connect(lock, timeout=1)) as db:
            try:
                db.execute("PRAGMA journal_mode = OFF")
                db.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                    raise UpcardError("The last contest is still open. Stop it first.") from None
                raise
            yield
        with suppress(OSError):
            lock.unlink()


def new_ledger(
    rules: Rules, seed: int, history: Path | None, results: Path | None, **terms: Any
) -> Ledger:
    id = f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{secrets.token_hex(2)}"
    return Ledger(
        id=id,
        rules=rules.as_dict(),
        seed=str(seed),
        secret=secrets.token_hex(8),
        history=str((history or _folder() / f"{id}.jsonl").resolve()),
        results=str(results.resolve()) if results else None,
        **terms,
    )


def latest_ledger() -> Ledger:
    """The contest that was last at work. One that never left its lobby has no ledger on disk."""
    path = max(_folder().glob("*.json"), key=lambda path: path.stat().st_mtime, default=None)
    if path is None:
        raise UpcardError(
            f"There is no contest to resume: none has been started in {_folder()}."
            " Leave out --resume to open a new one."
        )
    return read_ledger(path)


def read_ledger(path: Path) -> Ledger:
    text = read_text(path, "contest")
    try:
        version = msgspec.json.decode(text, type=dict).get("version")
        if type(version) is int and version > VERSION:
            raise UpcardError(f"{path} was saved by a newer upcard. Upgrade upcard to resume it.")
        return msgspec.json.decode(text, type=Ledger)
    except msgspec.DecodeError as error:
        raise UpcardError(
            f"{path} is damaged ({error}) and has been left as it is."
            " Mend it, or leave out --resume to open a new contest."
        ) from None


def _folder() -> Path:
    folder = data_folder() / "contests"
    try:
        folder.mkdir(mode=0o700, exist_ok=True)  # a ledger holds the seed and the secret
    except OSError as error:
        raise UpcardError(
            f"Cannot make the folder {folder}: {reason(error)}."
            " Set UPCARD_HOME to a folder that you can write to."
        ) from None
    return folder
