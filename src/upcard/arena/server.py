"""Opening a room's two ports, and closing them cleanly."""

import asyncio
import gc
import signal
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from upcard.arena.net.addresses import own_addresses
from upcard.arena.net.listener import Listener, bind, report_loop_error, sockets_allowed
from upcard.arena.net.tcp import BotPort
from upcard.arena.room import Room
from upcard.arena.spectate import web_messages
from upcard.arena.web.site import Site
from upcard.game.errors import either
from upcard.protocol.messages import Kicked, line

_LAST_WORDS = 0.1  # seconds for the last messages to be sent before the sockets close
_EVERYWHERE = ("0.0.0.0", "::", "")

_FULL = "The server has too many connections. Try again in a moment."
_FULL_FOR_BOTS = line(Kicked("capacity_reached", _FULL))
_FULL_FOR_PAGES = f"HTTP/1.0 503 Service Unavailable\r\nRetry-After: 5\r\n\r\n{_FULL}".encode()


async def serve(room: Room) -> None:
    """Run until Ctrl-C, SIGTERM or the room's own end."""
    loop = asyncio.get_running_loop()

    def stop(*_: object) -> None:
        if not loop.is_closed():  # or else the files are being closed, which must not be cut short
            loop.call_soon_threadsafe(room.done.set)

    loop.set_exception_handler(report_loop_error)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    async with listening(room) as place:
        room.spawn(_collect_garbage())
        host = f"[{place.host}]" if ":" in place.host else place.host
        room.say(f"Watch:     {place.url}")
        room.say(f"Bots join: {host}:{place.port}")
        room.say(f"           upcard bot run mybot.py --host {place.host} --port {place.port}")
        if place.host in ("127.0.0.1", "::1", "localhost"):
            room.say("Only this machine can connect. For a room, add --host 0.0.0.0.")
        if room.settings.host in _EVERYWHERE and (others := own_addresses()[1:]):
            room.say(f"If nobody can reach {host}, try this machine's {either(others)}.")
        for sentence in room.greeting(place.url):
            room.say(sentence)
        await room.done.wait()


@asynccontextmanager
async def listening(room: Room) -> AsyncIterator[web_messages.Greeting]:
    """Open a room to bots and browsers, and give the address that they should use."""
    settings, site, port = room.settings, Site(room), BotPort(room.connect_bot)
    async with AsyncExitStack() as stack:
        await site.runner.setup()
        stack.push_async_callback(site.runner.cleanup)
        stack.callback(site.close)
        stack.push_async_callback(port.close)
        await room.open()
        stack.push_async_callback(_close, room)
        bots = stack.enter_context(bind(settings.host, settings.port, "--port"))
        pages = stack.enter_context(bind(settings.host, settings.web_port, "--web-port"))
        host = own_addresses()[0] if settings.host in _EVERYWHERE else settings.host
        greeting = site.open(host, bots.getsockname()[1], pages.getsockname()[1])
        assert site.runner.server
        listener = Listener(sockets_allowed())
        for accepting in (
            listener.accept(bots, port, _FULL_FOR_BOTS, room.drop_idle_link),
            listener.accept(pages, site.runner.server, _FULL_FOR_PAGES, site.drop_idle_connection),
        ):
            stack.push_async_callback(_cancel, room.spawn(accepting))
        room.spawn(site.keep_fresh())
        yield greeting
    if room.failure:
        raise room.failure


async def _close(room: Room) -> None:
    room.done.set()
    await room.close()
    await asyncio.sleep(_LAST_WORDS)


async def _cancel(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.wait([task])


async def _collect_garbage() -> None:
    """Look for reference cycles every 30 seconds, instead of whenever many objects are made.

    Rounds make many objects but no cycles. Only a client that leaves makes any.
    """
    gc.freeze()  # what is loaded by now lasts, and need not be searched
    gc.set_threshold(50_000)
    while True:
        await asyncio.sleep(30)
        gc.collect()
