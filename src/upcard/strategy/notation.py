"""Tags and bet ramps as they are typed on a command line."""

import re

from upcard.game.errors import UpcardError, quote
from upcard.strategy.counting import HI_LO, RAMP

_NUMBER = r"[+-]?\d{0,9}\.?\d{1,9}"


def read_tags(typed: str) -> tuple[float, ...]:
    """``hi-lo``, or ten numbers."""
    if re.fullmatch(r"hi(gh)?[ _-]?low?", typed.strip().lower()):
        return HI_LO
    words = _words(typed)
    if not all(re.fullmatch(_NUMBER, word) for word in words):
        raise UpcardError(
            f"There is no count {quote(typed)}. Give hi-lo, or ten tags for the ace, 2 to 9 and"
            f" the ten-valued cards, as in {','.join(map(str, HI_LO))}."
        )
    return tuple(map(_number, words))


def read_ramp(typed: str) -> tuple[float, dict[int, float]]:
    """A spread (``1-8``), bets from +1 up (``1,2,4,8``), or counts and bets (``2:2,4:8``).

    Returns the bet at low counts, and the bet from each true count upwards.
    """
    text = typed.strip().lower()
    if text == "flat":
        return 1, {}
    if spread := re.fullmatch(r"(\d{1,9})\s*(?:-|–|to|-to-|(?<=^1):)\s*(\d{1,9})", text):
        low, high = map(int, spread.groups())
        if high < low:
            raise UpcardError(f"A spread rises: write {high}-{low}, not {quote(typed)}.")
        base, top = min(max(low, 1), high), max(RAMP.values())
        stretch = (high - base) / (top - 1)
        return low, {count: round(base + (bet - 1) * stretch) for count, bet in RAMP.items()}

    low_bet: float = 1
    ramp: dict[int, float] = {}
    for place, word in enumerate(_words(re.sub(r"\s*[:=]\s*", ":", text)) or [""]):
        if not (step := re.fullmatch(rf"(?:([+-]?\d{{1,9}}):)?({_NUMBER})", word)):
            raise UpcardError(
                f"{quote(typed)} is not a ramp. Give a spread (1-8), the bets from a true count"
                " of +1 upwards (1,2,4,8), or counts with their bets (2:2,3:4,5:8)."
            )
        if place == 0 and not step[1]:
            low_bet = _number(step[2])
            continue
        count = int(step[1]) if step[1] else max(ramp, default=1) + 1
        if count in ramp:
            raise UpcardError(f"The ramp {quote(typed)} has two bets for a true count of {count}.")
        ramp[count] = _number(step[2])
    return low_bet, ramp


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,;]+", text.replace("−", "-"))


def _number(word: str) -> float:
    return float(word) if "." in word else int(word)
