"""The simulator beside every published house edge in tests/data/published.json.

A row is met if each of its figures is within four standard errors, plus the figures' own 0.011%.

    python benchmarks/published.py
"""

import argparse
import sys
from pathlib import Path

from upcard import Rules
from upcard.sim import simulate

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.sim.published import ROWS, rules_of, worst_miss


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=float, default=1e8, help="for each row")
    rounds, vegas = int(parser.parse_args().rounds), Rules.preset("vegas").as_dict()

    print(f"{'upcard':>8}{'':10}{'Wizard':>9}{'Hoppe':>9}{'of allowed':>12}  Unlike vegas")
    met = 0
    for seed, row in enumerate(ROWS):
        rules = rules_of(row)
        result = simulate(rules, rounds, seed=seed)
        miss = worst_miss(row, result)
        met += miss <= 1
        changes = (f"{key}={rule}" for key, rule in rules.as_dict().items() if rule != vegas[key])
        print(
            f"{result.ev:+8.3%} ± {1.96 * result.stderr:7.4%}{row['wizard_ev']:+9.3%}"
            f"{row['hoppe_simulated_ev']:+9.3%}{miss:12.0%}  {' '.join(changes).lower()}",
            flush=True,
        )
    print(f"{met} of {len(ROWS)} rows met, at {rounds:,} rounds each. The target is all of them.")
    return met < len(ROWS)


if __name__ == "__main__":
    sys.exit(main())
