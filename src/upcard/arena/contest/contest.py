"""A contest: a lobby, then the same number of rounds for every bot, then a ranking by skill."""

import asyncio
import secrets
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from upcard.arena.contest.entrant import Entrant
from upcard.arena.contest.ledger import Entry, Ledger
from upcard.arena.contest.projector import replay_rounds
from upcard.arena.contest.results import verdict
from upcard.arena.contest.state import ContestState
from upcard.arena.net.link import Link
from upcard.arena.player import Player
from upcard.arena.room import Room
from upcard.arena.settings import Settings
from upcard.arena.spectate.broadcast import Broadcast
from upcard.arena.spectate.leaderboard import entrants, leaderboard
from upcard.game.errors import UpcardError
from upcard.game.record import RoundRecord
from upcard.game.shuffles import seed_hash
from upcard.history.lines import read_lines
from upcard.history.writer import HistoryWriter
from upcard.protocol.answers import Data
from upcard.protocol.messages import ContestOver, ContestStarted, Kicked, Seated
from upcard.skill.luck import prepare
from upcard.skill.standings import TIEBREAK, Standing, rank
from upcard.support.files import write_whole
from upcard.support.text import counted, percent

_SECONDS_TO_FINISH_ROUNDS = 6  # seconds for open rounds to end after Ctrl-C
_REPORT_EVERY = 10  # seconds


def time_bank(rounds: int, entrants: int) -> float:
    """Seconds for a bot's whole contest: enough for slow Wi-Fi, and a share of a busy server."""
    return 30 + rounds * (0.04 + 0.001 * entrants)


