// Makes things glide from where they were to where a new drawing puts them.

import { all, wantsStillness } from "../dom.js";

const MOVERS = ".piece, .card, .caret";
const EASING = "cubic-bezier(.2, .7, .3, 1)";

/**
 * @param {HTMLElement} root
 * @param {() => void} redraw
 * @param {number} duration in milliseconds
 */
export function glide(root, redraw, duration) {
  if (wantsStillness()) return redraw();
  const before = places(root);
  redraw();
  if (before.size === 0 && all(root, ".piece").length > 1) return;
  const after = places(root);
  // A card that comes into sight, or goes out of it, changes its id on the way.
  const vanished = [...before].filter(([id, place]) => place.isCard && !after.has(id));
  for (const [id, { element, box, isCard }] of after) {
    if (!element) continue;
    const from = before.get(id) ?? (isCard ? vanished.pop()?.[1] : undefined);
    if (!from) {
      element.animate({ scale: [0.6, 1], opacity: [0, 1] }, { duration, easing: EASING });
      continue;
    }
    const [x, y] = [from.box.x - box.x, from.box.y - box.y];
    if (Math.abs(x) + Math.abs(y) < 2) continue;
    const frames = { transform: [`translate(${x}px, ${y}px)`, "none"], zIndex: [5, 5] };
    element.animate(frames, { duration, easing: EASING });
  }
}

/**
 * By id. A piece is placed on its board, so that it does not glide when the whole board shifts.
 * @param {HTMLElement} root
 */
function places(root) {
  /** @type {Map<string, { element?: HTMLElement, box: { x: number, y: number }, isCard: boolean }>} */
  const found = new Map();
  const centre = (/** @type {HTMLElement} */ element) => {
    const origin = (element.closest(".surface") ?? root).getBoundingClientRect();
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x: x + width / 2 - origin.x, y: y + height / 2 - origin.y };
  };
  for (const pile of all(root, "[data-deep]")) {
    const place = { box: centre(pile), isCard: true };
    pile.dataset.covers?.split(" ").forEach((id) => found.set(id, place));
  }
  for (const element of all(root, MOVERS)) {
    const isCard = element.matches(".card");
    found.set(element.dataset.id ?? "", { element, box: centre(element), isCard });
  }
  return found;
}
