"""Options that several commands share, so that each means one thing everywhere."""

import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click
from click.shell_completion import CompletionItem

from upcard.game.errors import quote
from upcard.game.rules import KEYS, PRESETS
from upcard.support.rules_file import load_rules
from upcard.support.text import ungrouped

Callback = Callable[..., Any]

FILE = click.Path(dir_okay=False, readable=False, path_type=Path)


class Whole(click.ParamType):  # type: ignore[type-arg, unused-ignore]
    """A whole number as people write it: ``5000``, ``5,000``, ``1e9``, ``20k`` or ``5M``."""

    name = "N"
    _SCALES = (("k", "e3"), ("m", "e6"), ("b", "e9"))

    def __init__(self, low: int, high: int) -> None:
        self.low, self.high = low, high

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        number = value if isinstance(value, int) else self._read(value)
        if number is None or not self.low <= number <= self.high:
            top = f"to {self.high:,}" if self.high <= 10**15 else "up"
            self.fail(f"{quote(value)} is not a whole number from {self.low:,} {top}.", param, ctx)
        return number

    def _read(self, typed: str) -> int | None:
        text = ungrouped(typed.strip().lower().replace("_", ""))
        for suffix, exponent in self._SCALES:
            text = text.replace(suffix, exponent)
        if not (match := re.fullmatch(r"(\d{1,60})(?:\.(\d{1,20}))?(?:e\+?(\d\d?))?", text)):
            return None
        whole, fraction, power = match.groups("")
        number, rest = divmod(int(whole + fraction) * 10 ** int(power or 0), 10 ** len(fraction))
        return None if rest else int(number)


SEED = Whole(0, 2**128)


def complete_presets(ctx: click.Context, param: click.Parameter, typed: str) -> list[Any]:
    return [name for name in PRESETS if name.startswith(typed)] or [CompletionItem(typed, "file")]


def _complete_keys(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    return [f"{key}=" for key in KEYS if key.startswith(typed)]


set_option = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="KEY=VALUE",
    shell_complete=_complete_keys,
    help="Change one rule, as in decks=2. May be repeated.",
)


def rules_options(default: str = "vegas") -> Callable[[Callback], Callback]:
    """Add ``--rules`` and ``--set``; the command receives the finished ``rules``."""

    def decorate(command: Callback) -> Callback:
        @click.option(
            "--rules",
            "source",
            default=default,
            show_default=True,
            metavar="PRESET|FILE",
            shell_complete=complete_presets,
            help="A preset (see 'upcard rules') or a TOML file.",
        )
        @set_option
        @wraps(command)
        def with_rules(source: str, settings: tuple[str, ...], **options: Any) -> Any:
            return command(rules=load_rules(source, settings), **options)

        return with_rules

    return decorate


def rounds_option(default: int, help: str) -> Callable[[Callback], Callback]:
    return click.option(
        "--rounds", type=Whole(1, 10**13), default=default, help=f"{help}  [default: {default:,}]"
    )


json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object, and nothing else."
)
seed_option = click.option("--seed", type=SEED, help="The same seed deals the same cards.")
history_option = click.option(
    "--history", type=FILE, metavar="FILE", help="Add every round to this file."
)


def print_json(value: object) -> None:
    """Print for scripts: ASCII only, so that it reads the same under any encoding."""
    import json

    import msgspec

    # msgspec writes null for a value that is not finite, where json would write bad JSON.
    click.echo(json.dumps(msgspec.json.decode(msgspec.json.encode(value))))
