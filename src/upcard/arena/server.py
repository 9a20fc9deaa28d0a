"""Opening a room's two ports, and closing them cleanly."""

import asyncio
import errno
import gc
import signal
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from aiohttp import web

from upcard.arena.net.tcp import BotPort
from upcard.arena.room import Room
from upcard.arena.spectate import web_messages
from upcard.arena.web.site import Site
from upcard.game.errors import UpcardError, quote
from upcard.support.files import reason
from upcard.support.rules_file import preset_name

_BACKLOG = 4096  # a whole room may connect in the same instant
_LAST_WORDS = 0.1  # seconds for the last messages to be sent before the sockets close
_EVERYWHERE = ("0.0.0.0", "::", "")


async def serve(room: Room) -> None:
    """Run until Ctrl-C, SIGTERM or the room's own end."""
    loop = asyncio.get_running_loop()

    def stop(*_: object) -> None:
        if not loop.is_closed():  # or else the files are being closed, which must not be cut short
            loop.call_soon_threadsafe(room.done.set)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    _allow_more_sockets()
    async with listening(room) as place:
        room.spawn(_collect_garbage())
        host = f"[{place.host}]" if ":" in place.host else place.host
        address = f"http://{host}:{place.web_port}/"
        room.say(f"Watch:     {address}")
        room.say(f"Bots join: {host}:{place.port}")
        room.say(f"           upcard bot run mybot.py --host {place.host} --port {place.port}")
        if place.host in ("127.0.0.1", "::1", "localhost"):
            room.say("Only this machine can connect. For a room, add --host 0.0.0.0.")
        for line in room.greeting(address):
            room.say(line)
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
        bots = _bind(settings.host, settings.port, "--port")
        server = await asyncio.get_running_loop().create_server(port, sock=bots, backlog=_BACKLOG)
        stack.callback(server.close)
        pages = _bind(settings.host, settings.web_port, "--web-port")
        site.greeting = web_messages.Greeting(
            room.mode,
            settings.rules.as_dict(),
            preset_name(settings.rules),
            _own_address() if settings.host in _EVERYWHERE else settings.host,
            bots.getsockname()[1],
            pages.getsockname()[1],
            settings.pace,
            settings.coach,
        )
        await web.SockSite(site.runner, pages, backlog=_BACKLOG).start()
        room.spawn(site.keep_fresh())
        yield site.greeting
    if room.failure:
        raise room.failure


async def _close(room: Room) -> None:
    room.done.set()
    await room.close()
    await asyncio.sleep(_LAST_WORDS)


def _bind(host: str, port: int, option: str) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except (OSError, UnicodeError, TypeError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            message = (
                f"Port {port} is already in use. Stop what uses it, or choose another {option}."
            )
        elif code == errno.EACCES and isinstance(error, OSError):
            message = f"Cannot listen on port {port}: {reason(error)}. Choose another {option}."
        else:
            message = f"{quote(host)} is not an address of this machine. Try --host 0.0.0.0."
        raise UpcardError(message) from None


def _own_address() -> str:
    """The address by which the rest of the network knows this machine."""
    import ifaddr

    addresses = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips]
    usable = [a for a in addresses if isinstance(a, str) and not a.startswith(("127.", "169.254."))]
    # Containers and virtual machines mostly take 172.16/12, which no guest can reach.
    return min(usable, key=lambda address: address.startswith("172."), default="127.0.0.1")


async def _collect_garbage() -> None:
    """Look for reference cycles every 30 seconds, instead of whenever many objects are made.

    Rounds make many objects but no cycles. Only a client that leaves makes any.
    """
    gc.freeze()  # what is loaded by now lasts, and need not be searched
    gc.set_threshold(50_000)
    while True:
        await asyncio.sleep(30)
        gc.collect()


def _allow_more_sockets() -> None:
    if sys.platform != "win32":  # the usual limit of 256 or 1,024 open files is too few
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(OSError, ValueError):
            wanted = 10_000 if hard == resource.RLIM_INFINITY else min(10_000, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
