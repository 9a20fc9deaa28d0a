"""Drawing the table itself: the cloth and its lettering, the bankroll, the shoe and the bet."""

from functools import lru_cache
from math import ceil, hypot

from upcard.game.cards import full_shoe
from upcard.game.moves import bet_limits, is_broke
from upcard.game.payouts import INSURANCE_PAYS, Outcome
from upcard.game.rules import Rules
from upcard.strategy.counting import running_count, true_count
from upcard.support.text import counted, signed
from upcard.terminal.full import art, chips
from upcard.terminal.full.canvas import Canvas
from upcard.terminal.full.hands import draw_round
from upcard.terminal.full.palette import (
    BAD,
    BLACK,
    FELT_FAR,
    FELT_LIT,
    FELT_PRINT,
    FELT_SHADE,
    GOLD,
    PAPER,
    RAIL,
    RAIL_LIT,
    ROOM,
    TEXT,
    blend,
    tone,
)
from upcard.terminal.full.plan import Plan, plan_for
from upcard.terminal.full.scene import Scene

_HEADLINES = {
    Outcome.BLACKJACK: "BLACKJACK",
    Outcome.BUST: "BUST",
    Outcome.SURRENDER: "SURRENDERED",
}


def draw_felt(
    width: int, height: int, colour: bool, scene: Scene, bet: int, turn: int | None, count: bool
) -> Canvas:
    """``turn`` is the hand that is to play, and ``count`` whether to show the count."""
    canvas, plan = Canvas(width, height, colour), plan_for(width, height)
    canvas.paste(0, 0, _cloth(width, height, colour))
    _bankroll(canvas, plan, scene)
    _shoe(canvas, plan, scene, count)
    _banner(canvas, plan, scene)
    if not scene.hands:
        _wordmark(canvas, plan)
        _betting(canvas, plan, scene, bet)
    else:
        draw_round(canvas, plan, scene, turn)
    return canvas


