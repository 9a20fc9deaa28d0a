// The buttons and keys of a seat. Only what the server's request allows can be pressed.

import { Clock } from "./clock.js";
import { byId, element, partsOf, write } from "./dom.js";
import { forBrowser } from "./storage.js";
import { cardsAndMoves, question } from "./sentences.js";
import { number } from "./text.js";

export class Controls {
  #asked = null; // the kind of request and the request, until it is answered
  #timeout = 0;
  #result = "";

  constructor({ send, leave }) {
    const parts = (this.parts = partsOf(byId("controls")));
    this.send = send;
    this.buttons = [...parts.root.querySelectorAll("[data-move]")];
    this.clock = new Clock(parts.clock, (warning) => this.#announce(warning));
    parts.leave.onclick = leave;
    parts.bet.onsubmit = (event) => {
      event.preventDefault();
      forBrowser.set("bet", parts.amount.valueAsNumber);
      this.#answer({ amount: parts.amount.valueAsNumber });
    };
    parts.less.onclick = () => this.#changeBet(-1);
    parts.more.onclick = () => this.#changeBet(+1);
    for (const button of this.buttons) button.onclick = () => this.#move(button.dataset.move);
    parts.hint.onclick = () => send("hint", { requestId: this.#asked.request.requestId });
    parts.coach.checked = forBrowser.get("coach") ?? true;
    parts.coach.onchange = () => {
      forBrowser.set("coach", parts.coach.checked);
      this.#advise("");
    };
    // After a click, Enter should deal, not press the same button again.
    parts.root.addEventListener("click", (event) => {
      if (event.detail && event.target.closest("button"))
        parts.prompt.focus({ preventScroll: true });
    });
    addEventListener("keydown", (event) => this.#press(event));
  }

  setArena(arena) {
    this.parts.coaching.hidden = !arena.coach;
    this.parts.surrender.hidden = arena.rules.surrender === "none";
  }

  open() {
    const { parts } = this;
    parts.root.hidden = false;
    this.#result = "";
    write(parts.name, "");
    write(parts.chips, "");
    this.#advise("");
    this.wait("Finding you a seat…");
    parts.prompt.focus({ preventScroll: true });
  }

  close() {
    this.wait("");
    this.parts.root.hidden = true;
  }

  welcome({ name, money, timeout }) {
    this.#timeout = timeout;
    write(this.parts.name, name);
    this.#showChips(money);
    this.wait("You will be dealt in at the next round.");
  }

  ask(kind, request) {
    const { parts } = this;
    if (kind === "bet") {
      const most = Math.min(request.maximumBet, request.money);
      setRange(parts.amount, request.minimumBet, most, forBrowser.get("bet") ?? request.minimumBet);
    }
    this.#showChips(request.money);
    const asking = question(kind, request);
    this.#offer({ kind, request }, `${this.#result} ${asking}`.trim());
    this.#announce(asking + cardsAndMoves(request));
    this.clock.start(this.#timeout);
  }

  wait(prompt) {
    this.#offer(null, prompt);
    this.clock.stop();
  }

  settle(result, money) {
    this.#result = result;
    this.#showChips(money);
    this.wait(result);
    this.#announce(result);
  }

  refuse({ reason, message, requestId }) {
    if (reason === "unknown_token") return; // a new server: starting afresh needs no apology
    const current = this.#asked && requestId === this.#asked.request.requestId;
    if (current) this.wait("Waiting for the table…");
    this.#advise(message, "refusal");
  }

  hint({ requestId, move, why }) {
    if (requestId !== this.#asked?.request.requestId) return;
    const button = this.buttons.find(({ dataset }) => dataset.move === move);
    button.classList.add("hinted");
    this.#advise(`The coach would ${button.textContent.toLowerCase()}.\n${why}`, "hint");
  }

  judge({ mistake, text }) {
    if (this.parts.coach.checked) this.#advise(text, mistake ? "mistake" : "right");
  }

  /** Show the controls for a request, or disable them all while there is none. */
  #offer(asked, prompt) {
    const { parts } = this;
    const hadFocus = parts.answers.contains(document.activeElement);
    const kind = asked?.kind;
    this.#asked = asked;
    write(parts.prompt, prompt);
    parts.root.classList.toggle("asking", Boolean(asked));
    parts.bet.hidden = kind !== "bet";
    parts.insurance.hidden = kind !== "insurance";
    parts.moves.hidden = kind === "bet" || kind === "insurance";
    parts.hint.disabled = !asked || kind === "bet";
    const [least, most] = asked?.request.doubleLimits ?? [0, 0];
    setRange(parts.added, least, most, most);
    parts.doubling.hidden = least === most;
    const legal = kind === "insurance" ? ["insure", "decline"] : (asked?.request.legal ?? []);
    for (const button of this.buttons) {
      button.disabled = !legal.includes(button.dataset.move);
      button.classList.remove("hinted");
    }
    if (hadFocus) parts.prompt.focus({ preventScroll: true });
  }

  #move(move) {
    const { added } = this.parts;
    if (this.#asked.kind === "insurance") this.#answer({ take: move === "insure" });
    else if (move !== "double_down") this.#answer({ action: move });
    else if (added.reportValidity()) this.#answer({ action: move, amount: added.valueAsNumber });
  }

  #answer(answer) {
    const { kind, request } = this.#asked;
    if (!this.send(kind, { ...answer, requestId: request.requestId })) return;
    this.#result = "";
    this.#advise("");
    if (kind === "bet") this.#showChips(request.money - answer.amount);
    this.wait("Waiting for the table…");
  }

  #changeBet(direction) {
    const { amount } = this.parts;
    const [least, most] = [Number(amount.min), Number(amount.max)];
    const step = least * 4 > most && least % 5 === 0 ? least / 5 : least;
    setRange(amount, least, most, (amount.valueAsNumber || least) + direction * step);
  }

  #press(event) {
    const { parts } = this;
    const { key, target } = event;
    if (parts.root.hidden || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.closest("select") || (key === "Enter" && target.closest("a, button"))) return;
    const control = [...parts.root.querySelectorAll("[aria-keyshortcuts]")].find(
      (node) => node.getAttribute("aria-keyshortcuts").toLowerCase() === key.toLowerCase(),
    );
    if (!control || control.disabled || control.closest("[hidden]")) return;
    event.preventDefault();
    // A key held down may run the bet up, but must not answer the next question too.
    if (!event.repeat || key.startsWith("Arrow")) control.click();
  }

  #showChips(chips) {
    write(this.parts.chips, number(chips));
  }

  /** Show a line, and under it the reason if there is a second. */
  #advise(text, tone = "") {
    const { advice } = this.parts;
    const [upshot, why = ""] = text.split("\n");
    advice.replaceChildren(...(text ? [element("b", upshot), why] : []));
    advice.dataset.tone = tone;
  }

  /** Say this to a screen reader. Lines queue up, so that a quick table drops none. */
  #announce(text) {
    const { spoken } = this.parts;
    spoken.append(element("p", text));
    if (spoken.children.length > 8) spoken.firstChild.remove();
  }
}

function setRange(input, min, max, value) {
  Object.assign(input, { min, max, value: Math.max(min, Math.min(max, value)) });
}
