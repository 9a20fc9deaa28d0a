// The leaderboard: each player's skill, with its 95% interval on one axis, apart from their luck.

import { ViewList, element, setVariables, fromTemplate, write } from "./dom.js";
import { boxOf, slide, wantsMotion } from "./motion.js";
import { counted, number, signed } from "./text.js";
import { throttled } from "./throttle.js";

const HOLD = 1500; // milliseconds; a board that is reordered more often cannot be read
const TICK_ROOM = 3.2; // ems of the axis for each of its figures

export class Leaderboard {
  constructor(parent) {
    this.parts = fromTemplate("leaderboard");
    parent.append(this.parts.root);
    this.rows = new ViewList(
      this.parts.rows,
      () => fromTemplate("leader"),
      (leader) => leader.name,
    );
    this.ticks = new ViewList(this.parts.axis, () => ({ root: element("span") }));
  }

  /** `rounds` is how many each must play, in a contest; `me` is this browser's player. */
  show = throttled(
    (leaders, options) => this.#draw(leaders, options),
    () => (this.rows.size ? HOLD : 0),
  );

  #draw(leaders, { rounds = null, me = null }) {
    const { parts } = this;
    parts.root.classList.toggle("empty", !leaders.length);
    parts.root.classList.toggle("racing", rounds !== null);
    const ems = parts.axis.clientWidth / parseFloat(getComputedStyle(parts.axis).fontSize);
    const axis = axisFor(leaders, Math.max(3, ems / TICK_ROOM));
    setVariables(parts.root, { rows: leaders.length, zero: axis.place(0) });
    this.ticks.sync(axis.ticks, ({ root }, tick) => {
      write(root, signed(tick, axis.places));
      setVariables(root, { at: axis.place(tick) });
    });
    const order = leaders.map((leader) => leader.name).join();
    const moving = order !== this.order && wantsMotion() ? [...this.rows.values()] : [];
    const places = moving.map((row) => boxOf(row.root));
    this.order = order;
    this.rows.sync(leaders, (row, leader, index) => {
      showRow(row, leader, axis, rounds);
      row.root.classList.toggle("mine", leader.name === me);
      row.root.classList.toggle("tied-below", Boolean(leaders[index + 1]?.tied));
    });
    moving.forEach(({ root }, index) => {
      const was = places[index];
      for (const animation of root.getAnimations()) animation.cancel();
      if (was.height && Math.abs(boxOf(root).y - was.y) > 1) slide(root, was, 450);
    });
  }
}

function showRow(row, leader, axis, rounds) {
  const { root } = row;
  const { adjusted, low, high } = leader;
  const scored = leader.rounds > 0;
  root.dataset.status = leader.status;
  root.classList.toggle("tied", leader.tied);
  root.classList.toggle("unscored", !scored);
  root.classList.toggle("vague", low === null);
  root.classList.toggle("off-axis", axis.place(adjusted) === 0);
  root.classList.toggle("cut-low", low !== null && axis.place(low) === 0);
  root.classList.toggle("cut-high", high !== null && axis.place(high) === 1);
  write(row.tie, leader.tied ? ", tied" : "");
  write(row.name, leader.name);
  const unfinished = leader.status === "unfinished";
  write(row.rank, unfinished ? "–" : leader.rank);
  write(row.tag, tagFor(leader));
  write(row.note, unfinished ? leader.note : "");
  write(row.skill, scored ? figure(adjusted) : "");
  write(row.luck, scored ? figure(leader.raw - adjusted, 1) : "");
  write(row.rounds, number(leader.rounds));
  write(row.interval, low === null ? "not known yet" : `${figure(low)} to ${figure(high)}`);
  root.title = `${leader.name} has ${counted(leader.chips, "chip")}. ${leader.note}`;
  setVariables(root, {
    low: axis.place(low ?? adjusted),
    mean: axis.place(adjusted),
    high: axis.place(high ?? adjusted),
    done: rounds ? leader.rounds / rounds : 0,
  });
}

function tagFor({ status, note, kind }) {
  if (status === "away" || status === "unfinished") return status;
  return note || (kind === "person" ? kind : "");
}

/** Chips a round, in few enough digits for a column. */
export const figure = (value, places = 2) =>
  signed(value, Math.abs(value) < 10 ** (4 - places) ? places : 0);

/** An axis with round-numbered ticks. It spans zero and the results, but not the widest intervals. */
function axisFor(leaders, steps) {
  const known = leaders.filter((leader) => leader.low !== null && leader.status !== "unfinished");
  const means = withoutStragglers((known.length ? known : leaders).map((row) => row.adjusted));
  const reaches = known.map((leader) => (leader.high - leader.low) / 2).sort((a, b) => a - b);
  const margin = (reaches[Math.floor(reaches.length / 2)] ?? 1) * 1.3 || 1;
  const [least, most] = [Math.min(0, ...means) - margin, Math.max(0, ...means) + margin];
  const power = 10 ** Math.floor(Math.log10((most - least) / steps));
  const step = [1, 2, 5, 10, 20]
    .map((times) => times * power)
    .find((size) => size * steps >= most - least);
  const ticks = [];
  for (let n = Math.ceil(least / step); n * step <= most; n++) ticks.push(n * step);
  return {
    ticks,
    places: Math.max(0, -Math.floor(Math.log10(step))),
    place: (value) => Math.min(1, Math.max(0, (value - least) / (most - least))),
  };
}

/** One hopeless bot, far below the rest, would squeeze everyone else's interval to a line. */
function withoutStragglers(means) {
  const sorted = [...means].sort((a, b) => a - b);
  const quartile = sorted[Math.floor(sorted.length / 4)];
  const floor = quartile - 2 * (Math.max(0, ...means) - quartile);
  return means.filter((mean) => mean >= floor);
}
