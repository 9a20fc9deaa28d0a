"""Keeping a late answer from answering a later request, for bots that send no ids.

Such a bot answers in order, so an answer belongs to the oldest request of its kind that is still
owed one. That alone would never let a bot recover from skipping an answer: each of its answers
would be taken for the one before. So when a request times out although an answer came, the bot is
left unasked for longer than that answer seemed to take. A slow bot pays its debt in the silence;
one that stays silent had skipped, and is forgiven.
"""

from collections import deque
from math import inf

from msgspec import Struct

_PATIENCE = 1.5  # times the lateness last seen
_LONGEST_SILENCE = 10  # timeouts


class Asked(Struct, frozen=True, gc=False):
    id: int
    alias: str  #: of the answer
    at: float


class Owed:
    """The requests that timed out and may yet be answered."""

    def __init__(self, timeout: float) -> None:
        self._requests: deque[Asked] = deque()
        self._longest_silence = timeout * _LONGEST_SILENCE
        self._paid_at = self._silent_until = -inf
        self._in_doubt = False

    def add(self, request: Asked) -> None:
        self._requests.append(request)
        self._in_doubt = self._paid_at >= request.at

    def pay(self, alias: str, now: float) -> Asked | None:
        """The request that this answer is late for, if there is one."""
        if not self._requests or all(request.alias != alias for request in self._requests):
            return None
        while (request := self._requests.popleft()).alias != alias:
            pass  # skipped: the bot has moved on to another kind of question
        self._paid_at = now
        self._silent_until = now + min((now - request.at) * _PATIENCE, self._longest_silence)
        return request

    def forgive(self) -> None:
        """The bot is in step, so nothing older will come."""
        self._requests.clear()

    def may_ask(self, now: float) -> bool:
        if self._in_doubt and self._requests:
            if now < self._silent_until:
                return False
            self.forgive()
        return True
