"""Telling a late answer from the answer to the open request, for bots that send no request ids.

Such a bot answers in order. So after a request has timed out, the next answer of that kind is
taken to be the late one, and is dropped.

That is wrong if the bot never answers the first request at all. Then its answer to the second is
dropped, the second times out, its answer to the third is dropped, and so on for ever. From here
the two cases look alike: a request timed out although an answer arrived while it was open.

To find out which it is, the server pauses: it asks the bot nothing for 1.5 times as long as that
answer seemed to take. A slow bot sends its remaining answers during the pause. A bot that sends
nothing had skipped a request, so the requests that timed out are forgotten.
"""

from collections import deque
from math import inf

from msgspec import Struct

_PAUSE = 1.5  # times as long as the last late answer took
_LONGEST_PAUSE = 10  # timeouts


class Asked(Struct, frozen=True, gc=False):
    """A request that has been sent."""

    id: int
    alias: str  #: of the answer
    at: float


class LateAnswers:
    """The requests that timed out and may yet be answered, oldest first."""

    def __init__(self, timeout: float) -> None:
        self._requests: deque[Asked] = deque()
        self._longest_pause = timeout * _LONGEST_PAUSE
        self._last_answer_at = self._pause_until = -inf
        self._may_have_skipped = False

    def expect(self, request: Asked) -> None:
        """This request has ended without its answer."""
        self._requests.append(request)
        self._may_have_skipped = self._last_answer_at >= request.at

    def match(self, alias: str, now: float) -> Asked | None:
        """The request that this answer is late for, if there is one."""
        if not self._requests or all(request.alias != alias for request in self._requests):
            return None
        while (request := self._requests.popleft()).alias != alias:
            pass  # the bot skipped that one, since it has moved on to another kind of request
        self._last_answer_at = now
        self._pause_until = now + min((now - request.at) * _PAUSE, self._longest_pause)
        return request

    def may_ask(self, now: float) -> bool:
        """False during a pause."""
        if self._may_have_skipped and self._requests:
            if now < self._pause_until:
                return False
            self._requests.clear()
        return True
