"""Bots' TCP connections, cut into lines."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import cast

from upcard.arena.net.link import Link, Pipe
from upcard.protocol.answers import LONGEST_LINE

_LINGER = 2  # seconds


class _Batch:
    """Connections for which one job is to be done, all in a row, at the loop's next pass."""

    def __init__(self, job: Callable[["_Connection"], None]) -> None:
        self._job = job
        self._waiting: list[_Connection] = []

    def add(self, connection: "_Connection") -> None:
        if not self._waiting:
            asyncio.get_running_loop().call_soon(self._run)
        self._waiting.append(connection)

    def _run(self) -> None:
        waiting, self._waiting = self._waiting, []
        for connection in waiting:
            try:
                self._job(connection)
            except Exception as error:  # a fault of ours must not cost the others their turn
                context = {"message": "A bot's connection failed.", "exception": error}
                asyncio.get_running_loop().call_exception_handler(context)


class BotPort:
    """Makes the connections, and holds what they share.

    All the lines that arrive in one pass of the event loop are parsed together, and all replies
    are written together. Mixing the game's work with system calls would empty the processor's
    caches each time, and cost a quarter more.
    """

    def __init__(self, connect: Callable[[Pipe, str], Link]) -> None:
        self.connect = connect  #: makes the link for a new connection from this address
        self.transports: set[asyncio.Transport] = set()
        self.parsing, self.writing = _Batch(_Connection.parse), _Batch(_Connection.write)
        self.buffer = memoryview(bytearray(16_384))  # reads never overlap, so one serves all

    def __call__(self) -> "_Connection":
        return _Connection(self)

    async def close(self) -> None:
        """End every connection that lingers."""
        for transport in list(self.transports):
            transport.abort()
        await asyncio.sleep(0)


class _Connection(asyncio.BufferedProtocol):
    """One bot's socket. asyncio's streams would cost several times as much for each request."""

    def __init__(self, port: BotPort) -> None:
        self._port = port
        self._unparsed = self._unsent = b""
        self._heard = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._port.transports.add(self._transport)
        with suppress(OSError):  # else a request that follows a notice waits 40 ms for an ack
            transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        peer = transport.get_extra_info("peername") or [""]
        self._link = self._port.connect(self, peer[0])

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._port.buffer

    def buffer_updated(self, nbytes: int) -> None:
        self._heard = True
        if self._link.open:
            self._unparsed += self._port.buffer[:nbytes]
            self._port.parsing.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._port.transports.discard(self._transport)
        self._link.close()

    def send(self, lines: bytes) -> int:
        if not self._unsent:
            self._port.writing.add(self)
        self._unsent += lines
        return len(self._unsent) + self._transport.get_write_buffer_size()

    def hang_up(self) -> None:
        self.write()
        if not self._heard:
            self._transport.close()  # at once, since its file may be needed for a newcomer
        elif not self._transport.is_closing():
            # Closing with input unread would reset the connection, and could destroy our last
            # messages. So say that we have finished, and read on for a while.
            with suppress(OSError):
                self._transport.write_eof()
        asyncio.get_running_loop().call_later(_LINGER, self._transport.abort)

    def parse(self) -> None:
        link = self._link
        *lines, self._unparsed = self._unparsed.split(b"\n")
        for line in lines:
            if len(line) > LONGEST_LINE:
                self._unparsed = line
                break
            if link.open:
                link.receive(line)
        if len(self._unparsed) > LONGEST_LINE:
            link.kick("line_too_long", f"A line may hold at most {LONGEST_LINE:,} bytes.")

    def write(self) -> None:
        lines, self._unsent = self._unsent, b""
        if lines and not self._transport.is_closing():
            self._transport.write(lines)
