"""Frames on their way to one browser. Adding one never waits, so no table waits for it."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from time import monotonic

#: Makes a frame of the present state, at the moment when it is to be sent.
Snapshot = Callable[[], bytes]

_SNAPSHOT_GAP = 0.04  # seconds; more than 25 snapshots a second would not be seen


class Outbox:
    def __init__(self) -> None:
        self.queued = 0  #: bytes
        self._frames: deque[bytes | Snapshot] = deque()
        self._snapshots: dict[Snapshot, None] = {}
        self._wake = asyncio.Event()
        self.ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._behind = False

    def put(self, frame: bytes) -> None:
        self._frames.append(frame)
        self.queued += len(frame)
        self._wake.set()

    def put_change(self, frame: bytes, snapshot: Snapshot, backlog: int) -> None:
        """Queue one of a run of changes. Past the ``backlog``, a snapshot replaces them all."""
        if self._behind:
            return
        self.put(frame)
        if self.queued > backlog:
            self._frames, self.queued, self._behind = deque([snapshot]), 0, True

    def put_snapshot(self, snapshot: Snapshot) -> None:
        """Send the state as it is when its turn comes, once, however often it has changed."""
        self._snapshots[snapshot] = None
        self._wake.set()

    def end(self) -> None:
        if not self.ended.done():
            self.ended.set_result(None)
        self._wake.set()

    async def deliver(self, send: Callable[[bytes], Awaitable[None]]) -> None:
        """Send frames as they come, until ``end`` is called and none is left."""
        sent: dict[Snapshot, None] = {}
        next_allowed = 0.0  # when the snapshots last sent may be sent again
        while not self.ended.done() or self._wake.is_set():
            await self._wake.wait()
            self._wake.clear()
            while self._frames:
                frame = self._frames.popleft()
                if isinstance(frame, bytes):
                    self.queued -= len(frame)
                else:
                    frame, self._behind = frame(), False
                await send(frame)
            if monotonic() < next_allowed and not sent.keys().isdisjoint(self._snapshots):
                await asyncio.sleep(next_allowed - monotonic())
            if self._snapshots:
                sent, self._snapshots, next_allowed = (
                    self._snapshots,
                    {},
                    monotonic() + _SNAPSHOT_GAP,
                )
                for snapshot in sent:
                    await send(snapshot())
