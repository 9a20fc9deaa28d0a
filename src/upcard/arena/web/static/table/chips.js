// A stack of chips in a casino's colours. The figure beside it is exact; a tall stack is cut short.

import { svg } from "../support/dom.js";

const COLOURS = [
  [5000, "#8a5a34"],
  [1000, "#dfa524"],
  [500, "#7a45b5"],
  [100, "#262a35"],
  [25, "#2468c4"],
  [5, "#cf3340"],
  [1, "#a9b0b8"],
];
const TALLEST = 6;

export function drawChips(amount) {
  const chips = [];
  for (const [worth, color] of COLOURS) {
    for (; amount >= worth && chips.length < TALLEST; amount -= worth) {
      const lean = chips.length % 2 ? 0.9 : -0.4;
      chips.push(svg("use", { href: "#chip", color, x: lean, y: -4 * chips.length }));
    }
  }
  return svg("svg", { class: "chips", viewBox: "-21 -14 42 30", "aria-hidden": true }, ...chips);
}
