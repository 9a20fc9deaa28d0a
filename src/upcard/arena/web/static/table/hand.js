// One hand on the felt, the dealer's or a seat's: its cards, total, stake and what became of it.

import { drawCard } from "./cards.js";
import { drawChips } from "./chips.js";
import { setVariables, fromTemplate, write } from "../support/dom.js";
import { capital, number, signed, total } from "../support/text.js";

export class Hand {
  constructor() {
    this.parts = fromTemplate("hand");
    this.root = this.parts.root;
  }

  /** `motions` is told of each card that arrives or turns over, and of each new label. */
  show(hand, motions) {
    const { parts } = this;
    this.#lay(hand.hole ? [...hand.cards, null] : hand.cards, motions);
    if (write(parts.stake, hand.stake ? number(hand.stake) : "")) {
      parts.chips.replaceChildren(drawChips(hand.stake));
      motions.appear(parts.chips);
    }
    const state = hand.outcome ?? (hand.bust ? "bust" : hand.blackjack ? "blackjack" : null);
    write(
      parts.total,
      hand.cards.length ? total(hand.total, hand.soft && state !== "blackjack") : "",
    );
    this.root.dataset.state = state ?? "";
    const said = write(parts.word, capital(hand.remark ?? state ?? hand.move ?? ""));
    if (write(parts.net, hand.net ? signed(hand.net) : "") || said) motions.appear(parts.label);
  }

  #lay(cards, motions) {
    const row = this.parts.cards;
    setVariables(row, { count: cards.length });
    while (row.children.length > cards.length) row.lastChild.remove();
    cards.forEach((card, place) => {
      const old = row.children[place];
      if (old?.dataset.card === (card ?? "")) return;
      const node = drawCard(card);
      setVariables(node, { place });
      if (old) old.replaceWith(node);
      else row.append(node);
      if (old?.dataset.card === "") motions.turnOver(node, old.firstElementChild);
      else motions.arrive(node, place);
    });
  }
}
