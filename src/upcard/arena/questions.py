"""Asking a player for a bet or a move, and acting on the answer.

A request belongs to one link, and ends with it. A question belongs to the player: if the
connection drops, it is asked again on the next one, for as long as it has time left.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from math import inf

from upcard.arena.net.link import Link
from upcard.arena.player import Player
from upcard.arena.spectate.web_messages import TimeLeft
from upcard.game.cards import Counts
from upcard.game.errors import IllegalBet, IllegalMove
from upcard.game.events import Decision, Event
from upcard.game.round import Round
from upcard.game.rules import Rules
from upcard.protocol.answers import Data, is_asked, read_bet, read_move
from upcard.protocol.messages import Request
from upcard.protocol.translate import bet_request, decision_request

#: As a time limit: wait until there is an answer, or the task is cancelled.
PATIENT = inf


class OutOfTime(Exception):
    """No answer came within a question's time limit."""


async def ask_bet(
    player: Player, rules: Rules, unseen: Counts, seconds: float, away: float = inf
) -> int | None:
    """The player's bet, or None if it is refused or the player has gone.

    A player without a connection is given ``away`` seconds to come back.
    """

    def request(link: Link) -> Request:
        return bet_request(link.next_id(), rules, player.chips, unseen)

    answer = await _ask(player, request, seconds, away)
    return take_bet(*answer, rules, player.chips) if answer else None


async def ask_move(
    player: Player, round: Round, decision: Decision, unseen: Counts, seconds: float
) -> list[Event]:
    """Play the player's move, and return what follows.

    The default is played if the move is illegal, the player has left, or this is an offer that
    it has not opted in to. After ``OutOfTime``, nothing has been played.
    """

    def request(link: Link) -> Request | None:
        if not is_asked(decision, link.features):
            return None
        return decision_request(link.next_id(), round.rules, decision, unseen)

    if answer := await _ask(player, request, seconds, inf):
        return play_move(*answer, round, decision)
    return round.act(decision.id, decision.default)


def take_bet(link: Link, answer: Data, rules: Rules, chips: int) -> int | None:
    """The bet in an answer. If the table does not take it, the link is told why."""
    try:
        return read_bet(answer, rules, chips)
    except IllegalBet as error:
        link.fault("invalid_bet", str(error))
        return None


def play_move(link: Link, answer: Data, round: Round, decision: Decision) -> list[Event]:
    """Play the move in an answer. If it is illegal, tell the link why and play the default."""
    try:
        return round.act(decision.id, *read_move(answer, decision))
    except IllegalMove as error:
        link.fault("invalid_action", str(error))
        return round.act(decision.id, decision.default)


async def _ask(
    player: Player, request_for: Callable[[Link], Request | None], seconds: float, away: float
) -> tuple[Link, Data] | None:
    clock = asyncio.get_running_loop().time
    player.awaited_since = clock()
    deadline, first_link = player.awaited_since + seconds, player.link
    try:
        while not player.has_left:
            if (left := deadline - clock()) <= 0:
                raise OutOfTime
            if not (link := player.link):
                await _wait_for_return(player, min(left, away))
                if not player.link and away < left:
                    return None
            elif request := request_for(link):
                answer = link.ask(request, left)
                if link.person and link is not first_link:
                    link.send(TimeLeft(request.request_id, left))
                try:
                    data = await answer
                finally:
                    if answer.cancelled():
                        link.withdraw()
                if data is not None:
                    return link, data
                if link is player.link:
                    raise OutOfTime
            else:
                return None
        return None
    finally:
        player.awaited_since = None


async def _wait_for_return(player: Player, seconds: float) -> None:
    player.returned.clear()
    with suppress(TimeoutError):
        async with asyncio.timeout(None if seconds == inf else seconds):
            await player.returned.wait()
