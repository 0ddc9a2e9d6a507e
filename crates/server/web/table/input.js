// Clicks, keys and swipes.

/** @import { Arrow, Table } from "../protocol.js" */
/** @import { Mover } from "./mover.js" */
/** @import { SceneView } from "./view.js" */
import { attempt } from "../controls.js";
import { least } from "./view.js";

/**
 * @typedef {object} Played A table, or the studio's game.
 * @property {HTMLElement} root
 * @property {AbortSignal} signal
 * @property {SceneView} view
 * @property {Pick<Mover, "play" | "steer" | "takeBack" | "restart">
 *   & Partial<Pick<Mover, "pickAgain" | "hint">>} mover
 * @property {Pick<Table, "legal" | "puzzle" | "seats" | "take_back"> | null} state
 * @property {{ isOpen: boolean, press: (key: string) => boolean }} [review]
 */

/** @type {Record<string, Arrow | undefined>} */
const ARROWS = { ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right" };
/** @type {Record<string, Arrow | undefined>} By place, so that they suit any layout. */
const WASD = { KeyW: "up", KeyS: "down", KeyA: "left", KeyD: "right" };
const STEPS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };
const SWIPE_PIXELS = 24;

/** @param {Played} page */
export function listenForMoves(page) {
  const { root, signal, view, mover } = page;
  const click = (/** @type {MouseEvent} */ { target, clientX, clientY }) => {
    const offer = target instanceof Element && target.closest("[data-move], [data-stands-for]");
    const { arrow, move, standsFor } = offer instanceof HTMLElement ? offer.dataset : {};
    const piece = offer ? undefined : view.pieceAt(clientX, clientY);
    if (arrow) mover.steer(/** @type {Arrow} */ (arrow));
    else if (offer) mover.play(move ?? standsFor ?? "");
    else if (piece) mover.pickAgain?.(piece);
  };
  // A button that a click gave the focus would take the space bar from the game.
  const keepFocus = (/** @type {MouseEvent} */ event) => {
    const isOnButton = event.target instanceof Element && event.target.closest("button");
    if (isOnButton && view.element.hasAttribute("data-steered")) event.preventDefault();
  };
  root.addEventListener("mousedown", keepFocus, { signal });
  view.element.addEventListener("click", click);
  view.choices.addEventListener("click", click);
  addEventListener("keydown", (event) => press(page, event) && event.preventDefault(), { signal });
  listenForSwipes(view.element, (arrow) => mover.steer(arrow));
}

/**
 * @param {Played} page
 * @param {KeyboardEvent} event
 * @returns {boolean} whether the key was ours
 */
function press({ state, view, mover, review }, event) {
  const isIn = (/** @type {string} */ parts) =>
    event.target instanceof Element && event.target.closest(parts);
  if (!state || isIn("dialog, [data-own-keys]") || event.ctrlKey || event.metaKey || event.altKey)
    return false;
  if (event.key === "Escape" && review?.isOpen) return review.press(event.key);
  if (event.key === "Escape" && state.take_back && !state.puzzle) {
    mover.takeBack();
    return true;
  }
  if (isIn("input, select, textarea, .log, .narration")) return false;
  const arrow = ARROWS[event.key];
  if (review?.isOpen) return review.press(event.key);
  const shortcuts = new Map([
    ["z", () => mover.takeBack()],
    ["r", () => mover.restart()],
    ["h", () => attempt(() => mover.hint?.())],
  ]);
  const steering = view.element.hasAttribute("data-steered") && (arrow ?? WASD[event.code]);
  const shortcut = state.puzzle && state.seats[0].yours && shortcuts.get(event.key.toLowerCase());
  // On a button, the space bar presses that button.
  const isWait =
    view.element.hasAttribute("data-steered") && event.key === " " && !isIn("button, a");
  if (steering && document.activeElement instanceof HTMLElement) document.activeElement.blur();
  if (shortcut) shortcut();
  else if (steering) mover.steer(steering);
  else if (isWait) mover.steer(null);
  else if (arrow && state.legal.length > 0) moveFocus(view.offers(), arrow);
  else return false;
  return true;
}

/**
 * To the nearest legal move that lies that way.
 * @param {HTMLElement[]} offers
 * @param {Arrow} arrow
 */
function moveFocus(offers, arrow) {
  const from = offers.find((offer) => offer === document.activeElement)?.getBoundingClientRect();
  if (!from) return offers[0]?.focus();
  const [stepX, stepY] = STEPS[arrow];
  const cost = (/** @type {HTMLElement} */ offer) => {
    const to = offer.getBoundingClientRect();
    const [x, y] = [
      to.left + to.right - from.left - from.right,
      to.top + to.bottom - from.top - from.bottom,
    ];
    const [ahead, aside] = [x * stepX + y * stepY, Math.abs(x * stepY + y * stepX)];
    return ahead > from.width / 2 ? ahead + 2 * aside : Infinity;
  };
  least(offers, cost)?.focus();
}

/**
 * @param {HTMLElement} element
 * @param {(arrow: Arrow) => void} onSwipe
 */
function listenForSwipes(element, onSwipe) {
  /** @type {PointerEvent | null} */
  let start = null;
  element.addEventListener("pointerdown", (event) => (start = event));
  element.addEventListener("pointercancel", () => (start = null));
  element.addEventListener("pointerup", (end) => {
    const [x, y] = start ? [end.clientX - start.clientX, end.clientY - start.clientY] : [0, 0];
    start = null;
    if (Math.hypot(x, y) < SWIPE_PIXELS) return;
    if (Math.abs(x) > Math.abs(y)) onSwipe(x > 0 ? "right" : "left");
    else onSwipe(y > 0 ? "down" : "up");
  });
}
