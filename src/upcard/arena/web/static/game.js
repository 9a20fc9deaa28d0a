// One table, large, with the leaderboard beside it.

import { byId, partsOf, write } from "./dom.js";
import { Leaderboard } from "./leaderboard.js";
import { Table } from "./table.js";
import { number } from "./text.js";

export class Game {
  constructor() {
    this.parts = partsOf(byId("game"));
    this.root = this.parts.root;
    this.leaderboard = new Leaderboard(this.parts.leaders);
  }

  setArena(arena) {
    this.table = new Table(arena);
    this.parts.tableArea.replaceChildren(this.table.root);
  }

  watched({ tableId }) {
    return [tableId];
  }

  show({ tableId, snapshots, closed, lobby, me }) {
    const { parts } = this;
    const snapshot = snapshots.get(tableId);
    parts.closed.hidden = !closed;
    parts.tableArea.hidden = !snapshot;
    write(parts.title, snapshot?.title ?? "");
    write(parts.round, snapshot?.round ? `Round ${number(snapshot.round)}` : "");
    if (snapshot) this.table.show(snapshot, me);
    this.leaderboard.show(lobby?.leaders ?? [], { me });
  }
}
