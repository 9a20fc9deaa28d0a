"""The rules of a table: their keys, their limits and the presets."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct, structs

from upcard.game.errors import RulesError, either, quote, suggest

MOST_CHIPS = 10**12  # far below 2**53, so that chips stay exact in JavaScript and in statistics

_RANGES = {
    "decks": (1, 12),
    "reshuffle_below": (0, 10_000),
    "max_hands": (1, 4),
    "seats": (1, 7),
    "chips": (1, MOST_CHIPS),
    "min_bet": (1, MOST_CHIPS),
    "max_bet": (1, MOST_CHIPS),
}
_CHOICES = {
    "shuffle": ("secure", "classic"),
    "blackjack_pays": ("3:2", "6:5", "1:1", "none"),
    "double_on": ("any", "9-11", "10-11"),
    "surrender": ("none", "late"),
}
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Rules(Struct, frozen=True, kw_only=True, cache_hash=True):
    """Everything that differs between tables. The defaults are the ``vegas`` preset."""

    decks: int = 6
    reshuffle_below: int = 78
    shuffle: Literal["secure", "classic"] = "secure"
    hit_soft_17: bool = False
    dealer_peeks: bool = True
    blackjack_pays: Literal["3:2", "6:5", "1:1", "none"] = "3:2"
    double_on: Literal["any", "9-11", "10-11"] = "any"
    double_after_split: bool = True
    double_any_cards: bool = False
    double_for_less: bool = False
    max_hands: int = 4
    split_aces: bool = True
    resplit_aces: bool = False
    hit_split_aces: bool = False
    surrender: Literal["none", "late"] = "late"
    insurance: bool = True
    seats: int = 7
    chips: int = 1000
    min_bet: int = 10
    max_bet: int | None = 500

    def __post_init__(self) -> None:
        for key in KEYS:
            _check_value(key, getattr(self, key))
        _check_combination(self)

    @staticmethod
    def preset(name: str = "vegas", /, **changes: Any) -> "Rules":
        """A named set of rules, with any changes: ``Rules.preset("vegas", decks=2)``."""
        rules = PRESETS.get(str(name).strip().lower())
        if rules is None:
            raise RulesError(
                f"There is no preset {quote(name)}.{suggest(str(name), PRESETS)}"
                f" Choose {either(PRESETS)}."
            )
        return rules.replace(**changes)

    def replace(self, /, **changes: Any) -> "Rules":
        """These rules with some keys changed."""
        for key in changes:
            _check_key(key)
        if changes.get("blackjack_pays") == "none":
            # With no blackjack there is nothing to peek for or to insure against.
            changes = {"dealer_peeks": False, "insurance": False} | changes
        return Rules(**self.as_dict() | changes)

    def as_dict(self) -> dict[str, Any]:
        return structs.asdict(self)


KEYS: tuple[str, ...] = Rules.__struct_fields__


def read_settings(settings: Mapping[str, object]) -> dict[str, Any]:
    """Turn keys and values as people type them (``Hit-Soft-17``, ``"Yes"``) into exact ones."""
    changes: dict[str, Any] = {}
    for typed, value in settings.items():
        key = typed.strip().lower().replace("-", "_").replace(" ", "_")
        _check_key(key)
        changes[key] = _read_value(key, value) if isinstance(value, str) else value
    return changes


def _read_value(key: str, text: str) -> object:
    word = text.strip().strip("\"'").lower()
    if key in _CHOICES:
        return word
    if key not in _RANGES:
        return _SWITCHES.get(word, text)
    if key == "max_bet" and word in ("none", "null", ""):
        return None
    try:
        return int(word)
    except ValueError:
        return text  # refused, by name, when the rules are built


def _check_key(key: str) -> None:
    if key not in KEYS:
        hint = suggest(key, KEYS) or f" The rules are: {', '.join(KEYS)}."
        raise RulesError(f"There is no rule {quote(key)}.{hint}")


def _check_value(key: str, value: object) -> None:
    if key in _RANGES:
        low, high = _RANGES[key]
        if (type(value) is int and low <= value <= high) or (key == "max_bet" and value is None):
            return
        wanted = f"a whole number from {low} to {high:,}" + ", or none" * (key == "max_bet")
        hint = f" The nearest is {min(max(value, low), high):,}." if type(value) is int else ""
    elif key in _CHOICES:
        if value in _CHOICES[key]:
            return
        wanted, hint = either(_CHOICES[key]), suggest(quote(value).strip("'"), _CHOICES[key])
    else:
        if type(value) is bool:
            return
        wanted, hint = "true or false", suggest(quote(value).strip("'"), ("true", "false"))
    raise RulesError(f"{key} must be {wanted}, not {quote(value)}.{hint}")


def _check_combination(rules: Rules) -> None:
    faults = []
    if rules.blackjack_pays == "none":
        faults += [
            f"{key}=true needs a blackjack, and blackjack_pays=none has none: set {key}=false."
            for key in ("dealer_peeks", "insurance")
            if getattr(rules, key)
        ]
    if rules.surrender == "late" and not rules.dealer_peeks:
        cause = "blackjack_pays=none" if rules.blackjack_pays == "none" else "dealer_peeks=false"
        faults.append(f"surrender=late needs a peek, and {cause} has none: set surrender=none.")
    if not rules.split_aces:
        faults += [
            f"{key}=true needs aces to be split: set split_aces=true, or {key}=false."
            for key in ("resplit_aces", "hit_split_aces")
            if getattr(rules, key)
        ]
    if rules.max_bet is not None and rules.max_bet < rules.min_bet:
        faults.append(
            f"max_bet={rules.max_bet} is below min_bet={rules.min_bet}:"
            f" set max_bet={rules.min_bet} or more, or lower min_bet."
        )
    if rules.chips < rules.min_bet:
        faults.append(
            f"chips={rules.chips} does not cover min_bet={rules.min_bet}:"
            f" start with {rules.min_bet} chips or more, or lower min_bet."
        )
    if faults:
        raise RulesError(" ".join(faults))


_VEGAS = Rules()
_NO_SIDE_MOVES = _VEGAS.replace(surrender="none", insurance=False)
_ONE_DECK_ONE_HAND = _NO_SIDE_MOVES.replace(
    decks=1,
    double_after_split=False,
    max_hands=1,
    split_aces=False,
    seats=1,
    min_bet=1,
    max_bet=None,
)

PRESETS = {
    "vegas": _VEGAS,
    "european": _NO_SIDE_MOVES.replace(dealer_peeks=False, double_on="9-11", max_hands=2),
    "classic": _ONE_DECK_ONE_HAND.replace(reshuffle_below=15, shuffle="classic", chips=100),
    "casual": _ONE_DECK_ONE_HAND.replace(
        reshuffle_below=52, blackjack_pays="none", double_for_less=True, chips=5000
    ),
    "arena": _NO_SIDE_MOVES.replace(
        decks=10,
        reshuffle_below=30,
        dealer_peeks=False,
        double_any_cards=True,
        max_hands=2,
        split_aces=False,
        seats=5,
        chips=5000,
        min_bet=50,
        max_bet=150,
    ),
}
