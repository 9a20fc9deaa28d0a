// Finding yourself in a list of players: a search box, and a line for each bot marked as yours.

import { ViewList, fromTemplate, write } from "../support/dom.js";
import { placeInWords } from "./figures.js";
import { marks } from "./marks.js";

// People type "team blackjack" for team_blackjack.
const plain = (text) => text.toLowerCase().replace(/[\s_]/g, "");

export class Finder {
  /** `parts` has the elements `search` and `yours`. `changed` is called as the search is typed. */
  constructor({ search, yours }, changed) {
    this.search = search;
    this.yours = new ViewList(
      yours,
      () => fromTemplate("yours"),
      (player) => player.name,
    );
    search.oninput = changed;
  }

  get searching() {
    return plain(this.search.value) !== "";
  }

  /** Show the marked players among these, and return those that match the search. */
  find(players) {
    this.yours.sync(
      players.filter((player) => marks.has(player.name)),
      (line, player) => {
        line.root.dataset.player = player.name;
        write(line.name, player.name);
        write(line.place, placeInWords(player, players.length));
      },
    );
    const wanted = plain(this.search.value);
    return players.filter((player) => plain(player.name).includes(wanted));
  }
}
