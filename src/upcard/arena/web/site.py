"""The web side: the page's files, and WebSockets carried to and from their conversations."""

import asyncio
import logging
import socket
from contextlib import suppress
from functools import partial
from ipaddress import ip_address
from pathlib import Path

from aiohttp import WSMsgType, web
from aiohttp.http import HttpProcessingError

from upcard.arena.room import Room
from upcard.arena.spectate import web_messages
from upcard.arena.web.sockets import (
    Conversation,
    PageWatcher,
    SeatConversation,
    Spectator2015,
    Watcher,
)
from upcard.protocol.answers import LONGEST_LINE
from upcard.protocol.messages import encode

_FILES = Path(__file__).with_name("static")
# Named here, because Windows' registry may call a script plain text.
_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_REFRESH = 0.5  # seconds between leaderboards
_HEARTBEAT = 40  # seconds; aiohttp waits half as long again for the reply
_FAREWELL = 1  # seconds for last words to leave
_CLOSING = 1  # seconds for a browser to acknowledge the close


def _is_our_fault(record: logging.LogRecord) -> bool:
    """A browser that leaves early, or a bot at the wrong port, is no reason for a traceback."""
    error = record.exc_info[1] if record.exc_info else None
    return not isinstance(error, ConnectionError | HttpProcessingError)


_log = logging.getLogger(__name__)
_log.addFilter(_is_our_fault)


class Site:
    def __init__(self, room: Room) -> None:
        self.greeting: web_messages.Greeting
        self._room = room
        self._files = {
            path.relative_to(_FILES).as_posix(): path
            for path in _FILES.rglob("*")
            if path.suffix in _TYPES
        }
        self._watchers: set[Watcher] = set()
        self._state = b""
        app = web.Application()
        app.router.add_get("/{path:.*}", self._get)
        self.runner = web.AppRunner(app, access_log=None, logger=_log, shutdown_timeout=2)

    async def keep_fresh(self) -> None:
        while True:
            await asyncio.sleep(_REFRESH)
            self.refresh()

    def refresh(self) -> None:
        pages = [watcher for watcher in self._watchers if isinstance(watcher, PageWatcher)]
        old, self._state = self._state, b""
        if pages and self._latest_state() != old:
            for watcher in pages:
                watcher.outbox.put_snapshot(self._latest_state)

    def close(self) -> None:
        self.refresh()  # so that a projector is left showing the podium
        for watcher in self._watchers:
            watcher.outbox.end()

    def _latest_state(self) -> bytes:
        self._state = self._state or encode(self._room.state())
        return self._state

    async def _get(self, request: web.Request) -> web.StreamResponse:
        if request.headers.get("Upgrade", "").lower() == "websocket":
            return await self._talk(request)
        name = "index.html" if request.path == "/" else request.path.removeprefix("/static/")
        if name not in self._files:
            raise web.HTTPNotFound(text="There is no such page. The arena is at /.")
        file = self._files[name]
        kind = _TYPES[file.suffix]
        return web.Response(
            body=file.read_bytes(), content_type=kind, charset="utf-8", headers=_HEADERS
        )

    async def _talk(self, request: web.Request) -> web.StreamResponse:
        room = self._room
        if request.path == "/seat" and not (room.mode == "open" and self._is_own_page(request)):
            raise web.HTTPForbidden(text="Only the open arena's own page may take a seat.")
        ws = web.WebSocketResponse(
            heartbeat=_HEARTBEAT, max_msg_size=2 * LONGEST_LINE, compress=False, timeout=_FAREWELL
        )
        await ws.prepare(request)
        if request.path == "/seat":
            await _carry(request, ws, SeatConversation(room, request.remote or ""))
            return ws
        watcher = (
            PageWatcher(room, self.greeting, self._latest_state)
            if request.path == "/live"
            else Spectator2015(room)
        )
        self._watchers.add(watcher)
        if len(self._watchers) > (most := room.settings.limits.spectators):
            watcher.kick("capacity_reached", f"The server is full, with {most:,} spectators.")
        try:
            await _carry(request, ws, watcher)
        finally:
            self._watchers.discard(watcher)
        return ws

    def _is_own_page(self, request: web.Request) -> bool:
        """A browser lets any page open a WebSocket, but tells us truly whose page it is."""
        if request.headers.get("Origin", "").partition("://")[2].lower() != request.host.lower():
            return False
        try:
            host = request.url.host or ""
        except ValueError:
            return False
        with suppress(ValueError):
            return bool(ip_address(host))
        # A stranger's own domain can be pointed at this machine, so names must be ours.
        machine = socket.gethostname().lower()
        return host in ("localhost", machine, f"{machine}.local", self._room.settings.host.lower())


async def _carry(request: web.Request, ws: web.WebSocketResponse, talk: Conversation) -> None:
    """Move frames both ways until either side is done."""
    transport = request.transport
    if transport:
        # A large buffer would hide a slow reader from us, and show it stale cards for minutes.
        with suppress(OSError):
            transport.get_extra_info("socket").setsockopt(
                socket.SOL_SOCKET, socket.SO_SNDBUF, 65_536
            )
    sending = asyncio.create_task(
        talk.outbox.deliver(partial(ws.send_frame, opcode=WSMsgType.TEXT))
    )
    hearing = asyncio.create_task(_listen(ws, talk))
    try:
        await asyncio.wait(
            [hearing, talk.outbox.ended, sending], return_when=asyncio.FIRST_COMPLETED
        )
        talk.leave()
        talk.outbox.end()
        await asyncio.wait([sending], timeout=_FAREWELL)
    finally:
        talk.leave()
        sending.cancel()
        hearing.cancel()
        await asyncio.gather(sending, hearing, return_exceptions=True)
    with suppress(TimeoutError):
        await asyncio.wait_for(ws.close(), _CLOSING)
    if transport and transport.get_write_buffer_size():
        transport.abort()


async def _listen(ws: web.WebSocketResponse, talk: Conversation) -> None:
    async for message in ws:
        if message.type not in (WSMsgType.TEXT, WSMsgType.BINARY) or talk.outbox.ended.done():
            return
        frame = message.data.encode() if message.type is WSMsgType.TEXT else message.data
        if len(frame) > LONGEST_LINE:
            talk.kick("line_too_long", f"A frame may hold at most {LONGEST_LINE:,} bytes.")
        else:
            talk.hear(frame)
