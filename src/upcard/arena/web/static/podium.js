// The best three. Bots that cannot be told apart stand at the same height.

import { ViewList, setVariables, fromTemplate, write, writeName } from "./dom.js";
import { figure } from "./leaderboard.js";
import { number } from "./text.js";

const STEPS = 3;

export class Podium {
  constructor(parent) {
    this.steps = new ViewList(
      parent,
      () => fromTemplate("step"),
      (leader) => leader.name,
    );
  }

  show(leaders) {
    const finished = leaders.filter((leader) => leader.status === "finished");
    let level = 0;
    this.steps.sync(finished.slice(0, STEPS), (step, leader, index) => {
      if (!leader.tied) level = index;
      const { adjusted, low, high } = leader;
      step.root.dataset.level = level + 1;
      setVariables(step.root, { letters: leader.name.length });
      writeName(step.name, leader.name);
      write(step.skill, figure(adjusted));
      write(step.margin, low === null ? "" : `± ${number((high - low) / 2, 2)}`);
      write(step.rank, leader.rank);
      write(step.tie, leader.tied || finished[index + 1]?.tied ? "Tied" : "");
    });
  }
}
