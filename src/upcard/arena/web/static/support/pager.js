// Shows a long list one page at a time, with buttons and a menu to turn the pages.

import { ViewList, element, fromTemplate, write } from "./dom.js";
import { number } from "./text.js";

export class Pager {
  #page = 0;
  #pages = 1;

  /** `noun` names the items, as in "Tables 10 to 18 of 40". `turned` is called on each turn. */
  constructor(parent, noun, turned) {
    const parts = (this.parts = fromTemplate("pager"));
    Object.assign(this, { noun, turned });
    parent.append(parts.root);
    parts.menu.setAttribute("aria-label", `${noun} shown`);
    this.options = new ViewList(parts.menu, () => ({ root: element("option") }));
    parts.previous.onclick = () => this.turn(-1);
    parts.next.onclick = () => this.turn(+1);
    parts.menu.onchange = () => this.turn(parts.menu.selectedIndex - this.#page);
  }

  /** Go forwards or back by some pages. After the last comes the first. */
  turn(by) {
    if (this.#pages === 1) return;
    this.#page = (this.#page + by + this.#pages) % this.#pages;
    this.turned();
  }

  /** The items of the current page. The first `kept` items are on every page, within its `size`. */
  pageOf(items, size, kept = 0) {
    const step = size - kept;
    const starts = [kept];
    while (starts.at(-1) + step < items.length) starts.push(starts.at(-1) + step);
    this.#pages = starts.length;
    this.#page = Math.min(this.#page, this.#pages - 1);
    this.options.sync(starts, ({ root }, start) => {
      const range = `${number(start + 1)}–${number(Math.min(start + step, items.length))}`;
      write(root, `${this.noun} ${range} of ${number(items.length)}`);
    });
    this.parts.root.hidden = this.#pages === 1;
    if (this.parts.menu.selectedIndex !== this.#page) this.parts.menu.selectedIndex = this.#page;
    const start = starts[this.#page];
    return [...items.slice(0, kept), ...items.slice(start, start + step)];
  }
}
