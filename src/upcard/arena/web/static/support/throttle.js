/**
 * A function that calls `work` soon, with the latest arguments that it was given,
 * but never within `gap()` milliseconds of the last time.
 */
export function throttled(work, gap) {
  let [timer, last, latest] = [null, -Infinity, []];
  function run() {
    [timer, last] = [null, performance.now()];
    work(...latest);
  }
  return (...values) => {
    latest = values;
    timer ??= setTimeout(run, Math.max(0, last + gap() - performance.now()));
  };
}
