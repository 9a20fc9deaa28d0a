"""A blocking connection to an arena, which can be opened again and again."""

import socket
import sys
from collections.abc import Generator
from contextlib import suppress
from threading import Lock

from upcard.protocol.answers import LONGEST_LINE

_TO_CONNECT = 5  # seconds
# On Windows, Ctrl-C takes effect only between reads. Elsewhere a timeout would only cost a further
# system call for each read and write.
_WAKE_EVERY = 0.5 if sys.platform == "win32" else None  # seconds
# A connection that dies without a word, as on lost Wi-Fi, is noticed after about 15 seconds.
_KEEPALIVE = {"TCP_KEEPIDLE": 5, "TCP_KEEPALIVE": 5, "TCP_KEEPINTVL": 3, "TCP_KEEPCNT": 3}


class Connection:
    """One thread reads. Any may send or hang up, and neither ever raises."""

    def __init__(self, host: str, port: int) -> None:
        self.host, self.port = host, port
        self._socket: socket.socket | None = None
        self._sending = Lock()

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def talk(self, hello: bytes) -> Generator[list[bytes], None, None]:
        """Connect, say hello, and give the lines of each read. Any failure is an ``OSError``."""
        with socket.create_connection((self.host, self.port), _TO_CONNECT) as opened:
            if opened.getsockname() == opened.getpeername():  # TCP allows it, on a free local port
                raise ConnectionRefusedError("Nothing listens there")
            opened.settimeout(_WAKE_EVERY)
            opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            opened.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            for option, value in _KEEPALIVE.items():
                with suppress(AttributeError, OSError):  # each platform has only some
                    opened.setsockopt(socket.IPPROTO_TCP, getattr(socket, option), value)
            opened.sendall(hello)
            self._socket, unfinished = opened, b""
            try:
                while data := _receive(opened):
                    lines = (unfinished + data).split(b"\n")
                    unfinished = lines.pop() if len(lines[-1]) <= LONGEST_LINE else b""
                    yield lines
            finally:
                self._socket = None

    def send(self, line: bytes) -> None:
        try:
            with self._sending:
                if opened := self._socket:
                    opened.sendall(line)
        except OSError:
            pass  # the reader finds out, after it has read the server's last words

    def hang_up(self) -> None:
        if opened := self._socket:
            with suppress(OSError):
                opened.shutdown(socket.SHUT_RDWR)


def _receive(opened: socket.socket) -> bytes:
    while True:
        try:
            return opened.recv(16_384)
        except TimeoutError as error:
            if error.errno:  # not our own timeout, but the system giving the connection up
                raise
