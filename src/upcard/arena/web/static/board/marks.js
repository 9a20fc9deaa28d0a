// The bots that this browser's owner has marked as theirs. A "change" event follows each change.

import { forBrowser } from "../support/storage.js";

class Marks extends EventTarget {
  #names = new Set(forBrowser.get("marks") ?? []);

  has(name) {
    return this.#names.has(name.toLowerCase());
  }

  toggle(name) {
    if (!this.#names.delete(name.toLowerCase())) this.#names.add(name.toLowerCase());
    forBrowser.set("marks", [...this.#names]);
    this.dispatchEvent(new Event("change"));
  }
}

export const marks = new Marks();
