// The person at this browser: they speak the bot protocol, and keep a token for their chips.

import { Controls } from "./controls.js";
import { forBrowser, forTab } from "./storage.js";
import { Socket } from "./socket.js";
import { resultOf } from "./sentences.js";

// A browser does not say why a socket was refused, but this is the arena's only reason.
const NO_SEAT = "No seat was given. Open this page by the address under “Join in”, and try again.";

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
    const seat = forTab.get("seat");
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
    forTab.set("seat", null);
    this.controls.close();
    this.page.changed();
  }

  #handlers() {
    const { controls, page } = this;
    const remember = () => forTab.set("seat", { name: this.name, tableId: this.tableId });
    let welcomed = false;
    return {
      opened: () => {
        const token = forBrowser.get(tokenKey(this.name)) ?? undefined;
        const tableId = this.tableId ?? undefined;
        this.#socket.send("hello", { name: this.name, token, features: ["insurance"], tableId });
      },
      dropped: () => {
        if (welcomed) return controls.wait("The connection dropped. Coming back to your seat…");
        this.leave();
        page.say(NO_SEAT);
      },
      welcome: (welcome) => {
        welcomed = true;
        this.name = welcome.name;
        forBrowser.set("name", welcome.name);
        forBrowser.set(tokenKey(welcome.name), welcome.token);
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
      round_result: (result) => controls.settle(resultOf(result), result.money),
      hint: (hint) => controls.hint(hint),
      verdict: (verdict) => controls.judge(verdict),
      refused: (refusal) => controls.refuse(refusal),
      kicked: ({ reason, message }) => {
        if (reason === "shutdown") return;
        if (reason === "insufficient_funds") forBrowser.set(tokenKey(this.name), null);
        this.leave();
        page.say(message);
      },
    };
  }
}

const tokenKey = (name) => `token.${name.toLowerCase()}`;
