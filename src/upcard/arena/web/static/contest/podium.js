// The best three. Bots of one tier cannot be told apart, so they stand at the same height.

import { placesFor, result, withMargin } from "../board/figures.js";
import { ViewList, fromTemplate, partsOf, setVariables, write, writeName } from "../support/dom.js";
import { listed } from "../support/text.js";

const STEPS = 3;

/** All the names are set in one size, for which a long one is allowed two lines. */
const lettersOnALine = ({ name }) => Math.max(Math.min(name.length, 16), name.length * 0.66);

export class Podium {
  constructor(root) {
    this.parts = partsOf(root);
    this.steps = new ViewList(
      this.parts.steps,
      () => fromTemplate("step"),
      (leader) => leader.name,
    );
  }

  show(contest, online) {
    const { parts } = this;
    const places = placesFor(contest);
    const finished = contest.leaders.filter(({ status }) => status === "finished");
    const standing = finished.slice(0, STEPS);
    write(parts.verdict, contest.verdict);
    setVariables(parts.verdict, { letters: contest.verdict.length });
    write(parts.notice, contest.notice);
    setVariables(parts.steps, { letters: Math.max(...standing.map(lettersOnALine)) });
    this.steps.sync(standing, (step, leader, index) => {
      const { name, skill, behind, tier } = leader;
      step.root.dataset.player = name;
      step.root.dataset.level = standing.findIndex((other) => other.tier === tier) + 1;
      writeName(step.name, name);
      write(step.skill, result(skill.mean, places));
      write(step.detail, index ? `${withMargin(behind, places)} behind` : contest.unit);
      write(step.rank, leader.rank);
      write(step.tie, leader.place.endsWith("=") ? "Tied" : "");
    });
    const last = standing.at(-1);
    const alsoTied = finished.slice(STEPS).filter(({ tier }) => tier === last.tier);
    const names = listed(alsoTied.map(({ name }) => name));
    write(parts.alsoTied, names && `Also tied with ${last.name}: ${names}.`);
    parts.results.hidden = !(contest.feedback && online);
  }
}
