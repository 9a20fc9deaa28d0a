"""The open arena: tables open as players come, and close when they have gone."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from heapq import nlargest
from itertools import count, islice

from msgspec.structs import replace

from upcard.arena.dealer import Dealer
from upcard.arena.house import House
from upcard.arena.player import Player
from upcard.arena.room import Room
from upcard.arena.settings import Settings
from upcard.arena.spectate import web_messages
from upcard.arena.spectate.broadcast import Broadcast
from upcard.arena.spectate.leaderboard import leaderboard
from upcard.arena.tables.accounts import Accounts
from upcard.arena.tables.open_table import OpenTable
from upcard.game.shuffles import derive_seed, secret_seed
from upcard.game.table import Table
from upcard.history.writer import HistoryWriter
from upcard.protocol.answers import Data
from upcard.protocol.messages import Kicked
from upcard.skill.luck import prepare
from upcard.skill.standings import Standing, rank
from upcard.support.database import StoreError

_SAVE_EVERY = 0.5  # seconds
_SAVES_A_SECOND = 200  # a crowd is saved less often, to leave the processor to the tables
_WAIT_FOR_CHART = 4  # seconds; enough unless the solver must compile
_LISTED_TABLES = 48
_LEADERS = 30


class Lobby(Room):
    mode = "open"
    introduction = 0.25

    def __init__(
        self,
        settings: Settings,
        say: Callable[[str], None],
        accounts: Accounts,
        history: HistoryWriter | None,
        seed: int | None,
    ) -> None:
        super().__init__(settings, say)
        self._accounts, self._history = accounts, history
        self._seed = secret_seed() if seed is None else seed
        self._house = House(settings.rules, settings.coach)
        self._numbers = count(1)
        self._tables: dict[str, OpenTable] = {}
        self._table_of: dict[Player, OpenTable] = {}
        # Holders of a token stay here, present or not, until their last change is stored.
        self._by_key: dict[str, Player] = {}
        self._stored: dict[Player, tuple[str, int]] = {}
        self._void: set[str] = set()
        self._last_warning = ""

    async def open(self) -> None:
        self._open_table(self.settings.stack)
        prepare(self.settings.rules)
        learning = self.spawn(self._house.learn(self.say))
        await asyncio.wait([learning], timeout=_WAIT_FOR_CHART)
        if not learning.done():
            self.say(
                "The solver is compiling. Until it is done, house bots play as the dealer does."
            )
        self._saving = asyncio.create_task(self._keep_saving())

    async def close(self) -> None:
        await super().close()
        await self._saving
        await self._save()
        self._accounts.close()

    def state(self) -> web_messages.LobbyState:
        tables = [
            web_messages.Listing(
                id,
                table.broadcast.title,
                [web_messages.ListedSeat(p.name, p.kind) for p in table.lineup],
            )
            for id, table in islice(self._tables.items(), _LISTED_TABLES)
        ]
        leaders = leaderboard(self._standings(), self.players)
        return web_messages.LobbyState(tables, len(self._tables), len(self._table_of), leaders)

    def _standings(self) -> list[Standing]:
        """The best players. Newcomers come last, since a few rounds can look like anything."""
        standings: list[Standing] = []
        for seasoned in True, False:
            scores = (
                (player.name, player.score)
                for player in self._table_of
                if player.score.rounds and player.score.has_interval == seasoned
            )
            best = nlargest(_LEADERS - len(standings), scores, key=lambda named: named[1].skill)
            standings += [replace(s, rank=s.rank + len(standings)) for s in rank(dict(best))]
        return standings

    def lineups(self) -> dict[str, list[str]]:
        return {id: [player.name for player in table.lineup] for id, table in self._tables.items()}

    def recall(self, key: str) -> Player | None:
        if key in self._by_key or key in self._void:
            return self._by_key.get(key)
        try:
            player = self._accounts.find(key)
        except StoreError as error:
            self._complain(error)
            return None
        if player and super().is_taken(player.name):
            player.name = self.free_name(player.name)
        return player

    def is_taken(self, name: str) -> bool:
        try:
            return super().is_taken(name) or self._accounts.reserves(name)
        except StoreError as error:
            self._complain(error)
            return False

    def arrived(self, player: Player, wish: Data) -> None:
        table = self._table_of.get(player)
        if table is None:
            wished = self._tables.get(str(wish.get("tableId"))) if player.kind == "person" else None
            choices = (
                table for table in (wished, *self._tables.values()) if table and table.has_room
            )
            table = self._table_of[player] = next(choices, None) or self._open_table()
            table.reserve(player)
        table.tell_seat(player)
        self.changed(player)

    def departed(self, player: Player, kick: Kicked | None) -> None:
        """Its hands are still to be settled, so its table lets it go when the round is over."""
        if kick and kick.reason == "insufficient_funds" and player.key:
            self._void.add(player.key)
            del self._by_key[player.key]
            player.key = None

    def changed(self, player: Player) -> None:
        if player.key:
            self._by_key[player.key] = player
        self._table_of[player].renamed(player)

    def _open_table(self, stack: str = "") -> OpenTable:
        settings, name = self.settings, str(next(self._numbers))
        broadcast = Broadcast(f"Table {name}", settings)
        table = Table(settings.rules, seed=derive_seed(self._seed, name), stack=stack)
        dealer = Dealer(name, table, self._history, broadcast, self._house)
        self.broadcasts[broadcast.id] = broadcast
        self._tables[broadcast.id] = opened = OpenTable(
            dealer, broadcast, settings.pace, self._release
        )
        self.spawn(self._run(opened))
        return opened

    async def _run(self, table: OpenTable) -> None:
        await table.run(may_close=lambda: len(self._tables) > 1)
        del self._tables[table.broadcast.id], self.broadcasts[table.broadcast.id]
        table.broadcast.close()

    def _release(self, player: Player) -> None:
        del self._table_of[player]
        if player.key is None:
            self._stored.pop(player, None)
            self.forget(player)

    async def _keep_saving(self) -> None:
        while not self.done.is_set():
            interval = max(_SAVE_EVERY, len(self._by_key) / _SAVES_A_SECOND)
            with suppress(TimeoutError):
                await asyncio.wait_for(self.done.wait(), interval)
            try:
                await self._save()
            except StoreError as error:
                self._complain(error)

    async def _save(self) -> None:
        marks = {player: _mark(player) for player in self._by_key.values()}
        unsaved = {p: mark for p, mark in marks.items() if self._stored.get(p) != mark}
        void = list(self._void)
        if unsaved or void:
            await self._accounts.save(list(unsaved), void)
            self._stored |= {player: mark for player, mark in unsaved.items() if player.key}
            self._void.difference_update(void)
            self._last_warning = ""
        for key, player in list(self._by_key.items()):
            if player not in self._table_of and self._stored.get(player) == _mark(player):
                del self._by_key[key], self._stored[player]
                self.forget(player)

    def _complain(self, error: StoreError) -> None:
        if str(error) != self._last_warning:
            self._last_warning = str(error)
            self.say(f"Warning: the tables play on, but chips may not be kept. {error}")


def _mark(player: Player) -> tuple[str, int]:
    """Differs whenever there is something new to store."""
    return player.name, player.score.rounds
