"""A Python bot on the wire: requests become its arguments, and what it returns becomes lines."""

from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import Raw, Struct
from msgspec.json import Decoder

from upcard.bots.answers import action_data, bet_data, insurance_data, surrender_data
from upcard.bots.api import Bot, Turn, betting_of, turn_with
from upcard.game.hands import Hand
from upcard.game.moves import DECLINE, INSURE, SURRENDER, Move
from upcard.game.rules import KEYS, Rules
from upcard.protocol.answers import ANSWERS, MOVES, Data
from upcard.protocol.messages import (
    Offer,
    Request,
    RequestAction,
    RequestBet,
    RequestInsurance,
    RequestSurrender,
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
    kind.alias: Decoder(kind).decode
    for kind in (RequestBet, RequestAction, RequestInsurance, RequestSurrender)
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


def features_of(bot: Bot) -> list[str]:
    """The offers that the bot has a function for, as a ``hello`` names them."""
    functions = {"insurance": bot.insure, "surrender": bot.surrender_early}
    return [feature for feature, function in functions.items() if function]


def rules_of(welcome: Welcome) -> Rules:
    """The table's rules, without any that a later release has added."""
    return Rules(**{key: value for key, value in welcome.rules.items() if key in KEYS})


def ask(bot: Bot, rules: Rules, request: Request) -> Data:
    """The bot's answer. It may raise anything."""
    if isinstance(request, RequestBet):
        return bet_data(bot.bet(betting_of(request.money, request.unseen, rules)))
    if isinstance(request, RequestAction):
        legal = tuple([MOVES[word] for word in request.legal if word in MOVES])
        return action_data(bot.play(_turn(request, legal, rules)))
    if isinstance(request, RequestInsurance) and bot.insure:
        return insurance_data(bot.insure(_turn(request, (INSURE, DECLINE), rules)))
    if isinstance(request, RequestSurrender) and bot.surrender_early:
        return surrender_data(bot.surrender_early(_turn(request, (SURRENDER, DECLINE), rules)))
    return safe_answer(request)


def _turn(request: RequestAction | Offer, legal: tuple[Move, ...], rules: Rules) -> Turn:
    shown = request.player_hand
    cards = tuple(map(game_card, shown.cards))
    hand = Hand(cards, shown.value, shown.soft, request.bet, shown.from_split)
    upcard = game_card(request.dealer_card)
    return turn_with(hand, upcard, legal, request.money, request.unseen, rules)
