// One table, large, with the leaderboard beside it.

import { Leaderboard } from "../board/leaderboard.js";
import { byId, partsOf, write } from "../support/dom.js";
import { number } from "../support/text.js";
import { Table } from "../table/table.js";

export class Game {
  #lastTurn = null;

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

  show({ tableId, snapshots, closed, players, me }) {
    const { parts } = this;
    const snapshot = snapshots.get(tableId);
    parts.closed.hidden = !closed;
    parts.tableArea.hidden = !snapshot;
    write(parts.title, snapshot?.title ?? "");
    write(parts.round, snapshot?.round ? `Round ${number(snapshot.round)}` : "");
    this.leaderboard.show(players, { me });
    if (!snapshot) return;
    this.table.show(snapshot, { me });
    this.#revealOwnTurn(snapshot, me);
  }

  /** On a small screen a crowded table is longer than the page, so scroll to the hand in play. */
  #revealOwnTurn({ round, seats, turn }, me) {
    const seat = seats.find(({ name, seat }) => name === me && seat === turn?.[0]);
    const now = seat ? JSON.stringify([round, turn, seat.hands]) : null;
    if (now && now !== this.#lastTurn) {
      this.root.querySelector(".seat.mine").scrollIntoView({ block: "nearest" });
    }
    this.#lastTurn = now;
  }
}
