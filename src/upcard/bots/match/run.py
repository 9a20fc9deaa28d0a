"""A whole match: dealing out the chunks, and adding up what comes back."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from threading import Event

from upcard.bots.loader import BuiltIn
from upcard.bots.match.chunk import CHUNK_ROUNDS, Chunk, Tally, TimeBank
from upcard.bots.match.entries import Entry
from upcard.bots.match.pool import MOST_PRINTED, Advance, play_here, play_on_cluster
from upcard.bots.tracebacks import Stopped
from upcard.game.record import RoundRecord
from upcard.game.rules import Rules
from upcard.game.shuffles import seed_hash
from upcard.history.lines import read_lines
from upcard.history.writer import HistoryWriter
from upcard.skill.mistakes import Mistakes
from upcard.skill.standings import Standing, rank
from upcard.strategy.chart import Chart
from upcard.support.cluster import cores
from upcard.support.text import counted


class Match:
    """Some bots, ``rounds`` each. Set ``stop`` to end it early with the result so far."""

    def __init__(
        self,
        entries: Sequence[Entry],
        rules: Rules,
        chart: Chart,
        *,
        rounds: int,
        seed: int,
        timeout: float = 3,
        time_bank: float | None = None,
        history: Path | None = None,
    ) -> None:
        self.entries, self.rules, self.chart = entries, rules, chart
        self.sources = [entry.source for entry in entries if entry.source]
        self._bank = None if time_bank is None else TimeBank(time_bank, rounds)
        self.rounds, self.seed, self.timeout, self.history = rounds, seed, timeout, history
        self.tallies = {entry.name: Tally(entry.name, Mistakes(chart)) for entry in entries}
        for entry in entries:
            if entry.problem:
                self.tallies[entry.name].stopped = Stopped(entry.problem)
        self.stop = Event()
        self._writers: dict[str, HistoryWriter] = {}
        self._written = 0  # rounds in the history, which is where examples are counted from

    def play(
        self,
        threads: int | None = None,
        cluster: str | None = None,
        advance: Advance = lambda rounds: None,
        show: Callable[[str, str], None] = lambda name, line: None,
    ) -> None:
        """Play it out. ``advance`` is told of progress, and ``show`` of what a bot prints."""
        with ExitStack() as stack:
            if self.history:
                self._open_history(self.history, stack)
            chunks = self._chunks(advance)
            if cluster:
                tallies = play_on_cluster(chunks, cluster, advance, self.stop)
            else:
                tallies = play_here(chunks, threads or cores(), advance, self.stop)
            for tally in stack.enter_context(closing(tallies)):
                # A bot's result ends where it first stopped, however far others had got with it.
                if not self.tallies[tally.name].stopped:
                    self._add(tally)
                    self._relay(tally, show)

    @property
    def standings(self) -> list[Standing]:
        notes = {name: note for name, tally in self.tallies.items() if (note := _unfinished(tally))}
        return rank({name: tally.score for name, tally in self.tallies.items()}, notes)

    def _open_history(self, path: Path, stack: ExitStack) -> None:
        """Record a game for each bot, since within one game no two tables may share a name."""
        for name in (source.name for source in self.sources):
            writer = HistoryWriter(path, self.rules, "match", seed_hash(self.seed))
            self._writers[name] = stack.enter_context(writer)
        stack.callback(writer.show_seed, self.seed)
        if path.is_file():
            self._written = sum(isinstance(line, RoundRecord) for _, line in read_lines(path))

    def _chunks(self, advance: Advance) -> Iterator[Chunk]:
        for number, done in enumerate(range(0, self.rounds, CHUNK_ROUNDS), 1):
            if all(tally.stopped for tally in self.tallies.values()):
                return
            rounds = min(CHUNK_ROUNDS, self.rounds - done)
            for source in self.sources:
                if self.tallies[source.name].stopped:
                    advance(rounds)
                    continue
                game = self._writers[source.name].game if self._writers else None
                yield Chunk(
                    source,
                    number,
                    rounds,
                    self.rules,
                    self.chart,
                    self.seed,
                    self.timeout,
                    game,
                    None if isinstance(source, BuiltIn) else self._bank,
                )

    def _add(self, part: Tally) -> None:
        whole = self.tallies[part.name]
        whole.score.merge(part.score)
        whole.mistakes.merge(part.mistakes, self._written)
        whole.dealt += part.dealt
        whole.stopped = part.stopped
        for reason, refusal in part.refusals.items():
            whole.refuse(reason, refusal.first, refusal.times)
        if self._writers:
            self._writers[part.name].write_records(part.records())
        self._written += part.dealt

    def _relay(self, part: Tally, show: Callable[[str, str], None]) -> None:
        shown, last_words = self.tallies[part.name].printed, part.stopped and part.stopped.detail
        for line in part.printed:
            if len(shown) <= MOST_PRINTED and line not in (last_words or ()):
                shown.append(line if len(shown) < MOST_PRINTED else "(the rest is left out)")
                show(part.name, shown[-1])


def _unfinished(tally: Tally) -> str:
    if tally.stopped:
        return tally.stopped.why
    # Otherwise a bot could rise in the ranking by sitting out the rounds that it did not like.
    if refusal := tally.refusals.get("invalid_bet"):
        return (
            f"It sat out {counted(refusal.times, 'round')} for an illegal bet,"
            " which in a contest is a kick."
        )
    return ""
