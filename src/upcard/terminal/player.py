"""The one person at a terminal table, whatever its style."""

from upcard.support.text import counted, signed

SEAT = 0
NAMES = {SEAT: "You"}  #: for a history


def parting_words(chips: int, rounds: int, net: int) -> str:
    played = f" after {counted(rounds, 'round')} ({signed(net)})" * bool(rounds)
    return f"You leave with {counted(chips, 'chip')}{played}."
