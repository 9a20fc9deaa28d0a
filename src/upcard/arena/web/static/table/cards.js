// Cards, put together from the parts in art.svg.

import { element, svg } from "../support/dom.js";
import { cardName, rankAndSuit } from "../support/text.js";

const sides = (y) => [
  [34, y],
  [66, y],
];
const middle = (y) => [[50, y]];

// Pips above the centre line, which are repeated upside down; then those that stand once.
const PIPS = {
  2: [middle(30), []],
  3: [middle(30), middle(70)],
  4: [sides(30), []],
  5: [sides(30), middle(70)],
  6: [sides(30), sides(70)],
  7: [sides(30), [...sides(70), ...middle(50)]],
  8: [[...sides(30), ...middle(50)], sides(70)],
  9: [[...sides(26), ...sides(55.3)], middle(70)],
  10: [[...sides(26), ...middle(40.6), ...sides(55.3)], []],
};

export async function loadArt() {
  const response = await fetch("/static/table/art.svg");
  const art = new DOMParser().parseFromString(await response.text(), "image/svg+xml");
  document.body.append(art.documentElement);
}

/** A card such as `10H`, or a back for `null`. */
export function drawCard(card) {
  const picture = svg(
    "svg",
    { viewBox: "0 0 100 140", "aria-hidden": true },
    ...(card ? face(card) : [use("back")]),
  );
  const node = element("div.card", picture);
  node.dataset.card = card ?? "";
  node.setAttribute("role", "img");
  node.setAttribute("aria-label", card ? cardName(card) : "a card face down");
  return node;
}

function face(card) {
  const [rank, suit] = rankAndSuit(card);
  const pip = ([x, y], scale = 0.92) =>
    use(`suit-${suit}`, { transform: `translate(${x} ${y}) scale(${scale})` });
  const half = [
    use(`rank-${rank}`, { class: "rank", transform: "translate(12.6 17.5)" }),
    pip([12.6, 39], 0.7),
  ];
  const [below, above] = [[], []];
  if (rank in PIPS) {
    half.push(...PIPS[rank][0].map((place) => pip(place)));
    above.push(...PIPS[rank][1].map((place) => pip(place)));
  } else if (rank === "A") {
    above.push(use("ace-wreath"), pip([50, 69.5], 2));
  } else {
    below.push(svg("rect", { class: "frame", x: 23, y: 10, width: 54, height: 120, rx: 2.5 }));
    half.push(use(`court-${rank}`, { class: "court" }), pip([30, 18.5], 0.46));
    above.push(svg("path", { class: "belt", d: "M23 68.5h54v3H23z" }));
  }
  const upright = svg("g", {}, ...half);
  const turned = svg("g", { transform: "rotate(180 50 70)" }, upright.cloneNode(true));
  const colour = "HD".includes(suit) ? "red" : "black";
  return [use("paper"), svg("g", { class: colour }, ...below, upright, turned, ...above)];
}

const use = (id, attributes = {}) => svg("use", { href: `#${id}`, ...attributes });
