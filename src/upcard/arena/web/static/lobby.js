// The open arena's front page: live miniature tables, how to join, and the leaderboard.

import { ViewList, byId, partsOf, fromTemplate, write } from "./dom.js";
import { Join } from "./join.js";
import { Leaderboard } from "./leaderboard.js";
import { Table } from "./table.js";
import { counted, number } from "./text.js";

const MOST_SHOWN = 9;

export class Lobby {
  constructor() {
    const parts = (this.parts = partsOf(byId("lobby")));
    this.root = parts.root;
    this.join = new Join(parts.join);
    this.leaderboard = new Leaderboard(parts.leaders);
    this.tiles = new ViewList(
      parts.tiles,
      (listing) => this.#tile(listing),
      (listing) => listing.id,
    );
  }

  setArena(arena) {
    this.arena = arena;
    this.join.show(arena);
    this.tiles.sync([]);
  }

  watched({ lobby }) {
    return lobby?.tables.slice(0, MOST_SHOWN).map((table) => table.id) ?? [];
  }

  show({ lobby, snapshots, me }) {
    if (!lobby) return;
    const { parts } = this;
    const listings = lobby.tables.slice(0, MOST_SHOWN);
    const unshown = lobby.tableCount - listings.length;
    const census = `${counted(lobby.playerCount, "player")} at ${counted(lobby.tableCount, "table")}`;
    write(parts.census, unshown ? `${census}, ${number(unshown)} not shown` : census);
    parts.tiles.dataset.count = listings.length;
    this.tiles.sync(listings, (tile, listing) => {
      const players = listing.seats.filter((seat) => seat.kind !== "house");
      write(tile.title, listing.title);
      write(tile.players, players.map((seat) => seat.name).join(", ") || "The house's bots");
      if (snapshots.has(listing.id)) tile.table.show(snapshots.get(listing.id), me);
    });
    this.leaderboard.show(lobby.leaders, { me });
  }

  #tile(listing) {
    const tile = fromTemplate("tile");
    tile.root.href = `#/game/${encodeURIComponent(listing.id)}`;
    tile.table = new Table(this.arena, { miniature: true });
    tile.tableArea.append(tile.table.root);
    return tile;
  }
}
