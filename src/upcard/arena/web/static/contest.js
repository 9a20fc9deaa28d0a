// The projector's view of a contest: its lobby, the race, and the podium.

import { drawCard } from "./cards.js";
import { ViewList, byId, element, partsOf, setVariables, write } from "./dom.js";
import { Join } from "./join.js";
import { Leaderboard } from "./leaderboard.js";
import { forTab } from "./storage.js";
import { Podium } from "./podium.js";
import { Table } from "./table.js";
import { counted, number } from "./text.js";

export class Contest {
  #secret = forTab.get("secret");

  /** `start` sends the organiser's secret to the server. */
  constructor(start) {
    const parts = (this.parts = partsOf(byId("contest")));
    this.root = parts.root;
    this.join = new Join(parts.join);
    this.leaderboard = new Leaderboard(parts.leaders);
    this.podium = new Podium(parts.podium);
    this.entrants = new ViewList(
      parts.entrants,
      () => ({ root: element("li") }),
      (entrant) => entrant.name,
    );
    if (this.#secret) this.trust(this.#secret);
    parts.fan.append(...["JC", "QH", "KS", "AD"].map(drawCard));
    parts.start.onsubmit = (event) => {
      event.preventDefault();
      write(parts.refusal, "");
      start(parts.secret.value.trim() || this.#secret);
      parts.secret.value = "";
    };
  }

  /** Keep the secret of the organiser's link, over a reload too, but nowhere in the document. */
  trust(secret) {
    this.#secret = secret;
    forTab.set("secret", secret);
    this.parts.secret.hidden = this.parts.secret.disabled = true;
  }

  /** The server would not start. If the link's secret was wrong, another can now be typed. */
  refuse(message) {
    const { secret, refusal } = this.parts;
    write(refusal, message);
    secret.hidden = secret.disabled = false;
    secret.required = !this.#secret;
  }

  setArena(arena) {
    this.join.show(arena);
    this.table = new Table(arena);
    this.parts.tableArea.replaceChildren(this.table.root);
  }

  watched({ contest }) {
    return contest?.phase === "running" ? [contest.table] : [];
  }

  show({ contest, snapshots }) {
    if (!contest) return;
    const { parts } = this;
    const { phase, leaders, rounds } = contest;
    for (const node of this.root.querySelectorAll("[data-during]")) {
      node.hidden = !node.dataset.during.includes(phase);
    }
    this.root.dataset.phase = phase;
    write(parts.hash, contest.seedHash);
    write(parts.seed, contest.seed ?? "");
    write(parts.tiebreak, contest.tiebreak);
    if (phase === "lobby") return this.#showLobby(contest);
    this.leaderboard.show(leaders, { rounds });
    if (phase === "running") return this.#showRace(contest, snapshots.get(contest.table));
    write(parts.verdict, contest.verdict);
    this.podium.show(leaders);
  }

  #showLobby({ leaders, rounds, startWith }) {
    const { parts } = this;
    write(
      parts.terms,
      `${counted(rounds, "round")} each. The best play wins, with the luck taken out.`,
    );
    write(parts.count, counted(leaders.length, "entrant"));
    write(parts.startWith, startWith ? `It starts by itself at ${number(startWith)}` : "");
    parts.nobody.hidden = leaders.length > 0;
    parts.entrants.classList.toggle("crowded", leaders.length > 16);
    this.entrants.sync(leaders, ({ root }, entrant) => {
      write(root, entrant.name);
      root.dataset.status = entrant.status;
    });
  }

  #showRace({ leaders, rounds }, snapshot) {
    const { parts } = this;
    const racing = leaders.filter((leader) => leader.status !== "unfinished");
    const played = racing.reduce((sum, leader) => sum + leader.rounds, 0);
    const done = played / (racing.length * rounds) || 0;
    const finished = racing.filter((leader) => leader.status === "finished").length;
    setVariables(parts.progress, { done });
    write(parts.percent, `${Math.floor(done * 100)}%`);
    write(
      parts.played,
      `${number(finished)} of ${counted(leaders.length, "bot")} finished · ${counted(rounds, "round")} each`,
    );
    write(
      parts.showing,
      snapshot?.title ? `Replay: ${snapshot.title}, round ${number(snapshot.round)}` : "",
    );
    parts.tableArea.hidden = !snapshot;
    if (snapshot) this.table.show(snapshot);
  }
}
