// The axis on which the leaderboard draws its intervals.

/**
 * An axis with at most `steps` round-numbered ticks, for these estimates: { mean, low, high }.
 * It spans zero and the means, but not the widest intervals. `at` maps a value to between 0 and 1.
 */
export function axisFor(estimates, steps) {
  const known = estimates.filter(({ low }) => low !== null);
  const means = withoutStragglers((known.length ? known : estimates).map(({ mean }) => mean));
  const margins = known.map(({ low, high }) => (high - low) / 2).sort((a, b) => a - b);
  const [lowest, highest] = [Math.min(0, ...means), Math.max(0, ...means)];
  const typicalMargin = margins[Math.floor(margins.length / 2)] ?? 1;
  const room = Math.max(typicalMargin * 1.3, (highest - lowest) * 0.06) || 1;
  const [least, most] = [lowest - room, highest + room];
  const power = 10 ** Math.floor(Math.log10((most - least) / steps));
  const step = [1, 2, 5, 10, 20]
    .map((times) => times * power)
    .find((size) => size * steps >= most - least);
  const ticks = [];
  for (let n = Math.ceil(least / step); n * step <= most; n++) ticks.push(n * step);
  return {
    ticks,
    places: Math.max(0, -Math.floor(Math.log10(step))),
    at: (value) => Math.min(1, Math.max(0, (value - least) / (most - least))),
  };
}

/** One hopeless bot, far below the rest, would squeeze everyone else's interval to a line. */
function withoutStragglers(means) {
  const sorted = [...means].sort((a, b) => a - b);
  const quartile = sorted[Math.floor(sorted.length / 4)];
  const floor = quartile - 2 * (Math.max(0, ...means) - quartile);
  return means.filter((mean) => mean >= floor);
}
