"""Errors that are the caller's to mend. Each says what arrived and what was expected."""

import warnings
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


class Note(UserWarning):
    """Something was assumed, ignored or cut down. The command line shows it on standard error."""


def note(message: str) -> None:
    warnings.warn(message, Note, stacklevel=2)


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
    """`` Did you mean X?`` if the word looks like a slip of the fingers for X, or else nothing.

    A wrong suggestion is worse than none, so X must start alike and have the same digits.
    """
    from difflib import get_close_matches

    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, text[:60].lower()))

    def start_and_digits(text: str) -> tuple[str, list[str]]:
        return text[:1], list(filter(str.isdigit, text))

    typed = letters(word)
    alike = {
        letters(choice): choice
        for choice in choices
        if start_and_digits(letters(choice)) == start_and_digits(typed)
    }
    nearest = get_close_matches(typed, alike, n=1, cutoff=0.75)
    return f" Did you mean {alike[nearest[0]]}?" if nearest else ""
