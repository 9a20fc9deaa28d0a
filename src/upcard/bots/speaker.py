"""A Python bot on the wire: requests become its arguments, and what it returns becomes lines."""

from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import Raw, Struct
from msgspec.json import Decoder

from upcard.bots.answers import action_data, bet_data, insurance_data
from upcard.bots.api import Betting, Bot, Turn, turn_with
from upcard.game.hands import Hand
from upcard.game.moves import DECLINE, INSURE, Move, bet_limits
from upcard.game.rules import KEYS, Rules
from upcard.protocol.answers import ANSWERS, MOVES, Data
from upcard.protocol.messages import (
    Offer,
    Request,
    RequestAction,
    RequestBet,
    RequestInsurance,
    Welcome,
)
from upcard.protocol.translate import game_card


class Envelope(Struct, gc=False):
    """A message with its data still unread, which is all that most news ever needs."""

    alias: str
    data: Raw = Raw(b"{}")


open_envelope = Decoder(Envelope).decode

#: How to read each request's data, by alias.
REQUESTS: dict[str, Callable[[Raw], Any]] = {
    kind.alias: Decoder(kind).decode for kind in (RequestBet, RequestAction, RequestInsurance)
}

_encode = msgspec.json.Encoder().encode


def bot_line(alias: str, data: Data) -> bytes:
    return _encode({"alias": alias, "data": data}) + b"\n"


def reply(request: Request, data: Data) -> bytes:
    return bot_line(ANSWERS[request.alias], data | {"requestId": request.request_id})


def safe_answer(request: Request) -> Data:
    """What to send for a bot that has no answer: the least that keeps its seat."""
    if isinstance(request, RequestBet):
        return {"amount": request.minimum_bet}
    return {"action": "stand"} if isinstance(request, RequestAction) else {"take": False}


def rules_of(welcome: Welcome) -> Rules:
    """The table's rules, less any that a later release has added."""
    return Rules(**{key: value for key, value in welcome.rules.items() if key in KEYS})


def ask(bot: Bot, rules: Rules, request: Request) -> Data:
    """The bot's answer. It may raise anything."""
    if isinstance(request, RequestBet):
        low, high = bet_limits(rules, request.money)
        return bet_data(bot.bet(Betting(low, high, request.money, request.unseen, rules)))
    if isinstance(request, RequestAction):
        legal = tuple([MOVES[word] for word in request.legal if word in MOVES])
        return action_data(bot.play(_turn(request, legal, rules)))
    if bot.insure is None:
        return safe_answer(request)
    return insurance_data(bot.insure(_turn(request, (INSURE, DECLINE), rules)))


def _turn(request: RequestAction | Offer, legal: tuple[Move, ...], rules: Rules) -> Turn:
    shown = request.player_hand
    cards = tuple(map(game_card, shown.cards))
    hand = Hand(cards, shown.value, shown.soft, request.bet, shown.from_split)
    upcard = game_card(request.dealer_card)
    return turn_with(hand, upcard, legal, request.money, request.unseen, rules)
