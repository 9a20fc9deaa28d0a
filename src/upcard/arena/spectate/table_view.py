"""A table as a spectator sees it, folded from the round's public events and nothing else."""

from collections.abc import Iterable
from typing import Literal

from upcard.game import events as ev
from upcard.game.hands import Hand
from upcard.game.moves import Move
from upcard.game.payouts import is_blackjack
from upcard.game.rules import Rules
from upcard.protocol.messages import Message, Wire

Kind = Literal["bot", "person", "house"]


class HandPicture(Wire):
    cards: list[str]  #: as in ``10H``
    total: int
    soft: bool
    stake: int
    bust: bool
    blackjack: bool
    move: str | None = None  #: the last move made on it
    outcome: str | None = None
    net: int | None = None


class SeatPicture(Wire):
    seat: int
    name: str
    kind: Kind
    chips: int
    hands: list[HandPicture]
    insurance: int = 0
    insurance_net: int | None = None


class DealerPicture(Wire):
    cards: list[str]  #: those that are face up
    total: int = 0
    soft: bool = False
    bust: bool = False
    blackjack: bool = False
    hole: bool = False  #: a card lies face down
    peeked: bool = False


class TablePicture(Message):
    alias = "table"
    id: str
    title: str
    round: int
    phase: Literal["betting", "playing", "settled"]
    dealer: DealerPicture
    seats: list[SeatPicture]
    unseen: int  #: cards not seen since the shuffle
    shuffled: bool = False  #: the last thing shown was a shuffle
    turn: tuple[int, int] | None = None  #: the seat and the hand that are being asked


def paint(rules: Rules, picture: TablePicture, events: Iterable[ev.Event]) -> TablePicture:
    """Lay a round's events on the picture of the table before its bets."""
    seats, dealer = {seat.seat: seat for seat in picture.seats}, picture.dealer
    for event in events:
        picture.shuffled = False
        match event:
            case ev.BetPlaced(seat, bet, chips):
                picture.phase = "playing"
                seats[seat].hands, seats[seat].chips = [_hand(rules, Hand(stake=bet))], chips
            case ev.CardDealt(seat, index, _, hand):
                seats[seat].hands[index] = _hand(rules, hand, seats[seat].hands[index].move)
                picture.unseen -= 1
            case ev.UpcardDealt(_, hand) | ev.HoleRevealed(_, hand) | ev.DealerDrew(_, hand):
                dealer.cards = [str(card) for card in hand.cards]
                dealer.total, dealer.soft, dealer.hole = hand.total, hand.soft, False
                dealer.bust, dealer.blackjack = hand.bust, is_blackjack(rules, hand)
                picture.unseen -= 1
            case ev.HoleDealt():
                dealer.hole = True
            case ev.Peeked():
                dealer.peeked = True
            case ev.Moved(decision, move, paid, chips):
                _move(seats[decision.seat], decision, move, paid, chips)
            case ev.HandSplit(seat, index, hands):
                seats[seat].hands[index : index + 1] = [_hand(rules, hand) for hand in hands]
            case ev.InsuranceSettled(seat, net, chips):
                seats[seat].insurance_net, seats[seat].chips = net, chips
            case ev.HandSettled(seat, index, _, outcome, net, chips):
                picture.phase, seats[seat].chips = "settled", chips
                seats[seat].hands[index].outcome, seats[seat].hands[index].net = outcome, net
            case ev.Shuffled(_, unseen):
                picture.shuffled, picture.unseen = True, sum(unseen)
    return picture


def _hand(rules: Rules, hand: Hand, move: str | None = None) -> HandPicture:
    cards, blackjack = [str(card) for card in hand.cards], is_blackjack(rules, hand)
    return HandPicture(cards, hand.total, hand.soft, hand.stake, hand.bust, blackjack, move)


def _move(seat: SeatPicture, decision: ev.Decision, move: Move, paid: int, chips: int) -> None:
    seat.chips = chips
    if decision.insurance:
        seat.insurance = paid
    else:
        hand = seat.hands[decision.index]
        hand.move = move
        hand.stake += paid if move is Move.DOUBLE else 0
