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

  greet(arena) {
    this.table = new Table(arena);
    this.parts.stage.replaceChildren(this.table.root);
  }

  watched({ tableId }) {
    return [tableId];
  }

  show({ tableId, pictures, closed, lobby, me }) {
    const { parts } = this;
    const picture = pictures.get(tableId);
    parts.closed.hidden = !closed;
    parts.stage.hidden = !picture;
    write(parts.title, picture?.title ?? "");
    write(parts.round, picture?.round ? `Round ${number(picture.round)}` : "");
    if (picture) this.table.show(picture, me);
    this.leaderboard.show(lobby?.leaders ?? [], { me });
  }
}
