"""Helpers that tests of every part share."""

import json
import os
import subprocess
import sys
from pathlib import Path

from hypothesis import strategies as st

from upcard import Rules

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
UPCARD = [sys.executable, "-m", "upcard"]


def run(*args, keys=(), env=None, cwd=None, timeout=150):
    """Run the real command, typing ``keys`` one a line. No run may end in a traceback."""
    done = subprocess.run(
        [*UPCARD, *map(str, args)],
        input="".join(f"{key}\n" for key in keys),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=os.environ | {"PYTHONIOENCODING": "utf-8"} | (env or {}),
        cwd=cwd,
        timeout=timeout,
    )
    assert 'upcard/cli/__init__.py", line' not in done.stderr, done.stderr
    return done


def run_json(*args, **options):
    done = run(*args, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def refused(*args, **options):
    """Run a command that must be refused, and return its message."""
    done = run(*args, **options)
    assert done.returncode == 2, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done.stderr


def reference(name):
    return json.loads((DATA / name).read_text(encoding="utf-8"))


@st.composite
def random_rules(draw, **fixed):
    """Any valid rules, but for the keys that are ``fixed``."""

    def pick(key, options):
        return fixed[key] if key in fixed else draw(st.sampled_from(options))

    def switch(key, possible=True):
        return pick(key, [False, True] if possible else [False])

    pays = pick("blackjack_pays", ["3:2", "6:5", "1:1", "none"])
    peeks = switch("dealer_peeks", pays != "none")
    split_aces = switch("split_aces")
    return Rules(
        decks=pick("decks", [1, 1, 2, 6, 12]),
        reshuffle_below=pick("reshuffle_below", [0, 5, 15, 40, 78, 1000]),
        shuffle=pick("shuffle", ["secure", "classic"]),
        hit_soft_17=switch("hit_soft_17"),
        dealer_peeks=peeks,
        blackjack_pays=pays,
        double_on=pick("double_on", ["any", "9-11", "10-11"]),
        double_after_split=switch("double_after_split"),
        double_any_cards=switch("double_any_cards"),
        double_for_less=switch("double_for_less"),
        max_hands=pick("max_hands", [4, 3, 2, 1]),
        split_aces=split_aces,
        resplit_aces=switch("resplit_aces", split_aces),
        hit_split_aces=switch("hit_split_aces", split_aces),
        surrender=pick("surrender", ["none", "late"] if peeks else ["none"]),
        insurance=switch("insurance", pays != "none"),
        seats=pick("seats", [1, 2, 5, 7]),
        chips=pick("chips", [1000, 25, 100_000]),
        min_bet=pick("min_bet", [10, 1, 15]),
        max_bet=pick("max_bet", [500, 15, None]),
    )
