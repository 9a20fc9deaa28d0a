import asyncio
import json

import aiohttp
import pytest

from tests.arena.serving import PATIENCE


class Browser:
    """A WebSocket that a test works by hand. ``frames`` keeps all that it received."""

    def __init__(self, run, socket):
        self._run, self._socket, self.frames = run, socket, []

    def write(self, text):
        self._run(self._socket.send_str(text))

    def send(self, alias, **fields):
        self.write(json.dumps({"alias": alias, **fields}))

    def read(self):
        frame = self._run(self._socket.receive(PATIENCE))
        if frame.type is not aiohttp.WSMsgType.TEXT:
            return None, None
        self.frames.append(frame.data)
        message = json.loads(frame.data)
        return message["alias"], message["data"]

    def expect(self, wanted, such_that=lambda data: True):
        while True:
            alias, data = self.read()
            assert alias, f"Closed before {wanted}: {self.frames[-3:]}"
            if alias == wanted and such_that(data):
                return data

    def subscribe(self, index=0):
        self.send("query")
        table = self.expect("tables")["tables"][index]["id"]
        self.send("subscribe", table_id=table)
        self.expect("table_state")
        return table


@pytest.fixture(autouse=True)
def hurry(monkeypatch):
    """A table slows down for a person, who here needs no time to look."""
    monkeypatch.setattr("upcard.arena.tables.open_table._PERSON_PACE", 0.01)


@pytest.fixture
def browse():
    """``browse(server, path)`` opens a WebSocket as the server's own page would."""

    async def open_session():
        return aiohttp.ClientSession()

    with asyncio.Runner() as runner:
        session = runner.run(open_session())

        def connect(server, path="/", **headers):
            address = f"http://127.0.0.1:{server.web_port}"

            async def opened():
                sent = {"Origin": address} | headers
                return await session.ws_connect(
                    address + path, headers={name: text for name, text in sent.items() if text}
                )

            return Browser(runner.run, runner.run(opened()))

        yield connect
        runner.run(session.close())