@lru_cache(maxsize=2)
def _cloth(width: int, height: int, colour: bool) -> Canvas:
    """Felt, lit from above, inside a rail that curves round the player's side."""
    canvas = Canvas(width, height, colour, ROOM)
    if not colour:
        canvas.text(0, 0, "┌" + "─" * (width - 2) + "┐", None)
        for y in range(1, height - 1):
            canvas.text(0, y, "│" + " " * (width - 2) + "│", None)
        canvas.text(0, height - 1, "╰" + "─" * (width - 2) + "╯", None)
        return canvas
    roomy = width >= 100 and plan_for(width, height).dealer >= 3
    rail, radius = (3, height // 2) if roomy else (1, 2)
    for y in range(2 * height):
        felt = blend(FELT_LIT, FELT_FAR, abs((y // 2 + 0.5) / height * 2 - 0.9) ** 2 / 1.21)
        bands = [ROOM, *[RAIL] * (rail - 1), RAIL_LIT, *[FELT_SHADE] * (rail > 1), felt]
        below = max(y + 0.5 - (2 * height - radius), 0)
        for x in range(width):
            beside = max(abs(x + 0.5 - width / 2) - (width / 2 - radius), 0)
            inward = min(radius - hypot(beside, below) + 0.5, y + 1)
            canvas.pixel(x, y, bands[min(max(round(inward), 0), len(bands) - 1)])
    return canvas


def _bankroll(canvas: Canvas, plan: Plan, scene: Scene) -> None:
    x, y = plan.left + 2, plan.dealer
    canvas.text(x, y, "CHIPS", FELT_PRINT)
    canvas.text(x, y + 1, f"{scene.chips:,}", GOLD, bold=True)
    if scene.won:
        won = signed(scene.won)
        beside = len(f"{scene.chips:,}") + 1
        place = (x + beside, y + 1) if beside + len(won) <= plan.side - 2 else (x, y + 2)
        canvas.text(*place, won, tone(scene.won))
    tallest = min(plan.card.height - 3, 6)
    full = 0.6 * scene.chips / scene.rules.chips  # room to win, as well as to lose
    chips.draw_stacks(canvas, x, y + 2 + tallest, plan.side // chips.STACK_STEP, tallest, full)


def _shoe(canvas: Canvas, plan: Plan, scene: Scene, count: bool) -> None:
    rules, wide = scene.rules, plan.side - 2
    x, y = plan.left + plan.width - plan.side, plan.dealer
    size = sum(full_shoe(rules.decks))
    canvas.text(
        x, y, "NEW SHOE" if scene.shuffled else "SHOE", GOLD if scene.shuffled else FELT_PRINT
    )
    filled = ceil(wide * min(scene.cards_left / size, 1))
    if canvas.colour:
        canvas.text(x, y + 1, "▌" * filled + " " * (wide - filled), PAPER, FELT_SHADE)
    else:
        canvas.text(x, y + 1, "▌" * filled + "·" * (wide - filled), None)
    if 0 < rules.reshuffle_below < size:  # the cut card
        canvas.text(
            x + wide * rules.reshuffle_below // size, y + 1, "▌" if canvas.colour else "┃", BAD
        )
    canvas.text(x, y + 2, counted(scene.cards_left, "card"), FELT_PRINT)
    if count:
        unseen = scene.unseen.counts
        running = running_count(rules, unseen)
        figures = (
            ("running", signed(running)),
            ("true", signed(true_count(running, sum(unseen)), 1)),
        )
        for down, (name, figure) in enumerate(figures, y + 4):
            canvas.spans(
                x, down, [(name, FELT_PRINT, False), (figure.rjust(wide - len(name)), TEXT, True)]
            )


def _banner(canvas: Canvas, plan: Plan, scene: Scene) -> None:
    """The result of the round; until there is one, the words printed on the felt."""
    if not scene.results:
        canvas.centred(plan.middle, plan.banner, [(_legend(scene.rules, plan), FELT_PRINT, False)])
        return
    net, outcomes = scene.net, {result.outcome for result in scene.results.values()}
    words = "YOU WIN" if net > 0 else "YOU LOSE" if net < 0 else "EVEN"
    if outcomes == {Outcome.PUSH} and not net:
        words = "PUSH"
    elif len(scene.results) == 1:
        words = _HEADLINES.get(scene.results[0].outcome, words)
    words += f"  {signed(net)}" * bool(net)
    ink = GOLD if net > 0 else BAD if net < 0 else TEXT
    if not (plan.grand and _letter(canvas, plan, 2 * plan.banner - 2, words, ink)):
        canvas.centred(plan.middle, plan.banner, [(f"   {words}   ", BLACK, True)], ink)


def _legend(rules: Rules, plan: Plan) -> str:
    parts = ["DEALER HITS SOFT 17" if rules.hit_soft_17 else "DEALER STANDS ON ALL 17s"]
    if rules.blackjack_pays != "none":
        parts.insert(0, f"BLACKJACK PAYS {rules.blackjack_pays.replace(':', ' TO ')}")
    if rules.insurance and plan.width >= 100:
        parts.append(f"INSURANCE PAYS {INSURANCE_PAYS} TO 1")
    return "  ♦  ".join(parts)


def _letter(canvas: Canvas, plan: Plan, y: int, words: str, ink: str, scale: int = 1) -> bool:
    """Write large, in the middle, from half row ``y``, and say whether it fitted."""
    lines = art.lettering(words, scale)
    if len(lines[0]) > plan.width - 4:
        return False
    x = plan.middle - len(lines[0]) // 2
    if canvas.colour and scale > 1:
        canvas.picture(x + 1, y + 1, lines, {"#": FELT_SHADE})
    canvas.picture(x, y, lines, {"#": ink})
    return True


def _wordmark(canvas: Canvas, plan: Plan) -> None:
    scale = 2 if plan.width - 2 * plan.side > 64 and plan.card.height >= 9 else 1
    y = 2 * plan.dealer + plan.card.height - 5 * scale // 2 - 1
    _letter(canvas, plan, y, "UPCARD", GOLD, scale)
    if plan.card.height >= 7:
        canvas.centred(
            plan.middle, (y + 5 * scale) // 2 + 2, [("♠   ♥   ♣   ♦", FELT_PRINT, False)]
        )


def _betting(canvas: Canvas, plan: Plan, scene: Scene, bet: int) -> None:
    """The bet, and a row of chips that a click adds to it."""
    if is_broke(scene.rules, scene.chips):
        return
    low, high = bet_limits(scene.rules, scene.chips)
    rows, top = plan.chip_rows, plan.player + plan.card.height
    if rows:
        top -= rows - 1
        values = [value for value in chips.VALUES if low <= 5 * value <= 5 * high][:5]
        step = chips.chip_width(rows) + 3
        for place, value in enumerate(values):
            x = plan.middle - len(values) * step // 2 + 2 + place * step
            chips.draw_chip(canvas, x, top, rows, value)
            canvas.button(x, top, chips.chip_width(rows), rows, f"chip {value}")
    y = top - 4 - (rows > 5)
    if _letter(canvas, plan, 2 * y + 1, f"{bet:,}", PAPER):
        half = len(art.lettering(f"{bet:,}")[0]) // 2
        canvas.text(plan.middle - half - 5, y + 2, "BET", FELT_PRINT)
