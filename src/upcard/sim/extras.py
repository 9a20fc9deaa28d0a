"""Optional libraries, and what to say when one is missing."""

from importlib.util import find_spec

from upcard.game.errors import UpcardError


def require(module: str, extra: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise UpcardError(
            f"{purpose} needs the '{extra}' extra, which is not installed."
            f' In a clone of upcard, run: pip install ".[{extra}]"'
        )
