"""What a contest tells its own page. The two ship together, so none of this is a promise."""

from typing import Any, Literal

from msgspec import field

from upcard.arena.spectate.web_messages import Leader
from upcard.protocol.messages import Message, Wire


class HeatState(Wire):
    name: str
    rules: dict[str, Any]
    rounds: int
    leaders: list[Leader]  #: empty until the heat begins


class ContestState(Message, kw_only=True):
    alias = "contest"
    id: str
    phase: Literal["lobby", "running", "over"]
    deal: Literal["duplicate", "separate"] = "separate"
    rounds: int  #: for each bot, in all the heats together
    start_with: int | None
    seed_hash: str
    seed: str | None  #: shown at the end
    tiebreak: str  #: a sentence, announced from the start
    table: str  #: the id of the table that replays the entrants' latest rounds
    leaders: list[Leader]  #: best first; in the lobby, in order of arrival
    unit: str = "chips a round"  #: what the leaders' results are measured in
    heats: list[HeatState] = field(default_factory=list)  #: empty without ``--heats``
    heat: int = 0  #: the index of the heat in play
    played: float = 0  #: the share of the contest that has been played, from 0 to 1
    estimate: float | None = None  #: seconds of play still to come
    length: str = ""  #: the estimate as a sentence
    notice: str = ""  #: a sentence on anything unusual, such as waiting for bots to come back
    resumed: bool = False  #: it has been resumed, and some bots have not yet come back
    awaited: list[str] = field(default_factory=list)  #: who holds the room up, worst first
    common_rounds: int = 0  #: the rounds of this heat that an early end would rank everyone on
    parting: Wire | None = None  #: a round that two of the leaders played differently
    verdict: str = ""  #: at the end, a sentence that names the winner and any tie
    feedback: bool = False  #: the results page and each bot's feedback page can be fetched
