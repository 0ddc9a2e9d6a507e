// Counts down the time for a decision. The server's clock is the one that counts.

import { announce } from "../controls.js";
import { h } from "../dom.js";

const TICK_MS = 200;
const URGENT_SECONDS = 5;

export class Clock {
  element = h("span.clock", { role: "timer", "aria-label": "Time left", hidden: true });
  #timer = 0;

  /** @param {number | null} left in milliseconds, if the clock is running */
  set(left) {
    clearInterval(this.#timer);
    this.element.hidden = left === null;
    if (left === null) return;
    const deadline = performance.now() + left;
    const tick = () => {
      const seconds = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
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
