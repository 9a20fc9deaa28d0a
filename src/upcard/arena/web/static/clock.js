// The time left to answer. The server keeps the real clock; this one only shows it.

import { setVariables, write } from "./dom.js";

const HURRY = 5; // seconds

export class Clock {
  #ticking = null;

  /** `warn` is called once, when time is nearly up. */
  constructor(root, warn) {
    this.root = root;
    this.warn = warn;
  }

  start(seconds) {
    this.stop();
    const { root } = this;
    const end = performance.now() + seconds * 1000;
    const tick = () => {
      const left = Math.max(0, end - performance.now()) / 1000;
      write(root, Math.ceil(left));
      setVariables(root, { left: left / seconds });
      if (left > HURRY || root.classList.contains("hurry")) return;
      root.classList.add("hurry");
      if (seconds > HURRY) this.warn(`${HURRY} seconds left.`);
    };
    this.#ticking = setInterval(tick, 200);
    tick();
  }

  stop() {
    clearInterval(this.#ticking);
    write(this.root, "");
    setVariables(this.root, { left: 0 });
    this.root.classList.remove("hurry");
  }
}
