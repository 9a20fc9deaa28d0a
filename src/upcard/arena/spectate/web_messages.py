"""What the server tells its own page. The two ship together, so none of this is a promise.

The page watches on the WebSocket ``/live``. It sends ``watch`` with ``tables`` (up to
``MOST_WATCHED`` ids, replacing the last list) and, for an organiser, ``start`` with ``secret``.
Every message to it is a whole snapshot, so a page that falls behind just gets the latest.

To play, it opens ``/seat`` and speaks the bot protocol there, one message a frame. Its ``hello``
may name a ``tableId``; it may send ``hint``; and it is also sent ``Hint`` and ``Verdict``.
"""

from importlib import import_module
from typing import Any, Literal

from upcard.protocol.messages import Message, Wire

MOST_WATCHED = 12

PlayerKind = Literal["bot", "person", "house"]


class Greeting(Message):
    alias = "arena"
    mode: Literal["open", "contest"]
    rules: dict[str, Any]
    preset: str | None
    host: str  #: the address to share; a loopback one means that only this machine can join
    port: int
    web_port: int
    pace: float
    coach: bool


class Leader(Wire):
    """A leaderboard's row, in chips a round. ``low`` to ``high`` is the 95% interval."""

    rank: int
    name: str
    kind: PlayerKind
    rounds: int
    chips: int
    raw: float
    adjusted: float
    low: float | None
    high: float | None
    status: Literal["playing", "waiting", "away", "finished", "unfinished"] = "playing"
    note: str = ""  #: why it is unfinished
    tied: bool = False  #: it cannot be told apart from the first row of its tier


class ListedSeat(Wire):
    name: str
    kind: PlayerKind


Sitter = ListedSeat  # the old name


class Listing(Wire):
    id: str
    title: str
    seats: list[ListedSeat]


class LobbyState(Message):
    alias = "lobby"
    tables: list[Listing]  #: the oldest few
    table_count: int
    player_count: int
    leaders: list[Leader]


class ContestState(Message):
    alias = "contest"
    phase: Literal["lobby", "running", "over"]
    rounds: int
    start_with: int | None
    seed_hash: str
    seed: str | None  #: shown at the end
    tiebreak: str  #: a sentence, announced from the start
    table: str  #: the id of the table that replays the entrants' latest rounds
    leaders: list[Leader]  #: best first; in the lobby, in order of arrival
    verdict: str = ""  #: at the end, a sentence that names the winner and any tie


class TableClosed(Message):
    alias = "table_closed"
    id: str


class Hint(Message):
    alias = "hint"
    request_id: int
    move: str
    why: str


class Verdict(Message):
    """The coach on the move just made."""

    alias = "verdict"
    mistake: bool
    text: str


def leaders(standings: Any, players: Any) -> list[Leader]:
    """The old name of ``leaderboard``, until its callers have moved."""
    rows: list[Leader] = import_module("upcard.arena.spectate.leaderboard").leaderboard(
        standings, players
    )
    return rows
