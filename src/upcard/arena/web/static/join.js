// How to join: the addresses, and the commands that take someone from nothing to a bot at a table.

import { element, fromTemplate, write } from "./dom.js";

const LOOPBACK = /^(127\.|localhost$|::1$)/;

export class Join {
  constructor(parent) {
    const parts = (this.parts = fromTemplate("join"));
    parent.append(parts.root);
    parts.language.onchange = () => this.#write();
  }

  show(arena) {
    this.arena = arena;
    this.#write();
  }

  #write() {
    const { parts } = this;
    const { host, port, webPort } = this.arena;
    const language = parts.language.value;
    const bot = parts.language.selectedOptions[0].dataset.bot;
    const bracketed = host.includes(":") ? `[${host}]` : host;
    write(parts.bots, `${bracketed}:${port}`);
    write(parts.page, `http://${bracketed}:${webPort}`);
    command(parts.new, `upcard bot new mybot --language ${language}`);
    command(parts.check, `upcard bot check ${bot}`);
    command(parts.run, `upcard bot run ${bot} --host ${host} --port ${port}`);
    parts.loopback.hidden = !LOOPBACK.test(host);
  }
}

/** A command that is too long for its line breaks before an option, never inside one. */
function command(code, text) {
  code.replaceChildren(
    ...text
      .split(/ (?=--)/)
      .flatMap((part) => [" ", element("span", part)])
      .slice(1),
  );
}
