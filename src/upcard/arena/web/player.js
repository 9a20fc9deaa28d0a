// The person at this browser: their end of the bot protocol, and their way back to their chips.

import { Controls } from "./controls.js";
import { browser, tab } from "./memory.js";
import { Socket } from "./socket.js";
import { counted, total } from "./text.js";

export class Player {
  name = null;
  tableId = null;
  #socket = null;

  /** `page` is told when there is a new table to go to, a change to draw, or something to say. */
  constructor(page) {
    this.page = page;
    this.controls = new Controls({
      send: (alias, data) => this.#socket.send(alias, data),
      leave: () => this.leave(),
    });
  }

  get playing() {
    return this.#socket !== null;
  }

  /** Sit down again if this tab was playing when it was reloaded. Another tab only watches. */
  resume() {
    const seat = tab.get("seat");
    if (seat && !this.playing) this.sit(seat.name, seat.tableId);
  }

  sit(name, tableId) {
    Object.assign(this, { name, tableId });
    this.controls.open();
    this.#socket = new Socket("/seat", this.#handlers());
    this.page.changed();
  }

  leave() {
    this.#socket.close();
    this.#socket = this.name = this.tableId = null;
    tab.set("seat", null);
    this.controls.close();
    this.page.changed();
  }

  #handlers() {
    const { controls, page } = this;
    const remember = () => tab.set("seat", { name: this.name, tableId: this.tableId });
    return {
      opened: () => {
        const token = browser.get(tokenKey(this.name)) ?? undefined;
        const tableId = this.tableId ?? undefined;
        this.#socket.send("hello", { name: this.name, token, features: ["insurance"], tableId });
      },
      dropped: () => controls.wait("Your chips are safe. Reconnecting…"),
      welcome: (welcome) => {
        this.name = welcome.name;
        browser.set("name", welcome.name);
        browser.set(tokenKey(welcome.name), welcome.token);
        remember();
        controls.welcome(welcome);
      },
      seated: ({ tableId }) => {
        this.tableId = tableId;
        remember();
        page.goTo(tableId);
      },
      request_bet: (request) => controls.ask("bet", request),
      request_action: (request) => controls.ask("action", request),
      request_insurance: (request) => controls.ask("insurance", request),
      round_result: (result) => controls.settle(describe(result), result.money),
      hint: (hint) => controls.hint(hint),
      verdict: (verdict) => controls.judge(verdict),
      refused: (refusal) => controls.refuse(refusal),
      kicked: ({ reason, message }) => {
        if (reason === "shutdown") return;
        if (reason === "insufficient_funds") browser.set(tokenKey(this.name), null);
        this.leave();
        page.say(message);
      },
    };
  }
}

const tokenKey = (name) => `token.${name.toLowerCase()}`;

function describe({ hands, dealerValue, net }) {
  const chips = counted(Math.abs(net), "chip");
  const upshot = net > 0 ? `You won ${chips}` : net < 0 ? `You lost ${chips}` : "You broke even";
  const stories = hands.map(({ outcome, value }) => {
    const told = { blackjack: "blackjack", bust: `bust with ${value}`, surrender: "surrendered" };
    return told[outcome] ?? `${total(value)} against ${dealerValue}`;
  });
  return `${upshot}: ${stories.join(", ")}.`;
}
