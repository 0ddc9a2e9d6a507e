// The page changes under a finger faster than a double tap ends. Its second half must press nothing.

const DOUBLE_MS = 350;
const DOUBLE_PIXELS = 24;
const PRESSED = "button, a, [data-stands-for], .surface";
/** What people do press again and again. */
const REPEATED = "[data-repeats], [data-repeats] *";

/** @param {EventTarget | null} target */
function isGuarded(target) {
  return target instanceof Element && target.closest(PRESSED) && !target.matches(REPEATED);
}

export function guardAgainstSlips() {
  /** @type {MouseEvent | null} */
  let last = null;
  const click = (/** @type {MouseEvent} */ event) => {
    // A key or a screen reader made it.
    if (event.detail === 0) return;
    const isSecond =
      last &&
      (event.detail === 2 || event.timeStamp - last.timeStamp < DOUBLE_MS) &&
      Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < DOUBLE_PIXELS;
    if (!isSecond) last = event;
    else if (isGuarded(event.target)) swallow(event);
  };
  const press = (/** @type {KeyboardEvent} */ event) => {
    if (event.repeat && event.key === "Enter" && isGuarded(event.target)) swallow(event);
  };
  addEventListener("click", click, { capture: true });
  addEventListener("keydown", press, { capture: true });
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopPropagation();
}
