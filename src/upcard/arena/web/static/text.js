// One way to write numbers, cards and rules.

const SUITS = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };
const RANKS = { A: "ace", J: "jack", Q: "queen", K: "king" };

export function number(value, places = 0) {
  const digits = { minimumFractionDigits: places, maximumFractionDigits: places };
  return places ? value.toLocaleString("en-GB", digits) : value.toLocaleString("en-GB");
}

/** A gain or a loss: +1,250, −0.35 or 0. */
export function signed(value, places = 0) {
  const size = Number(Math.abs(value).toFixed(places));
  return (size === 0 ? "" : value > 0 ? "+" : "−") + number(size, places);
}

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const total = (value, soft) => (soft ? `soft ${value}` : `${value}`);

export const rankAndSuit = (card) => [card.slice(0, -1), card.at(-1)];

export function cardName(card) {
  const [rank, suit] = rankAndSuit(card);
  return `${RANKS[rank] ?? rank} of ${SUITS[suit]}`;
}

export function limits({ min_bet: least, max_bet: most }) {
  return most === null ? `Bets from ${number(least)}` : `Bets ${number(least)} to ${number(most)}`;
}

/** The two lines printed on the felt. */
export function feltLines(rules) {
  const pays = rules.blackjack_pays;
  return [
    pays === "none" ? "No bonus for blackjack" : `Blackjack pays ${pays.replace(":", " to ")}`,
    `Dealer ${rules.hit_soft_17 ? "hits" : "stands on"} soft 17 · ${limits(rules)}`,
  ];
}
