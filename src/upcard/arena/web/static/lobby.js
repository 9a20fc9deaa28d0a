// The open arena's front page: live miniature tables, how to join, and the leaderboard.

import { Views, byId, partsOf, stamp, write } from "./dom.js";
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
    this.tiles = new Views(
      parts.tiles,
      (listing) => this.#tile(listing),
      (listing) => listing.id,
    );
  }

  greet(arena) {
    this.arena = arena;
    this.join.show(arena);
    this.tiles.match([]);
  }

  watched({ lobby }) {
    return lobby?.tables.slice(0, MOST_SHOWN).map((table) => table.id) ?? [];
  }

  show({ lobby, pictures, me }) {
    if (!lobby) return;
    const { parts } = this;
    const listings = lobby.tables.slice(0, MOST_SHOWN);
    const unshown = lobby.tableCount - listings.length;
    const census = `${counted(lobby.playerCount, "player")} at ${counted(lobby.tableCount, "table")}`;
    write(parts.census, unshown ? `${census}, ${number(unshown)} not shown` : census);
    parts.tiles.dataset.count = listings.length;
    this.tiles.match(listings, (tile, listing) => {
      const players = listing.seats.filter((seat) => seat.kind !== "house");
      write(tile.title, listing.title);
      write(tile.players, players.map((seat) => seat.name).join(", ") || "The house's bots");
      if (pictures.has(listing.id)) tile.table.show(pictures.get(listing.id), me);
    });
    this.leaderboard.show(lobby.leaders, { me });
  }

  #tile(listing) {
    const tile = stamp("tile");
    tile.root.href = `#/game/${encodeURIComponent(listing.id)}`;
    tile.table = new Table(this.arena, { miniature: true });
    tile.stage.append(tile.table.root);
    return tile;
  }
}
