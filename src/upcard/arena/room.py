"""What the open arena and a contest share: letting clients in, and giving them names."""

import asyncio
import re
import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine
from itertools import count
from typing import Any, ClassVar, Literal

from upcard.arena.net.link import Link, Pipe
from upcard.arena.player import Player, key_of
from upcard.arena.settings import Settings
from upcard.arena.spectate.broadcast import Broadcast
from upcard.game.errors import UpcardError
from upcard.protocol.answers import LONGEST_NAME, Data, InvalidName, read_name
from upcard.protocol.messages import VERSION, Kicked, Message, Named, Welcome

_HOUSE_NAME = re.compile(r"bot[0-6]")


class Room(ABC):
    """Players come and go here; a subclass says what they then play."""

    mode: ClassVar[Literal["open", "contest"]]
    #: How long a new client may take to introduce itself before it is let in as a stranger.
    introduction: ClassVar[float]

    def __init__(self, settings: Settings, say: Callable[[str], None]) -> None:
        self.settings, self.say = settings, say
        self.links: dict[Link, Player | None] = {}  #: None until the client has been let in
        self.players: dict[str, Player] = {}  #: by name in lower case
        self.broadcasts: dict[str, Broadcast] = {}  #: by id, oldest first
        self.done = asyncio.Event()  #: set to stop the server
        self.failure: BaseException | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._strangers = count(1)

    @abstractmethod
    async def open(self) -> None:
        """Get ready, before any client can connect."""

    @abstractmethod
    def state(self) -> Message:
        """What the page shows beside the tables."""

    @abstractmethod
    def lineups(self) -> dict[str, list[str]]:
        """The names at each table, by its id."""

    @abstractmethod
    def recall(self, key: str) -> Player | None:
        """The player whose token has this hash."""

    @abstractmethod
    def arrived(self, player: Player, wish: Data) -> None:
        """A player has a new link, and has been welcomed on it."""

    @abstractmethod
    def departed(self, player: Player, kick: Kicked | None) -> None:
        """A player has lost its link."""

    @abstractmethod
    def changed(self, player: Player) -> None:
        """A player has chosen a name or been given a token."""

    def start(self, secret: object) -> None:
        """Someone has pressed the page's start button. A refusal is an ``UpcardError``."""
        raise UpcardError("This is no contest, so there is nothing to start.")

    def greeting(self, page_address: str) -> list[str]:
        """What the organiser is told once the ports are open."""
        return []

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for link in list(self.links):
            link.kick("shutdown", "The server is stopping. An open round is refunded.")

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run work until the room closes. If it fails, as on a full disk, the server stops."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)
        return task

    def _reap(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and task.exception():
            self.failure = self.failure or task.exception()
            self.done.set()

    def connect_bot(self, pipe: Pipe, address: str) -> Link:
        link = Link(self, pipe, address)
        self.connect(link)
        return link

    def connect(self, link: Link) -> None:
        self.links[link] = None
        if len(self.links) > (most := self.settings.limits.players):
            link.kick("capacity_reached", f"The server is full, with {most:,} players.")
        elif self.done.is_set():
            link.kick("shutdown", "The server is stopping.")
        elif not link.person:  # a 2015 bot may say nothing until it is asked
            asyncio.get_running_loop().call_later(self.introduction, self.hear, link, "", None)

    def hear(self, link: Link, alias: str, data: Data | None) -> None:
        """Act on any message that is not an answer; ``data`` is None when none came at all."""
        if not link.open:
            return
        if data is not None and alias == "hello":
            self._hello(link, data)
        elif data is not None and alias == "set_name":
            self._set_name(link, data.get("newName"))
        elif self.links[link] is None and (alias or data is None):
            self.enter(link, None, {})

    def part(self, link: Link, kick: Kicked | None) -> None:
        player = self._detach(link)
        del self.links[link]
        if player:
            if not self.done.is_set():
                self.say(
                    f"{player.name} was kicked. {kick.message}" if kick else f"{player.name} left."
                )
            self.departed(player, kick)

    def enter(self, link: Link, name: str | None, wish: Data) -> None:
        """Let a client in as a new player."""
        named = name is not None
        name = self.free_name(
            name or f"{'Player' if link.person else 'PlayerBot'}{next(self._strangers)}"
        )
        player = Player(
            name, "person" if link.person else "bot", self.settings.rules.chips, named=named
        )
        self.attach(link, player, self._new_token(player) if link.said_hello else None, wish)

    def attach(self, link: Link, player: Player, token: str | None, wish: Data) -> None:
        if not link.open:  # a refusal of its name or token took it past a limit
            return
        if old := player.link:  # often a connection that died without a word
            self._detach(old)
            old.kick("replaced", "This player has come back on another connection.")
        self.links[link], player.link = player, link
        player.kind = "person" if link.person else "bot"
        self.players[player.name.lower()] = player
        self._welcome(link, player, token)
        self.say(f"{player.name} joined.")
        self.arrived(player, wish)

    def forget(self, player: Player) -> None:
        if self.players.get(player.name.lower()) is player:
            del self.players[player.name.lower()]

    def is_taken(self, name: str) -> bool:
        return name.lower() in self.players or bool(_HOUSE_NAME.fullmatch(name.lower()))

    def free_name(self, wanted: str) -> str:
        name, number = wanted, 1
        while self.is_taken(name):
            # Counting on would be slow when thousands want one name.
            number = number + 1 if number < 50 else 100 + secrets.randbelow(10**6)
            name = f"{wanted[: LONGEST_NAME - len(str(number)) - 1]}_{number}"
        return name

    def _hello(self, link: Link, data: Data) -> None:
        if link.said_hello:
            link.refuse("not_asked", "A connection says hello only once.")
            return
        link.said_hello = True
        features, token = data.get("features"), data.get("token")
        link.insures = type(features) is list and "insurance" in features
        if type(token) is str and (known := self.recall(key_of(token))):
            if stranger := self._detach(link):  # the hello came after it was let in
                link.withdraw()
                self.departed(stranger, None)
            self.attach(link, known, token, data)
            return
        if token:
            link.refuse(
                "unknown_token", "The server does not know this token, so you start afresh."
            )
        name = None if data.get("name") is None else self._checked(link, data["name"])
        if player := self.links.get(link):
            if name:
                self._rename(link, player, name)
            self._welcome(link, player, self._new_token(player))
            self.changed(player)
        else:
            self.enter(link, name, data)

    def _set_name(self, link: Link, wanted: object) -> None:
        name = self._checked(link, wanted)
        player = self.links.get(link)
        if player is None:
            self.enter(link, name, {})
        elif name:
            self._rename(link, player, name)
        if name and (player := self.links.get(link)):
            link.send(Named(player.name))

    def _checked(self, link: Link, name: object) -> str | None:
        try:
            return read_name(name)
        except InvalidName as error:
            link.refuse("invalid_name", str(error))
            return None

    def _rename(self, link: Link, player: Player, name: str) -> None:
        if not player.named:
            self.forget(player)
            old, player.name, player.named = player.name, self.free_name(name), True
            self.players[player.name.lower()] = player
            self.say(f"{old} is now {player.name}.")
            self.changed(player)
        elif name != player.name:
            link.refuse("invalid_name", f"A name is chosen once, and yours is {player.name}.")

    def _new_token(self, player: Player) -> str:
        token = secrets.token_urlsafe(18)
        player.key = key_of(token)
        return token

    def _welcome(self, link: Link, player: Player, token: str | None) -> None:
        rules, competition = self.settings.rules.as_dict(), self.settings.competition
        link.send(
            Welcome(
                VERSION,
                self.mode,
                player.name,
                token,
                player.chips,
                rules,
                link.timeout,
                competition,
            )
        )

    def _detach(self, link: Link) -> Player | None:
        player, self.links[link] = self.links[link], None
        if player:
            player.link = None
        return player
