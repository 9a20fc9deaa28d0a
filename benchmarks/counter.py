"""``counter`` against ``basic`` in a real match, beside what the simulator predicts.

The game is vegas with two decks, three quarters of them dealt, and a spread of 1 to 8. The target
is that counter wins, by a margin whose 95% interval meets the simulator's.

    python benchmarks/counter.py
"""

import argparse
import json
import subprocess
import sys
from math import hypot

from upcard import Rules
from upcard.sim import System, simulate

CHANGES = {"decks": 2, "reshuffle_below": 26}
RULES = Rules.preset("vegas", **CHANGES)

Figure = tuple[float, float]  # a mean in chips a round, and half its 95% interval


def played(rounds: int, seed: int) -> list[Figure]:
    settings = [f"--set={key}={value}" for key, value in CHANGES.items()]
    line = f"-m upcard match counter basic --rules vegas --rounds {rounds} --seed {seed} --json"
    line += " --deal separate"  # from plain shoes, as the simulator deals
    printed = json.loads(subprocess.check_output([sys.executable, *line.split(), *settings]))
    scores = {bot["name"]: bot["adjusted"] for bot in printed["bots"]}
    return [(scores[name]["mean"], 1.96 * scores[name]["stderr"]) for name in ("counter", "basic")]


def predicted(rounds: int, seed: int) -> list[Figure]:
    results = (simulate(RULES, rounds, system=s, seed=seed) for s in (System.hi_lo(RULES), None))
    return [(RULES.min_bet * r.ev, 1.96 * RULES.min_bet * r.stderr) for r in results]


def margin(source: str, counter: Figure, basic: Figure) -> Figure:
    difference = counter[0] - basic[0], hypot(counter[1], basic[1])
    cells = (f"{mean:+11.4f} ± {error:.4f}" for mean, error in (counter, basic, difference))
    print(f"{source:24}{''.join(cells)}", flush=True)
    return difference


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=float, default=1e6, help="in the match")
    parser.add_argument("--simulated", type=float, default=1e8, help="rounds in the simulator")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    print(f"{'Chips a round':24}{'counter':>20}{'basic':>20}{'margin':>20}")
    won, won_error = margin("Match, luck taken out", *played(int(options.rounds), options.seed))
    due, due_error = margin("Simulator", *predicted(int(options.simulated), options.seed))
    met = won > won_error and abs(won - due) <= won_error + due_error
    print(f"Target, a win by the predicted margin: {'met' if met else 'MISSED'}")
    return not met


if __name__ == "__main__":
    sys.exit(main())
