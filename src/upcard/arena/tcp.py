"""A bot's TCP connection, cut into lines."""

import asyncio
import socket
from contextlib import suppress
from typing import cast

from upcard.arena.link import Link
from upcard.arena.room import Room
from upcard.protocol.answers import LONGEST_LINE

_LINGER = 2  # seconds


class BotConnection(asyncio.BufferedProtocol):
    """A bare protocol, because streams would cost several times as much for each request."""

    # A plain Protocol allocates 256 kB for every read. Reads never overlap, so one buffer does.
    _buffer = memoryview(bytearray(16_384))

    def __init__(self, room: Room) -> None:
        self._room = room
        self._unfinished = b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        with suppress(OSError):  # else a request that follows a notice waits 40 ms for an ack
            transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        peer = transport.get_extra_info("peername") or [""]
        self._link = Link(self._room, self, peer[0])
        self._room.connect(self._link)

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        link = self._link
        if not link.open:
            return
        *lines, self._unfinished = (self._unfinished + self._buffer[:nbytes]).split(b"\n")
        for line in lines:
            if len(line) > LONGEST_LINE:
                self._unfinished = line
                break
            if link.open:
                link.receive(line)
        if len(self._unfinished) > LONGEST_LINE:
            link.kick("line_too_long", f"A line may hold at most {LONGEST_LINE:,} bytes.")

    def connection_lost(self, exc: Exception | None) -> None:
        self._link.close()

    def send(self, lines: bytes) -> int:
        if not self._transport.is_closing():
            self._transport.write(lines)
        return self._transport.get_write_buffer_size()

    def hang_up(self) -> None:
        # Closing with input unread would reset the connection, and could destroy our last words.
        if not self._transport.is_closing():
            with suppress(OSError):
                self._transport.write_eof()
        asyncio.get_running_loop().call_later(_LINGER, self._transport.abort)
