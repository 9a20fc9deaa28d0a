"""What the server tells its own page. The two ship together, so none of this is a promise.

The page watches on the WebSocket ``/live``. Most of what it is sent there is a whole snapshot, so
a page that falls behind just gets the latest. A table's snapshot is in ``table_snapshot.py``, and
a contest's in ``contest/state.py``. The page sends:

- ``watch``, with up to ``MOST_WATCHED`` ids in ``tables``, which replace the last list;
- ``organise``, with the organiser's ``secret``, an ``action`` and perhaps an entrant's ``name``.

To play, it opens ``/seat`` and speaks the bot protocol there, one message a frame. Its ``hello``
may name a ``tableId``. It may also send ``hint``, ``back`` (deal me in again) and ``leave``, and it
is also sent the messages at the end of this file.

On either socket it sends ``ping`` every second, and takes a lack of ``pong`` for a dead connection.
"""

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


class Listing(Wire):
    id: str
    title: str
    seats: list[ListedSeat]


class LobbyState(Message):
    alias = "lobby"
    tables: list[Listing]  #: all of them, oldest first
    table_count: int
    player_count: int
    leaders: list[Leader]


class TableClosed(Message):
    alias = "table_closed"
    id: str


class Pong(Message):
    alias = "pong"


class Organised(Message):
    """The secret was right, and what the organiser asked for has been done."""

    alias = "organised"


class TimeLeft(Message):
    """Follows a request that is put to a person again. Its clock did not stop meanwhile."""

    alias = "time_left"
    request_id: int
    seconds: float


class Missed(Message):
    """A person's time ran out."""

    alias = "missed"
    kind: Literal["bet", "play", "insurance", "surrender"]
    played: str | None  #: the move that the table made for them


class SittingOut(Message):
    """The table deals without this person until they send ``back``."""

    alias = "sitting_out"


class Result(Message):
    """How a person's round ended, and why."""

    alias = "result"
    text: str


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
