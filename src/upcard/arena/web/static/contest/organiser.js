// The organiser's controls: starting a contest, ending it early and removing an entrant.

import { confirmFirst } from "../support/dialogs.js";
import { byId, partsOf, write } from "../support/dom.js";
import { forTab } from "../support/storage.js";
import { counted, listed } from "../support/text.js";

export class Organiser {
  // The secret is kept over a reload, but never in the document, which may be on the projector.
  #secret = forTab.get("secret");
  #trusted = false; // whether the server has accepted the secret
  #wanted = false; // whether someone without the secret has asked to see the form
  #contest = null;
  #refusal = null; // its message, and the situation in which it was true

  /** `send` gives the server a request. `changed` is called when there is something to draw. */
  constructor(send, changed) {
    const parts = (this.parts = partsOf(byId("organiser")));
    Object.assign(this, { send, changed });
    parts.reveal.onclick = () => {
      this.#wanted = true;
      this.show(this.#contest);
      parts.secret.focus();
    };
    parts.root.onsubmit = (event) => {
      event.preventDefault();
      this.#request(event.submitter === parts.start ? "start" : "check");
    };
    parts.end.onclick = () => confirmFirst(endingEarly(this.#contest), () => this.#request("end"));
  }

  /** Ask the server whether this secret, or the one that is kept, is the organiser's. */
  trySecret(secret = this.#secret) {
    [this.#secret, this.#trusted] = [secret, false];
    if (secret) this.#request("check");
  }

  accepted() {
    [this.#trusted, this.#refusal] = [true, null];
    forTab.set("secret", this.#secret);
    this.changed();
  }

  refused({ reason, message }) {
    if (reason === "wrong_secret") {
      [this.#secret, this.#trusted, this.#wanted] = [null, false, true];
      forTab.set("secret", null);
    } else this.accepted();
    this.#refusal = { message, situation: situationOf(this.#contest) };
    this.changed();
  }

  mayRemove({ status }) {
    return this.#trusted && this.#contest?.phase !== "over" && status !== "unfinished";
  }

  remove(name) {
    const detail =
      this.#contest.phase === "lobby"
        ? "It is disconnected, and leaves the list of entrants."
        : "It stops playing, and is listed last as unfinished. This cannot be undone.";
    const question = { title: `Remove ${name}?`, detail, yes: "Remove", no: "Keep it" };
    confirmFirst(question, () => this.#request("remove", name));
  }

  show(contest) {
    const { parts } = this;
    const { phase } = (this.#contest = contest);
    if (this.#refusal) this.#refusal.situation ??= situationOf(contest);
    if (this.#refusal?.situation !== situationOf(contest)) this.#refusal = null;
    const asking = !this.#trusted && (this.#wanted || phase === "lobby");
    parts.root.hidden = phase === "over";
    write(parts.refusal, this.#refusal?.message ?? "");
    parts.reveal.hidden = this.#trusted || asking;
    parts.secret.hidden = parts.secret.disabled = parts.unlock.hidden = !asking;
    parts.help.hidden = !this.#trusted || !contest.leaders.length;
    parts.start.hidden = phase !== "lobby";
    parts.end.hidden = phase !== "running" || !this.#trusted;
  }

  #request(action, name = null) {
    const { secret } = this.parts;
    this.#secret = secret.value.trim() || this.#secret;
    this.#refusal = null;
    secret.value = "";
    this.send({ secret: this.#secret, action, name });
  }
}

/** What a refusal may depend on. When any of this changes, the refusal may no longer be true. */
function situationOf(contest) {
  if (!contest) return null;
  const present = contest.leaders.filter(({ status }) => status !== "away");
  return [contest.phase, contest.heat, contest.commonRounds > 0, present.length].join();
}

function endingEarly({ commonRounds, heatCounts, awaited }) {
  const ranking = heatCounts
    ? `Everyone is ranked on the ${counted(commonRounds, "round")} that all have played.`
    : "Only the earlier heats count, since not all have played half of this one.";
  const advice = awaited.length ? ` To rank on more, first remove ${listed(awaited)}.` : "";
  return { title: "End the contest now?", detail: ranking + advice, yes: "End it", no: "Play on" };
}
