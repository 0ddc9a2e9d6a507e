// Counts down the time for a decision. The server's clock is the one that counts.

/** @import { Table } from "../protocol.js" */
import { announce } from "../controls.js";
import { h } from "../dom.js";

const TICK_MS = 200;
const URGENT_SECONDS = 5;

export class Clock {
  element = h("span.clock", { role: "timer", "aria-label": "Time left", hidden: true });
  #timer = 0;

  /** @param {Table["clock"]} clock */
  set(clock) {
    const [left, most] = [clock?.left_ms ?? null, clock?.seconds ?? 0];
    clearInterval(this.#timer);
    this.element.hidden = left === null;
    if (left === null) return;
    const deadline = performance.now() + left;
    const tick = () => {
      // It stands still while the last move is being shown.
      const seconds = Math.min(most, Math.max(0, Math.ceil((deadline - performance.now()) / 1000)));
      const isUrgent = seconds <= URGENT_SECONDS;
      if (isUrgent && !this.element.hasAttribute("data-urgent"))
        announce(`${seconds} seconds left`);
      this.element.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
      this.element.toggleAttribute("data-urgent", isUrgent);
    };
    tick();
    this.#timer = setInterval(tick, TICK_MS);
  }
}
