"""Drawing a round: the dealer's cards, the player's hands side by side, and their labels."""

from upcard.game.cards import Card
from upcard.game.hands import Hand
from upcard.game.payouts import Outcome, is_blackjack
from upcard.game.rules import Rules
from upcard.support.text import signed
from upcard.terminal.full import cards, chips
from upcard.terminal.full.canvas import Canvas, Span, length
from upcard.terminal.full.palette import (
    BAD,
    BLACK,
    FELT_PRINT,
    FELT_SHADE,
    GOLD,
    TEXT,
    tone,
)
from upcard.terminal.full.plan import Plan
from upcard.terminal.full.scene import DEALER, Scene

_LABEL = 14  # columns that a split hand's label needs


def draw_round(canvas: Canvas, plan: Plan, scene: Scene, turn: int | None) -> None:
    if scene.dealt_to == DEALER:  # the card in the air is drawn last
        _hands(canvas, plan, scene, turn)
        _dealer(canvas, plan, scene)
    else:
        _dealer(canvas, plan, scene)
        _hands(canvas, plan, scene, turn)


def _dealer(canvas: Canvas, plan: Plan, scene: Scene) -> None:
    dealer = scene.dealer
    shown = [*dealer.cards, *[None] * scene.face_down]
    room = plan.width - 2 * plan.side - 6
    (fan,) = cards.arrange([max(len(shown), 2)], room, plan.card.height)
    flown = scene.flown if scene.dealt_to == DEALER else 1
    if dealer.cards:
        total = _total(scene.rules, dealer)
        if len(dealer.cards) == 1:
            total = "shows " + ("an ace" if dealer.soft else total)
        label: list[Span] = [(" Dealer ", FELT_PRINT, False), (f"{total} ", TEXT, True)]
        canvas.centred(plan.middle, plan.dealer - 1, label, _plate(canvas))
    _fan(canvas, plan, plan.middle - fan.width // 2, plan.dealer, fan, shown, flown)


def _hands(canvas: Canvas, plan: Plan, scene: Scene, turn: int | None) -> None:
    hands, y = scene.hands, plan.player + plan.card.height
    least = min(_LABEL, plan.width // 4 - 1)
    fans = cards.arrange([max(len(h.cards), 2) for h in hands], plan.width, plan.card.height, least)
    widths = [max(fan.width, least) for fan in fans]
    gap = max(1, min((plan.width - sum(widths)) // (len(hands) + 1), plan.card.width // 2 + 1))
    x = plan.middle - (sum(widths) + gap * (len(hands) - 1)) // 2
    chip = x - chips.chip_width(plan.chip_rows) - 3
    if len(hands) == 1 and plan.chip_rows and chip > plan.left:
        top = plan.player + (plan.card.height - plan.chip_rows) // 2
        chips.draw_chip(canvas, chip, top, plan.chip_rows, hands[0].stake)
    for index, (hand, fan, width) in enumerate(zip(hands, fans, widths, strict=True)):
        middle = x + width // 2
        label = _label(scene, index, width + gap - 1 if len(hands) > 1 else plan.width)
        if index == turn and len(hands) > 1:
            canvas.centred(middle, y, [(text, BLACK, True) for text, _, _ in label], GOLD)
            canvas.text(middle, plan.player - 1, "▼", GOLD)
        elif hand.cards:
            canvas.centred(middle, y, label, _plate(canvas))
        flown = scene.flown if scene.dealt_to == index else 1
        top = y - fan.height(max(len(hand.cards), 1))
        _fan(
            canvas,
            plan,
            middle - fan.width // 2,
            max(top, plan.player),
            fan,
            list(hand.cards),
            flown,
        )
        x += width + gap


def _label(scene: Scene, index: int, room: int) -> list[Span]:
    """A hand's total, and its stake or its result: as much of that as fits."""
    hand, result = scene.hands[index], scene.results.get(index)
    total: Span = f" {_total(scene.rules, hand)} ", BAD if hand.bust else TEXT, True
    if result is None:
        wordings, ink = [f"bet {hand.stake:,}", f"{hand.stake:,}"], GOLD
    else:
        net, ink = signed(result.net), tone(result.net)
        named = result.outcome in (Outcome.BLACKJACK, Outcome.BUST)  # the total has said so
        wordings = [net if named else f"{result.outcome} {net}".removesuffix(" 0"), net]
    if scene.insured and len(scene.hands) == 1:
        net = f"{scene.insured:,}" if scene.insurance_net is None else signed(scene.insurance_net)
        wordings.insert(0, f"{wordings[0]} · insurance {net}")
    labels = [[total, ("· ", FELT_PRINT, False), (f"{words} ", ink, False)] for words in wordings]
    return next((label for label in labels if length(label) <= room), [total])


def _fan(
    canvas: Canvas,
    plan: Plan,
    x: int,
    y: int,
    fan: cards.Fan,
    shown: list[Card | None],
    flown: float,
) -> None:
    for index, card in enumerate(shown):
        across, down = fan.place(index)
        across, down = across + x, down + y
        if index == len(shown) - 1 and flown < 1:
            shoe = plan.left + plan.width - fan.size.width
            across = round(shoe + (across - shoe) * flown)
            down = round(plan.dealer + (down - plan.dealer) * flown)
        covered = fan.covers(index, len(shown) - (flown < 1))
        shaded = ((len(shown) - 1) // fan.across - index // fan.across) % 2 == 1  # parts the rows
        canvas.paste(across, down, cards.picture(card, fan.size, canvas.colour, covered, shaded))


def _total(rules: Rules, hand: Hand) -> str:
    return "blackjack" if is_blackjack(rules, hand) else hand.label + " bust" * hand.bust


def _plate(canvas: Canvas) -> str | None:
    return FELT_SHADE if canvas.colour else None
