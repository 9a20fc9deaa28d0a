// The guide that takes someone from an empty laptop to a bot at a table, without installing upcard.

import { ViewList, byId, element, partsOf, write } from "../support/dom.js";
import { botAddress } from "./invitation.js";

export class Guide {
  constructor() {
    const parts = (this.parts = partsOf(byId("guide")));
    this.root = parts.root;
    this.rules = new ViewList(parts.rules, () => ({ root: element("p") }));
    parts.form.oninput = () => this.#writeCommands();
    parts.form.onsubmit = (event) => event.preventDefault();
  }

  setArena(arena) {
    this.arena = arena;
    for (const node of this.root.querySelectorAll(".bot-address")) write(node, botAddress(arena));
    write(this.parts.back, arena.mode === "contest" ? "Back to the contest" : "Back to the tables");
    this.#writeCommands();
  }

  watched() {
    return [];
  }

  show({ arena, contest }) {
    const heats = contest?.heats.map(({ name, houseRules }) => `${name}: ${houseRules}`);
    const paragraphs = heats?.length ? heats : [arena.houseRules];
    this.rules.sync(paragraphs, ({ root }, text) => write(root, text));
  }

  #writeCommands() {
    const { parts } = this;
    const { host, port } = this.arena;
    const { ending, runner } = parts.form.querySelector(":checked").dataset;
    const file = (parts.name.value.trim().replace(/\W+/g, "_") || parts.name.placeholder) + ending;
    parts.download.href = parts.source.href = `/starter/${file}`;
    write(parts.download, `Download ${file}`);
    // In Windows PowerShell, plain "curl" names another command.
    const curl = navigator.userAgent.includes("Windows") ? "curl.exe" : "curl";
    writeCommand(parts.fetch, `${curl} -O ${location.origin}/starter/${file}`);
    writeCommand(parts.run, `${runner} ${file}`);
    writeCommand(parts.check, `upcard bot check ${file}`);
    writeCommand(parts.runWithUpcard, `upcard bot run ${file} --host ${host} --port ${port}`);
    for (const node of this.root.querySelectorAll("[data-runner-note]")) {
      node.hidden = node.dataset.runnerNote !== runner;
    }
  }
}

/** A command that is too long for its line breaks before an option, never inside one. */
function writeCommand(code, text) {
  const pieces = text.split(/ (?=--)/).flatMap((piece) => [" ", element("span", piece)]);
  code.replaceChildren(...pieces.slice(1));
}
