// Fitting text to its room by measuring it, since every machine has different fonts.

import { setVariables } from "./dom.js";

const ruler = document.createElement("canvas").getContext("2d");
const RULER_SIZE = 100; // pixels
const SLACK = 1.04; // small type is drawn a little wider than large

/** A function that gives the width of a text, in ems, when it is set in bold in this node's font. */
export function measurerFor(node) {
  const font = `bold ${RULER_SIZE}px ${getComputedStyle(node).fontFamily}`;
  return (text) => {
    ruler.font = font;
    return (ruler.measureText(text).width / RULER_SIZE) * SLACK;
  };
}

/** Give `node` the largest `--size`, in rem, at which its contents need no scrolling. */
export function fill(node, smallest, largest) {
  for (let size = largest; ; size *= 0.92) {
    setVariables(node, { size: `${Math.max(size, smallest)}rem` });
    const fits = node.scrollHeight <= node.clientHeight && node.scrollWidth <= node.clientWidth;
    if (fits || size <= smallest) return;
  }
}
