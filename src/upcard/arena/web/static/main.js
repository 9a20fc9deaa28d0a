// The page's entry point. It keeps the latest snapshots from the server in `state`, and draws
// whichever view the URL asks for: the lobby, one table or a contest.

import { loadArt } from "./cards.js";
import { Contest } from "./contest.js";
import { byId, partsOf, write } from "./dom.js";
import { Game } from "./game.js";
import { Lobby } from "./lobby.js";
import { forBrowser } from "./storage.js";
import { Player } from "./player.js";
import { Socket } from "./socket.js";
import { capital, counted, limits } from "./text.js";
import { throttled } from "./throttle.js";

const FRAME = 40; // the fewest milliseconds between drawings
const FULL_SPEED_FRAME = 500; // used when tables change faster than anyone could follow
const LINGER = 8000; // milliseconds before leaving a table that has closed

const state = {
  arena: null,
  lobby: null,
  contest: null,
  snapshots: new Map(), // by table id
  tableId: null, // the table that the URL asks for
  closed: false, // whether that table has closed
  me: null,
};
const header = partsOf(byId("header"));
const notice = partsOf(byId("notice"));
const sitting = partsOf(byId("sitting"));
const views = {
  lobby: new Lobby(),
  game: new Game(),
  contest: new Contest((secret) => live.send("start", { secret })),
};
const redraw = throttled(draw, () =>
  state.arena?.pace === 0 && !player.playing ? FULL_SPEED_FRAME : FRAME,
);
const player = new Player({ changed: redraw, say, goTo });
let online = false;
let watching = null;

followAddress();
await loadArt();

const live = new Socket("/live", {
  arena: setArena,
  lobby: (lobby) => update({ lobby }),
  contest: (contest) => update({ contest }),
  table(snapshot) {
    state.snapshots.set(snapshot.id, snapshot);
    redraw();
  },
  table_closed({ id }) {
    state.snapshots.delete(id);
    if (id === state.tableId) state.closed = true;
    // On a projector nobody is there to click, so go back to the lobby after a while.
    setTimeout(() => state.closed && id === state.tableId && location.replace("#/"), LINGER);
    redraw();
  },
  refused: ({ message }) => (state.contest ? views.contest.refuse(message) : say(message)),
  kicked: ({ reason, message }) => reason === "shutdown" || say(message),
  dropped() {
    online = false;
    redraw();
  },
});

addEventListener("resize", redraw);
addEventListener("hashchange", followAddress);
notice.dismiss.onclick = () => say("");
sitting.cancel.onclick = () => sitting.root.close();
sitting.form.onsubmit = () => {
  sitting.root.close(); // first, or it would take the focus back from the controls
  say("");
  player.sit(sitting.name.value, state.tableId);
};
header.sit.onclick = () => {
  sitting.name.value = forBrowser.get("name") ?? "";
  sitting.root.showModal();
};

function followAddress() {
  const [, secret] = location.hash.match(/^#start=(.*)/) ?? [];
  if (secret !== undefined) {
    history.replaceState(null, "", location.pathname); // the address bar may be on the projector
    views.contest.trust(secret);
  }
  const [, tableId = null] = location.hash.match(/^#\/game\/([\w-]+)/) ?? [];
  update({ tableId, closed: false });
}

function goTo(tableId) {
  location.hash = `#/game/${tableId}`;
  redraw();
}

/** The first message of each connection. It may be another server's, so nothing old is kept. */
function setArena(arena) {
  const { rules } = arena;
  [online, watching] = [true, null];
  state.snapshots.clear();
  for (const view of [...Object.values(views), player.controls]) view.setArena(arena);
  const name = arena.preset ? `${capital(arena.preset)} rules` : "House rules";
  write(header.rules, `${name} · ${counted(rules.decks, "deck")} · ${limits(rules)}`);
  if (arena.mode === "open") player.resume();
  else if (player.playing) player.leave();
  update({ arena, lobby: null, contest: null });
}

function say(message) {
  notice.root.hidden = !message;
  write(notice.message, message);
}

function update(changes) {
  Object.assign(state, changes);
  redraw();
}

function draw() {
  const { arena, contest, tableId } = state;
  // A contest's server exits when it is over, and its podium should not look broken for that.
  const status =
    contest?.phase === "over" ? "Final" : online ? "Live" : arena ? "Reconnecting…" : "Connecting…";
  write(header.status, status);
  document.body.classList.toggle("offline", status.endsWith("…"));
  if (!arena) return;

  const view = arena.mode === "contest" ? views.contest : tableId ? views.game : views.lobby;
  for (const each of Object.values(views)) each.root.hidden = each !== view;
  header.sit.hidden = !online || player.playing || arena.mode === "contest";
  header.mine.hidden = !player.tableId || player.tableId === tableId;
  header.mine.href = `#/game/${player.tableId}`;
  state.me = player.name;
  watch(view.watched(state));
  view.show(state);
}

function watch(tables) {
  if (!online || tables.join() === watching) return;
  watching = tables.join();
  live.send("watch", { tables });
  for (const id of state.snapshots.keys()) if (!tables.includes(id)) state.snapshots.delete(id);
}
