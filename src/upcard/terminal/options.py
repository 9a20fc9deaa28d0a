"""What ``upcard play`` was asked for, whatever the style."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

CountMode = Literal["off", "show", "ask"]

USUAL_COUNT = "hi-lo"


class PlayOptions(Struct, frozen=True):
    seed: int | None = None
    stack: str = ""
    chips: int | None = None
    history: Path | None = None
    coach: bool = True
    exact: bool = False
    count: CountMode = "off"
    system: str = USUAL_COUNT