class Contest(Room):
    mode = "contest"
    introduction = 2  # names are fixed at the start, so a slow starter gets time to give one

    def __init__(
        self,
        settings: Settings,
        say: Callable[[str], None],
        ledger: Ledger,
        history: HistoryWriter,
        publish: Callable[[list[Standing]], None],
    ) -> None:
        super().__init__(settings, say)
        self.ledger, self._history, self._publish = ledger, history, publish
        self._seed = int(ledger.seed)
        self._entrants: dict[Player, Entrant] = {}
        self._running: asyncio.Task[None] | None = None
        self._final: list[Standing] | None = None
        self._broadcast = Broadcast("", settings)
        self.broadcasts[self._broadcast.id] = self._broadcast

    async def open(self) -> None:
        prepare(self.settings.rules)
        if self.ledger.entries:
            self._restore()
            self._run(resumed=True)

    async def close(self) -> None:
        if self._running and not self._final:
            # A round cut short would be dealt again to a bot that has seen it, so let them end.
            for entrant in self._entrants.values():
                entrant.back.set()
            await asyncio.wait([self._running], timeout=_SECONDS_TO_FINISH_ROUNDS)
        await super().close()
        if not self.ledger.path.exists():
            self.say("The contest did not start, so there is nothing to resume.")
        elif not self._final:
            self.say("The contest is paused. Go on with: upcard contest --resume")

    def greeting(self, page_address: str) -> list[str]:
        lines = [f"Seed hash: {seed_hash(self._seed)}", TIEBREAK]
        if self._running and not any(entrant.playing for entrant in self._entrants.values()):
            return ["This contest is already over."]
        if self._running:
            return [*lines, f"Resumed, {self._progress()} played. Waiting for the bots to return."]
        if self.ledger.start_with:
            return [*lines, f"It starts by itself with {counted(self.ledger.start_with, 'bot')}."]
        link = f"{page_address}#start={self.ledger.secret}"
        return [*lines, f"To start, press Enter here, or use your secret link: {link}"]

    def standings(self) -> list[Standing]:
        scores = {player.name: player.score for player in self._entrants}
        notes = {entry.name: entry.unfinished for entry in self.ledger.entries if entry.unfinished}
        return self._final or rank(scores, notes, tiebreak=True)

    def state(self) -> ContestState:
        ledger, final = self.ledger, self._final
        if self._running:
            rows = leaderboard(self.standings(), self.players)
            for row in rows:
                entrant = self._entrants[self.players[row.name.lower()]]
                if not entrant.playing:
                    row.status = "unfinished" if entrant.entry.unfinished else "finished"
        else:
            rows = entrants(self.players)
        return ContestState(
            id=ledger.id,
            phase="over" if final else "running" if self._running else "lobby",
            rounds=ledger.rounds,
            start_with=ledger.start_with,
            seed_hash=seed_hash(self._seed),
            seed=ledger.seed if final else None,
            tiebreak=TIEBREAK,
            table=self._broadcast.id,
            leaders=rows,
            verdict=verdict(final) if final else "",
        )

    def lineups(self) -> dict[str, list[str]]:
        return {self._broadcast.id: [name for name, _, _ in self._broadcast.occupants.values()]}

    def organise(self, secret: object, action: object, name: object) -> None:
        if not secrets.compare_digest(str(secret).strip().encode(), self.ledger.secret.encode()):
            raise UpcardError("That is not the organiser's secret, which the terminal shows.")
        if action == "start":
            self.start()

    def start(self) -> None:
        if self._running:
            raise UpcardError("The contest has already started.")
        if not self.players:
            raise UpcardError("No bot has joined yet.")
        ledger = self.ledger
        bank = ledger.time_bank or time_bank(ledger.rounds, len(self.players))
        for player in self.players.values():
            player.named = True  # its shoes go by its name
            entry = Entry(player.name, player.key, player.link.address if player.link else "", bank)
            ledger.entries.append(entry)
            self._enrol(entry, player)
        self.say(
            f"Started: {counted(len(self.players), 'bot')}, {counted(ledger.rounds, 'round')} each,"
            f" with a time bank of {bank:,.0f} s."
        )
        for entrant in self._entrants.values():
            self._tell_status(entrant)
        self._run(resumed=False)

    def recall(self, key: str) -> Player | None:
        return next((player for player in self.players.values() if player.key == key), None)

    def enter(self, link: Link, name: str | None, wish: Data) -> None:
        if not self._running:
            if len(self.players) < (most := self.settings.limits.entrants):
                super().enter(link, name, wish)
            else:
                link.kick("capacity_reached", f"The contest is full, with {most:,} bots.")
            return
        # A 2015 bot holds no token, so it is known by its name and its address.
        player = self.players.get((name or "").lower())
        absent = player and not player.key and not player.link
        if player and absent and self._entrants[player].entry.address == link.address:
            self.attach(link, player, None, wish)
        elif player:
            way = "with its token" if player.key else "from its first address, once it has left"
            link.kick(
                "contest_closed",
                f"The contest has started, and {player.name} can come back only {way}.",
            )
        else:
            link.kick("contest_closed", "The contest has started, and takes no more bots.")

    def arrived(self, player: Player, wish: Data) -> None:
        if entrant := self._entrants.get(player):
            self._tell_status(entrant)
            entrant.back.set()
        elif len(self.players) == self.ledger.start_with:
            self.start()

    def departed(self, player: Player, kick: Kicked | None) -> None:
        entrant = self._entrants.get(player)
        if entrant is None:
            self.forget(player)
        elif kick and kick.reason != "shutdown" and entrant.playing:
            entrant.entry.unfinished = f"It was kicked. {kick.message}"

    def changed(self, player: Player) -> None:
        if entrant := self._entrants.get(player):
            entrant.entry.key = player.key

    def _enrol(self, entry: Entry, player: Player) -> Entrant:
        terms = self.settings.rules, self.ledger.rounds, self._seed, self._history
        self.players[player.name.lower()] = player
        self._entrants[player] = entrant = Entrant(entry, player, *terms)
        return entrant

    def _restore(self) -> None:
        chips, path = self.settings.rules.chips, Path(self.ledger.history)
        entrants = {
            entry.name: self._enrol(
                entry, Player(entry.name, "bot", chips, key=entry.key, named=True)
            )
            for entry in self.ledger.entries
        }
        for number, line in read_lines(path):
            if isinstance(line, RoundRecord) and line.game == self._history.game:
                try:
                    entrants[line.table].restore(line)
                except (UpcardError, KeyError) as error:
                    why = error if line.table in entrants else "Its bot is not in the ledger."
                    raise UpcardError(
                        f"Cannot resume: line {number:,} of {path} is wrong. {why}"
                    ) from None

    def _tell_status(self, entrant: Entrant) -> None:
        """Tell a bot where it stands, at the start or on its return."""
        link, entry = entrant.player.link, entrant.entry
        if link and self._final:
            standing = next(s for s in self._final if s.name == entry.name)
            link.send(
                ContestOver(standing.rank, len(self._final), standing.finished, self.ledger.seed)
            )
        elif link and entry.unfinished:
            link.kick("contest_closed", f"{entry.name} is out of the contest. {entry.unfinished}")
        elif link:
            played, bank = entrant.player.score.rounds, round(entry.time_left, 1)
            link.send(ContestStarted(self.ledger.rounds, played, bank, seed_hash(self._seed)))
            link.send(Seated(self._broadcast.id, 0))

    def _run(self, resumed: bool) -> None:
        self._running = self.spawn(self._play(resumed))

    async def _play(self, resumed: bool) -> None:
        ledger, entrants = self.ledger, list(self._entrants.values())
        ledger.save()
        showing = self.spawn(replay_rounds(self._broadcast, entrants, self.settings.pace))
        terms = self.done.is_set, self.settings.timeout, resumed
        playing = {self.spawn(entrant.play(*terms)) for entrant in entrants}
        clock = asyncio.get_running_loop().time
        reported = clock()
        while playing:
            _, playing = await asyncio.wait(
                playing, timeout=0.5, return_when=asyncio.FIRST_COMPLETED
            )
            await asyncio.to_thread(write_whole, ledger.path, ledger.text())
            if playing and clock() > reported + _REPORT_EVERY:
                reported = clock()
                self.say(f"{self._progress()} played; {self.standings()[0].name} leads.")
        showing.cancel()
        if not any(entrant.playing for entrant in entrants):
            self._finish()

    def _finish(self) -> None:
        self._final = [self._with_loans(standing) for standing in self.standings()]
        self._history.show_seed(self._seed)
        for entrant in self._entrants.values():
            self._tell_status(entrant)
        self._publish(self._final)
        if self.ledger.results:
            self.done.set()

    def _with_loans(self, standing: Standing) -> Standing:
        player, chips = self.players[standing.name.lower()], self.settings.rules.chips
        loans = (player.chips - player.score.net) // chips - 1
        often = "once" if loans == 1 else f"{loans:,} times"
        note = f"It went broke {often}." if loans else ""
        return replace(standing, note=f"{standing.note} {note}".strip())

    def _progress(self) -> str:
        played = sum(player.score.rounds for player in self._entrants)
        return percent(played / (self.ledger.rounds * len(self._entrants)), 0)
