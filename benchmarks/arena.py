"""The arena under load, on loopback.

    python benchmarks/arena.py bots         2,000 bots at full speed, beside a canned server
        --beside COMMAND                    and beside another upcard, such as an older release
    python benchmarks/arena.py silent       one bot's speed, alone and beside a silent client
    python benchmarks/arena.py spectators   500 spectators at the normal pace
    python benchmarks/arena.py churn        ten minutes of joining and leaving

Every server runs in a process of its own, and its CPU time and memory are read from outside.
"""

import argparse
import asyncio
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle, islice, pairwise

import aiohttp
import psutil

UPCARD = [sys.executable, "-m", "upcard"]
PACE = 0.4  # the server's default
RICH = "chips=100000000"  # so that nobody goes broke

BET = b'{"alias":"bet","data":{"amount":50}}\n'
HIT, STAND = (b'{"alias":"action","data":{"action":"%s"}}\n' % move for move in (b"hit", b"stand"))
TOTAL = re.compile(rb'"playerHand":\{"value":(\d+)')


class Bot(asyncio.Protocol):
    """Hits under 16, as cheaply as it can, since it shares the machine with the server."""

    def __init__(self):
        self.rounds, self.refusals, self.dropped, self.rest = 0, 0, False, b""

    def connection_made(self, transport):
        self.transport = transport
        transport.write(b'{"alias":"hello","data":{}}\n')

    def data_received(self, data):
        lines, _, self.rest = (self.rest + data).rpartition(b"\n")
        self.rounds += lines.count(b'"round_result"')
        self.refusals += lines.count(b'"refused"')
        if total := TOTAL.search(lines):
            self.transport.write(HIT if int(total[1]) < 16 else STAND)
        elif b'"request_bet"' in lines:
            self.transport.write(BET)

    def connection_lost(self, exc):
        self.dropped = True


class Canned(asyncio.Protocol):
    """The least that a server could do: fixed bytes, with no game, JSON or timeouts."""

    ASK_BET = b'{"alias":"round_result","data":{}}\n{"alias":"request_bet","data":{}}\n'
    ASK_MOVE = b'{"alias":"request_action","data":{"playerHand":{"value":%d}}}\n'

    def connection_made(self, transport):
        self.transport, self.rounds = transport, 0

    def data_received(self, data):
        if data == BET:
            self.rounds += 1
            self.transport.write(self.ASK_MOVE % (12 if self.rounds % 2 else 18))
        else:
            self.transport.write(self.ASK_MOVE % 18 if data == HIT else self.ASK_BET)


async def canned(_):
    loop = asyncio.get_running_loop()
    server = await loop.create_server(Canned, "127.0.0.1", 0, backlog=4096)
    port = server.sockets[0].getsockname()[1]
    print(f"Watch: 127.0.0.1:{port}/\nBots join: 127.0.0.1:{port}", flush=True)
    await server.serve_forever()


@contextmanager
def started(*command):
    """A server, with its bot port and its web port."""
    process = psutil.Popen(
        list(map(str, command)), stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    )
    ports = (found[1] for line in process.stdout if (found := re.search(rb":(\d+)", line)))
    web_port, port = int(next(ports)), int(next(ports))
    threading.Thread(target=process.stdout.read, daemon=True).start()
    try:
        wait_for_the_solver(process)
        yield process, port, web_port
    finally:
        if process.poll() is None:
            process.terminate()
        process.wait()


def wait_for_the_solver(server):
    """The house's chart is worked out in a child process, which then rests or ends."""
    with suppress(psutil.NoSuchProcess):
        while any(child.cpu_percent(0.5) for child in server.children()):
            pass


def upcard(command, *options):
    return started(*UPCARD, command, "--port", 0, "--web-port", 0, *options)


def cpu(process):
    return sum(process.cpu_times()[:2])


def megabytes(process):
    """With its child processes."""
    return sum(each.memory_info().rss for each in [process, *process.children()]) / 1e6


async def join(port, count):
    connect = asyncio.get_running_loop().create_connection
    joined = await asyncio.gather(*(connect(Bot, "127.0.0.1", port) for _ in range(count)))
    return [bot for _, bot in joined]


class Crowd:
    """2,000 bots at one server. They play only when it is their turn to be measured."""

    def __init__(self, name, process, bots):
        self.name, self.process, self.bots = name, process, bots
        self.rounds, self.seconds = [0] * len(bots), 0

    def pause(self):
        for bot in self.bots:
            bot.transport.pause_reading()

    async def play(self, seconds):
        before, used = [bot.rounds for bot in self.bots], cpu(self.process)
        for bot in self.bots:
            bot.transport.resume_reading()
        await asyncio.sleep(seconds)
        self.pause()
        await asyncio.sleep(0.1)  # for the server to deal with the last answers
        self.seconds += cpu(self.process) - used
        for n, bot in enumerate(self.bots):
            self.rounds[n] += bot.rounds - before[n]

    def __str__(self):
        return (
            f"{self.name}: {sum(self.rounds) / self.seconds:,.0f} bot-rounds a CPU second,"
            f" {megabytes(self.process):.0f} MB;"
            f" {min(self.rounds)} to {max(self.rounds)} rounds a bot,"
            f" {sum(bot.dropped for bot in self.bots)} dropped,"
            f" {sum(bot.refusals for bot in self.bots)} timeouts or refusals"
        )


