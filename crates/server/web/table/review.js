// Steps through the moves so far, and through the steps of one move.

/** @import { TablePage } from "./page.js" */
import { connection } from "../app.js";
import { announce, attempt, button, icon, input, mainButton } from "../controls.js";
import { fill, h } from "../dom.js";

export class Review {
  element = h("div.review", { hidden: true });
  isOpen = false;
  #move = slider("Move", () => this.#load(true));
  #step = slider("Step", () => this.#load(false));
  #isLoading = false;
  #isStale = false;

  /** @param {TablePage} page */
  constructor(page) {
    this.page = page;
    fill(
      this.element,
      this.#move.row,
      this.#step.row,
      mainButton("Back to the game", () => this.close()),
    );
  }

  open() {
    const played = String(this.page.state?.moves_played);
    Object.assign(this.#move.range, { max: played, value: played });
    this.isOpen = true;
    this.element.hidden = false;
    // It has no steps to offer until the move's scene has come.
    this.#step.row.hidden = true;
    this.#move.range.focus({ preventScroll: true });
    this.#load(true);
  }

  close() {
    this.isOpen = false;
    this.element.hidden = true;
    this.page.redraw();
    this.page.parts.headline.focus({ preventScroll: true });
  }

  /**
   * @param {string} key
   * @returns {boolean} whether the key was ours
   */
  press(key) {
    if (key === "Escape") this.close();
    else if (key === "ArrowLeft" || key === "ArrowRight")
      this.#move.shift(key === "ArrowLeft" ? -1 : 1);
    else return false;
    return true;
  }

  /**
   * A slider that is dragged asks for one scene at a time, and ends on the last.
   * @param {boolean} isNewMove
   */
  async #load(isNewMove) {
    // The step after the last stands for the move's outcome.
    if (isNewMove) Object.assign(this.#step.range, { max: "0", value: "0" });
    this.#isStale = true;
    if (this.#isLoading) return;
    this.#isLoading = true;
    while (this.#isStale && this.isOpen) {
      this.#isStale = false;
      await attempt(() => this.#show());
    }
    this.#isLoading = false;
  }

  async #show() {
    const [move, steps] = [this.#move.range, this.#step.range];
    move.max = String(this.page.state?.moves_played);
    const [moves_played, step] = [
      move.valueAsNumber,
      steps.value === steps.max ? null : steps.valueAsNumber,
    ];
    const { scene } = await connection.request("review", { moves_played, step });
    if (!this.isOpen) return;
    if (step === null && !this.#isStale) {
      Object.assign(steps, { max: String(scene.steps), value: String(scene.steps) });
      this.#step.row.hidden = scene.steps === 0;
    }
    const place = moves_played === 0 ? "The start" : `Move ${moves_played} of ${move.max}`;
    const caption = step === null ? place : `${place}, step ${step + 1} of ${steps.max}`;
    this.page.showPast(scene, caption);
    announce(caption);
  }
}

/**
 * @param {string} name
 * @param {() => void} onChange
 */
function slider(name, onChange) {
  const range = input({ type: "range", min: 0, "aria-label": name, input: onChange });
  const shift = (/** @type {number} */ by) => {
    range.valueAsNumber += by;
    onChange();
  };
  const label = (/** @type {string} */ word) => ({ "aria-label": `${word} ${name.toLowerCase()}` });
  const back = button(icon("back"), () => shift(-1), label("Previous"));
  const forward = button(icon("forward"), () => shift(1), label("Next"));
  return { range, shift, row: h("div.slider", {}, h("span", {}, name), back, range, forward) };
}
