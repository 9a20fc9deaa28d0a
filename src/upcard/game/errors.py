"""Errors that are the caller's to mend. Each says what arrived and what was expected."""

from collections.abc import Iterable


class UpcardError(ValueError):
    """Bad input of any kind. The command line shows the message and exits with status 2."""


class RulesError(UpcardError):
    """A rule is unknown, out of range or at odds with another."""


class CardError(UpcardError):
    """Text that is no card, or more copies of a card than the shoe holds."""


class IllegalBet(UpcardError):
    """A bet that the table does not take. Nothing has changed."""


class IllegalMove(UpcardError):
    """A move that is not on offer. Nothing has changed."""


class HistoryError(UpcardError):
    """A history that cannot be read or written, or a round in it that does not add up."""


def quote(value: object, limit: int = 40) -> str:
    """Show a user's input in a message: short, and with control characters escaped."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"  # repr refuses very long integers
    text = repr(str(value) if isinstance(value, str) else value)
    return text if len(text) <= limit else text[: limit - 3] + "..."


def either(choices: Iterable[object]) -> str:
    """Join choices as a sentence does: ``hit, stand or double``."""
    *rest, last = map(str, choices)
    return f"{', '.join(rest)} or {last}" if rest else last


def suggest(word: str, choices: Iterable[str]) -> str:
    """`` Did you mean X?`` for the nearest choice, or nothing if none is near."""
    from difflib import get_close_matches

    nearest = get_close_matches(word[:60].lower(), list(choices), n=1, cutoff=0.5)
    return f" Did you mean {nearest[0]}?" if nearest else ""
