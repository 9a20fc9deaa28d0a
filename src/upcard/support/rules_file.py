"""Rules as users give them: a preset or a TOML file, then ``KEY=VALUE`` changes."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from upcard.game.errors import RulesError, quote
from upcard.game.rule import as_typed
from upcard.game.rules import PRESETS, Rules, read_settings
from upcard.support.files import read_text
from upcard.support.text import ungrouped

VERSION = 1


def load_rules(source: str, settings: Iterable[str] = ()) -> Rules:
    """The rules of a preset or a file, with ``settings`` such as ``decks=2`` on top."""
    changes: dict[str, Any] = {}
    for setting in settings:
        key, equals, value = setting.partition("=")
        if not equals:
            raise RulesError(f"Write --set as KEY=VALUE, as in decks=2, not {quote(setting)}.")
        changes |= read_settings({key: ungrouped(value.strip())})
    path = Path(source)
    if source.strip().lower() in PRESETS or not (
        path.suffix or path.name != source or path.exists()
    ):
        return Rules.preset(source, **changes)
    text = read_text(path, "rules file")
    try:
        preset, from_file = _parse(text)
        return Rules.preset(preset, **from_file | changes)
    except RulesError as error:
        raise RulesError(f"{path}{' with --set' if changes else ''}: {error}") from None


def _parse(text: str) -> tuple[str, dict[str, Any]]:
    import tomllib

    try:
        document = tomllib.loads(text.translate(_AS_TYPED))
    except (ValueError, RecursionError) as error:
        raise RulesError(
            f"This is not TOML: {error}. Write one rule a line, as in decks = 6,"
            ' hit_soft_17 = true or blackjack_pays = "3:2".'
        ) from None
    settings: dict[str, Any] = {}
    for key, value in document.items():
        section = key.lower() == "rules" and isinstance(value, dict)
        for name, setting in value.items() if section else [(key, value)]:
            spelt = name.lower().replace("-", "_")
            if spelt in settings:
                raise RulesError(f"{quote(name)} is given twice.")
            settings[spelt] = setting
    if not settings:  # as a failed export leaves it; playing vegas would hide that
        raise RulesError("There are no rules in it. 'upcard rules --toml' prints some to edit.")
    version = settings.pop("version", VERSION)
    if version not in (VERSION, str(VERSION)):
        raise RulesError(
            f"This upcard reads rules files of version {VERSION}, not {quote(version)}."
            " If a newer upcard wrote it, upgrade to use it."
        )
    return settings.pop("preset", "vegas"), read_settings(settings)


# Word processors and web pages swap these in without being asked.
_AS_TYPED = str.maketrans("“”‘’–\u00a0", "\"\"''- ")


def rules_as_toml(rules: Rules) -> str:
    """A rules file that gives exactly these rules."""
    lines = [f"version = {VERSION}"]
    for key, value in rules.as_dict().items():
        text = as_typed(value)
        lines.append(f"{key} = {text}" if isinstance(value, int) else f'{key} = "{text}"')
    return "\n".join(lines) + "\n"


def preset_name(rules: Rules) -> str | None:
    """The preset that these rules are, whatever chips they start with."""
    same = (name for name, preset in PRESETS.items() if _changes(rules, preset).keys() <= {"chips"})
    return next(same, None)


def rules_name(rules: Rules) -> str:
    """The nearest preset and how these rules differ from it, as in ``vegas, decks=2``."""
    nearest = min(PRESETS, key=lambda name: len(_changes(rules, PRESETS[name])))
    changes = _changes(rules, PRESETS[nearest])
    return ", ".join([nearest, *(f"{key}={as_typed(value)}" for key, value in changes.items())])


def rules_key(rules: Rules, without: tuple[str, ...] = ()) -> str:
    """For a store: what differs from the defaults, so that a new rule will change no key."""
    import json

    changes = _changes(rules, Rules())
    return json.dumps({k: v for k, v in changes.items() if k not in without}, sort_keys=True)


def _changes(rules: Rules, usual: Rules) -> dict[str, Any]:
    return {key: value for key, value in rules.as_dict().items() if value != getattr(usual, key)}
