"""Whether the simulator's errors are honest, on vegas, with flat bets and with Hi-Lo.

One long run checks that taking the luck out adds no bias: its adjusted and raw means should agree.
It then stands for the truth, which the 95% intervals of many short runs should cover.

    python benchmarks/simulator_errors.py
"""

import argparse
import sys
from statistics import fmean

from upcard import Rules
from upcard.sim import Result, System, simulate
from upcard.sim.result import Z_95
from upcard.sim.simulation import prepare

RULES = Rules.preset("vegas")
SYSTEMS = {"flat": None, "hi-lo": System.hi_lo(RULES)}
BANKROLL, TRIP = 400, 10_000


def covered(run: Result, truth: Result) -> dict[str, float]:
    """For each figure, 1 if its interval covers the truth. For the table, the share of rows."""
    figures = {
        "result": lambda result: result.ev,
        "SCORE": lambda result: result.score,
        "risk in a trip": lambda result: result.risk_of_ruin(BANKROLL, TRIP),
    }
    if truth.ev > 0:
        figures["N0"] = lambda result: result.n0
        figures["risk ever"] = lambda result: result.risk_of_ruin(BANKROLL)
    shares = {}
    for name, figure in figures.items():
        low, high = run.interval(figure)
        shares[name] = float(low <= figure(truth) <= high)
    if truth.by_count:
        true = {row.count: row.advantage for row in truth.by_count}
        shares["advantage by count"] = fmean(
            abs(row.advantage - true[row.count]) <= Z_95 * row.stderr for row in run.by_count
        )
    return shares


def check(name: str, long: int, short: int, seeds: int) -> bool:
    truth = simulate(RULES, long, system=SYSTEMS[name], seed=seeds)
    apart = abs(truth.ev - truth.raw_ev) / truth.raw_stderr
    print(
        f"{name}, {long:,} rounds: adjusted {truth.ev:+.7f} ± {Z_95 * truth.stderr:.7f},"
        f" raw {truth.raw_ev:+.7f} ± {Z_95 * truth.raw_stderr:.7f},"
        f" which is {apart:.2f} standard errors apart (target: under 3)."
        f" The variance is cut {(truth.raw_stderr / truth.stderr) ** 2:.0f} times.",
        flush=True,
    )
    game = prepare(RULES, None, SYSTEMS[name])
    runs = [covered(game.totals((short, seed)).result(seed), truth) for seed in range(seeds)]
    shares = {figure: fmean(run[figure] for run in runs) for figure in runs[0]}
    print(f"  Covered, in {seeds} runs of {short:,} rounds (target: 92 to 98%):")
    for figure, share in shares.items():
        print(f"  {figure:22}{share:.1%}", flush=True)
    return apart < 3 and all(0.92 <= share <= 0.98 for share in shares.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--long", type=float, default=1e10, help="rounds in the long run")
    parser.add_argument("--short", type=float, default=500_000, help="rounds in each short run")
    parser.add_argument("--seeds", type=int, default=200, help="how many short runs")
    parser.add_argument("--only", choices=list(SYSTEMS))
    options = parser.parse_args()
    names = [options.only] if options.only else SYSTEMS
    met = [check(name, int(options.long), int(options.short), options.seeds) for name in names]
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
