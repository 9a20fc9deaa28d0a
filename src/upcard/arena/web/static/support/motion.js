// Motion is only decoration: the page is right before it starts, and without it.

const reduced = matchMedia("(prefers-reduced-motion: reduce)");
const EASE_OUT = "cubic-bezier(.2, .8, .25, 1)";

export const wantsMotion = () => !reduced.matches && !document.hidden;

export const boxOf = (node) => node.getBoundingClientRect();

/** The transform that would carry the centre of one box to that of another. */
function towards(from, to) {
  const x = to.x + to.width / 2 - from.x - from.width / 2;
  const y = to.y + to.height / 2 - from.y - from.height / 2;
  return `translate(${x}px, ${y}px)`;
}

/** Slide to where it lies from where it lay. */
export function slide(node, from, duration) {
  const transform = [towards(boxOf(node), from), "none"];
  node.animate({ transform }, { duration, easing: EASE_OUT });
}

export function deal(card, shoe, duration, delay) {
  const start = `${towards(boxOf(card), shoe)} rotate(-70deg) scale(.6)`;
  card.animate(
    [{ transform: start, opacity: 0 }, { opacity: 1, offset: 0.1 }, { transform: "none" }],
    { duration, delay, easing: EASE_OUT, fill: "backwards" },
  );
}

/** Turn a card over: the picture of its back goes edge on, and its face comes round. */
export function flip(card, back, duration) {
  const turned = (degrees) => `perspective(40em) rotateY(${degrees}deg) scale(1.12)`;
  const face = card.firstElementChild;
  const half = { duration: duration / 2, fill: "backwards" };
  card.append(back);
  const away = back.animate({ transform: ["none", turned(90)] }, { ...half, easing: "ease-in" });
  away.onfinish = away.oncancel = () => back.remove();
  face.animate({ transform: [turned(-90), "none"] }, { ...half, delay: half.duration });
}

/** Sweep copies of these cards into the tray, over a layer that covers the table. */
export function sweep(cards, layer, tray, duration) {
  const origin = boxOf(layer);
  for (const [card, box] of cards.map((card) => [card, boxOf(card)])) {
    const copy = card.firstElementChild.cloneNode(true);
    const [left, top, width] = [box.x - origin.x, box.y - origin.y, box.width];
    Object.assign(copy.style, { left: `${left}px`, top: `${top}px`, width: `${width}px` });
    layer.append(copy);
    const gone = { transform: `${towards(box, tray)} scale(.5)`, opacity: 0 };
    const flight = copy.animate([{ opacity: 1, offset: 0.6 }, gone], {
      duration,
      easing: "ease-in",
    });
    flight.onfinish = flight.oncancel = () => copy.remove();
  }
}

export function pop(node, duration) {
  node.animate({ opacity: [0, 1], scale: [0.6, 1] }, { duration, easing: EASE_OUT });
}
