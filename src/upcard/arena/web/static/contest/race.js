// A contest in play: how far it has got, who leads, who is awaited, and a round to look at.

import { isRanked, placesFor, withMargin } from "../board/figures.js";
import { ViewList, element, partsOf, setVariables, write } from "../support/dom.js";
import { measurerFor } from "../support/fit.js";
import { counted, listed, number } from "../support/text.js";
import { Table } from "../table/table.js";

export class Race {
  #tableRules = null;

  constructor(root) {
    this.parts = partsOf(root);
    this.heats = new ViewList(this.parts.heats, () => ({ root: element("li") }));
  }

  setArena(arena) {
    this.arena = arena;
    this.#tableRules = null;
  }

  /** `replay` is the snapshot of the table that replays the entrants' rounds, if it has come. */
  show(contest, replay) {
    this.#showProgress(contest);
    this.#showLeader(contest);
    this.#showRound(contest, replay);
  }

  #showProgress({ leaders, rounds, played, length, heats, heat, notice, awaited }) {
    const { parts } = this;
    const finished = leaders.filter(({ status }) => status === "finished").length;
    const count = `${number(finished)} of ${counted(leaders.length, "bot")} finished`;
    setVariables(parts.progress, { done: played });
    write(parts.percent, `${Math.floor(played * 100)}%`);
    write(parts.played, `${count} · ${counted(rounds, "round")} each`);
    write(parts.length, length);
    write(parts.notice, notice);
    write(parts.awaited, awaited.length ? `Waiting for ${listed(awaited)}` : "");
    this.heats.sync(heats, ({ root }, { name }, index) => {
      write(root, name);
      root.dataset.state = index < heat ? "done" : index === heat ? "playing" : "to-come";
    });
  }

  #showLeader(contest) {
    const { parts } = this;
    const ranked = contest.leaders.filter(isRanked);
    const [leader, second] = ranked;
    parts.leader.hidden = !leader;
    if (!leader) return;
    if (write(parts.leaderName, leader.name)) {
      setVariables(parts.leader, { "name-ems": measurerFor(parts.leaderName)(leader.name) });
    }
    parts.leaderName.dataset.player = leader.name;
    const tied = ranked.filter((other) => other !== leader && other.tier === leader.tier);
    write(parts.lead, leadInWords(tied, second, contest));
  }

  #showRound({ parting, heats, heat }, replay) {
    const { parts } = this;
    const snapshot = parting?.table ?? (replay?.title ? replay : null);
    parts.round.hidden = !snapshot;
    if (!snapshot) return;
    const round = number(snapshot.round);
    write(
      parts.showing,
      parting
        ? `Where the leaders parted: round ${round}`
        : `Replay: ${snapshot.title}, round ${round}`,
    );
    write(parts.story, parting?.text ?? "");
    this.#tableFor(heats[heat]?.rules ?? this.arena.rules).show(snapshot, {
      captions: parting?.captions,
    });
  }

  /** The felt has the rules printed on it, so each heat gets a table of its own. */
  #tableFor(rules) {
    if (JSON.stringify(rules) !== this.#tableRules) {
      this.#tableRules = JSON.stringify(rules);
      this.table = new Table({ ...this.arena, rules });
      this.parts.tableArea.replaceChildren(this.table.root);
    }
    return this.table;
  }
}

function leadInWords(tied, second, contest) {
  if (tied.length)
    return `leads, but is tied with ${listed(
      tied.map(({ name }) => name),
      1,
    )}`;
  if (!second?.behind) return "leads";
  return `leads by ${withMargin(second.behind, placesFor(contest))} ${contest.unit}`;
}
