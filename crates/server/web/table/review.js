// Steps through the moves so far, and through the steps or the beats of one move.

/** @import { Beat } from "../protocol.js" */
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
  /** @type {Beat[]} */
  #beats = [];
  #caption = "";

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

  /** The game goes on meanwhile. */
  sayWhere() {
    const isAsked = Boolean(this.page.state?.legal.length);
    this.#move.range.max = String(this.page.state?.moves_played);
    this.page.say(
      this.#caption,
      isAsked ? "mine" : "",
      isAsked ? "It is your turn in the game." : "",
    );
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
    const beat = step === null ? undefined : this.#beats.at(step);
    const { scene, beats } = beat ?? (await connection.request("review", { moves_played, step }));
    if (!this.isOpen) return;
    if (step === null && !this.#isStale) {
      const count = String(beats.length || scene.steps);
      this.#beats = beats;
      Object.assign(steps, { max: count, value: count });
      this.#step.row.hidden = count === "0";
    }
    const place = moves_played === 0 ? "The start" : `Move ${moves_played} of ${move.max}`;
    this.#caption = step === null ? place : `${place}, step ${step + 1} of ${steps.max}`;
    this.page.showPast(scene, "");
    this.sayWhere();
    announce(this.#caption);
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
  return {
    range,
    shift,
    row: h("div.slider", { "data-repeats": true }, h("span", {}, name), back, range, forward),
  };
}