async def bots(options):
    """The servers take turns of a second, so that a busy machine slows them all alike."""
    serve = "serve", "--port", 0, "--web-port", 0, "--pace", 0, "--timeout", 60, "--set", RICH
    commands = {"canned": (sys.executable, __file__, "canned"), "upcard": (*UPCARD, *serve)}
    if options.beside:
        commands["beside"] = (*options.beside, *serve)
    with ExitStack() as stack:
        crowds = []
        for name, command in commands.items():
            os.environ["UPCARD_HOME"] = stack.enter_context(tempfile.TemporaryDirectory())
            process, port, _ = stack.enter_context(started(*command))
            crowds.append(Crowd(name, process, await join(port, 2000)))
            await asyncio.sleep(3)
            crowds[-1].pause()
        for crowd in islice(cycle(crowds), len(crowds) * round(options.seconds or 20)):
            await crowd.play(1)
        print(*crowds, sep="\n")
    print("Target: 6,000 bot-rounds a CPU second, under 300 MB, none dropped or starved.")


async def silent(options):
    seconds = options.seconds or 10
    with upcard("serve", "--pace", 0, "--set", RICH) as (_, port, _):
        [bot] = await join(port, 1)
        await asyncio.sleep(seconds)
        print(f"Alone: {bot.rounds / seconds:,.0f} rounds a second")
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        await reader.readuntil(b'"timeout","message"')  # the one wait that it is allowed
        reading, before = asyncio.create_task(reader.read()), bot.rounds
        await asyncio.sleep(seconds)
        assert not reading.done(), "The silent client lost its seat."
        print(f"Beside a silent client: {(bot.rounds - before) / seconds:,.0f} rounds a second")
        writer.close()


async def watch(session, web_port, as_page, times):
    """Watch the first table, as upcard's page or as a 2015 spectator, noting each card's time."""
    address = f"http://127.0.0.1:{web_port}/"
    async with session.ws_connect(address) as ws:
        await ws.send_json({"alias": "query"})
        table = (await ws.receive_json())["data"]["tables"][0]["id"]
    async with session.ws_connect(address + ("live" if as_page else "")) as ws:
        await ws.send_json({"alias": "subscribe", "table_id": table})
        await ws.send_json({"alias": "watch", "data": {"tables": [table]}})
        async for frame in ws:
            if frame.data.startswith('{"alias":"table"' if as_page else '{"alias":"card_dealt'):
                times.append(time.perf_counter())


def steps_off(times):
    """How far each step was from a whole number of paces after the one before."""
    gaps = (later - earlier for earlier, later in pairwise(times[2:]))
    return [abs(gap - round(gap / PACE) * PACE) for gap in gaps if gap > PACE / 2]


async def spectators(options):
    with upcard("serve") as (_, port, web_port):
        crowd, seen = await join(port, 5), [[] for _ in range(500)]
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
            watching = [
                asyncio.create_task(watch(session, web_port, n % 2, times))
                for n, times in enumerate(seen)
            ]
            await asyncio.sleep(options.seconds or 90)
            assert not any(task.done() for task in watching) and not any(b.dropped for b in crowd)
            for task in watching:
                task.cancel()
        off = sorted(error for times in seen for error in steps_off(times))
        print(
            f"500 spectators of one table: {sum(e <= 0.05 for e in off) / len(off):.2%} of"
            f" {len(off):,} steps arrived within 50 ms of their time (target: 99%);"
            f" 99th percentile {off[len(off) * 99 // 100] * 1000:.0f} ms"
        )


async def churn(options):
    seconds, visits, chance = options.seconds or 600, 0, random.Random(1)
    end = time.monotonic() + seconds

    async def visit(session, port, web_port, browser):
        nonlocal visits
        while time.monotonic() < end:
            visits, stay = visits + 1, chance.uniform(0.05, 2)
            if browser:
                with suppress(TimeoutError):
                    await asyncio.wait_for(watch(session, web_port, visits % 2, []), stay)
            else:
                [bot] = await join(port, 1)
                await asyncio.sleep(stay)
                bot.transport.abort()

    with upcard("serve", "--pace", 0.01) as (process, port, web_port):
        async with aiohttp.ClientSession() as session:
            crowd = asyncio.gather(*(visit(session, port, web_port, n < 10) for n in range(100)))
            for tenth in range(1, 11):
                await asyncio.sleep(seconds / 10)
                print(
                    f"{seconds * tenth / 10:5.0f} s {visits:8,} visits {megabytes(process):6.1f} MB"
                )
            await crowd


def main():
    trials = {trial.__name__: trial for trial in (bots, silent, spectators, churn, canned)}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("trial", choices=trials)
    parser.add_argument("--seconds", type=float)
    parser.add_argument("--beside", type=shlex.split)
    options = parser.parse_args()
    if sys.platform != "win32":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(
            resource.RLIMIT_NOFILE, (min(hard, 10_000) if hard > 0 else 10_000, hard)
        )
    with tempfile.TemporaryDirectory() as home:
        os.environ["UPCARD_HOME"] = home
        asyncio.run(trials[options.trial](options))


if __name__ == "__main__":
    main()
