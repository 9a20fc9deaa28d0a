// A table, drawn from whole snapshots. What moves is worked out from what has changed.

import { Views, setVariables, stamp, write, writeName } from "./dom.js";
import { Hand } from "./hand.js";
import { deal, flip, placeOf, pop, slide, sweep, wantsMotion } from "./motion.js";
import { counted, feltLines, number, signed } from "./text.js";

const DECK = 52;
const MOTION = 420; // milliseconds
const FASTEST_PACE = 0.1; // seconds a step; at a faster table, motion would only be a blur

export class Table {
  #last = null;

  /** `arena` is the server's greeting. A miniature's cards appear in place, which costs little. */
  constructor(arena, { miniature = false } = {}) {
    this.arena = arena;
    this.miniature = miniature;
    const parts = (this.parts = stamp("table"));
    this.root = parts.root;
    this.root.classList.add(miniature ? "miniature" : "full");
    const [headline, smallPrint] = feltLines(arena.rules);
    write(parts.headline, headline);
    write(parts.smallPrint, smallPrint);
    this.dealer = new Hand();
    parts.dealer.append(this.dealer.root);
    this.seats = new Views(parts.seats, () => new Seat());
  }

  /** `me` is the name of the person at this browser, if they are playing. */
  show(picture, me = null) {
    const { parts } = this;
    const motions = new Motions(this, this.#duration(picture));
    const cleared = this.#last?.dealer.cards.length && !picture.dealer.cards.length;
    if (cleared) motions.clear();
    this.#last = picture;
    this.root.classList.toggle("still", !motions.duration);
    this.root.classList.toggle("solo", picture.seats.length === 1);
    setVariables(parts.shoe, { left: picture.unseen / (this.arena.rules.decks * DECK) });
    write(parts.unseen, picture.shuffled ? "Shuffled" : `${number(picture.unseen)} unseen`);
    parts.shoe.classList.toggle("shuffled", picture.shuffled);
    write(parts.call, picture.phase === "betting" ? "Place your bets" : "");
    const peeked = picture.dealer.peeked && picture.dealer.hole;
    this.dealer.show({ ...picture.dealer, move: peeked ? "peeked" : null }, motions);
    const places = placesFor(picture.seats);
    this.seats.match(picture.seats, (view, seat, index) => {
      const turn = picture.turn?.[0] === seat.seat ? picture.turn[1] : null;
      view.place(places[index]);
      view.show(seat, turn, seat.name === me, motions);
    });
    motions.play();
  }

  /** How long a motion may take: none on first sight. A table with a person is never fast. */
  #duration({ id, seats }) {
    const watchable =
      this.arena.pace >= FASTEST_PACE || seats.some((seat) => seat.kind === "person");
    return this.#last?.id === id && watchable && wantsMotion() ? MOTION : 0;
  }
}

class Seat {
  constructor() {
    this.parts = stamp("seat");
    this.root = this.parts.root;
    this.hands = new Views(this.parts.hands, () => new Hand());
  }

  /** Lie at `across` the table, where 0 is its middle, on a rail that curves away at each end. */
  place({ across, share }) {
    const bend = Math.max(0, Math.abs(across) - 0.1) / 0.4;
    setVariables(this.root, { across, share, up: 1 - Math.sqrt(1 - bend ** 2) });
  }

  show(seat, turn, mine, motions) {
    const { parts, root } = this;
    root.dataset.kind = seat.kind;
    root.classList.toggle("split", seat.hands.length > 1);
    root.classList.toggle("turn", turn !== null);
    root.classList.toggle("mine", mine);
    root.setAttribute("aria-label", `${seat.name}, ${counted(seat.chips, "chip")}`);
    setVariables(root, { hands: seat.hands.length || 1, letters: seat.name.length });
    writeName(parts.name, seat.name);
    write(parts.kind, mine ? "you" : seat.kind);
    write(parts.chips, number(seat.chips));
    write(parts.insurance, insurance(seat));
    if (this.hands.size && seat.hands.length > this.hands.size) motions.split(root);
    this.hands.match(seat.hands, (view, hand, index) => {
      view.root.classList.toggle("asked", index === turn);
      view.show(hand, motions);
    });
  }
}

/** Seats share the rail from left to right, and one that has split takes more of it. */
function placesFor(seats) {
  const needs = seats.map((seat) => (seat.hands.length > 1 ? 1.6 : 1));
  const whole = needs.reduce((sum, need) => sum + need, 0);
  const unit = Math.min(0.9 / whole, 0.4);
  let edge = (-whole * unit) / 2;
  return needs.map((need) => {
    edge += need * unit;
    return { across: edge - (need * unit) / 2, share: need * unit };
  });
}

function insurance({ insurance: cost, insuranceNet: net }) {
  if (!cost) return "";
  return net === null ? `Insured for ${number(cost)}` : `Insurance ${signed(net)}`;
}

/** The motions that one snapshot calls for. They start together, once everything is in place. */
class Motions {
  #arrivals = [];
  #lying = new Map();

  constructor(table, duration) {
    this.table = table;
    this.duration = duration;
    this.flying = duration > 0 && !table.miniature;
  }

  appear(node) {
    if (this.duration) pop(node, this.duration * 0.7);
  }

  turnOver(card, back) {
    if (this.duration) flip(card, back, this.duration);
  }

  arrive(card, place) {
    if (this.flying) this.#arrivals.push({ card, place });
    else this.appear(card);
  }

  /** The cards of a seat that splits move from where they lie, not from the shoe. */
  split(seat) {
    if (!this.flying) return;
    for (const card of seat.querySelectorAll(".card")) {
      this.#lying.set(card.dataset.card, placeOf(card));
    }
  }

  clear() {
    if (!this.flying) return;
    const { root, parts } = this.table;
    sweep([...root.querySelectorAll(".card")], parts.air, placeOf(parts.tray), this.duration);
  }

  play() {
    const { duration } = this;
    const gap = Math.min(duration / 3, duration / this.#arrivals.length);
    this.#arrivals.sort((a, b) => a.place - b.place);
    this.#arrivals.forEach(({ card }, index) => {
      const lay = this.#lying.get(card.dataset.card);
      if (lay) slide(card, lay, duration);
      else deal(card, placeOf(this.table.parts.shoe), duration, index * gap);
    });
  }
}
