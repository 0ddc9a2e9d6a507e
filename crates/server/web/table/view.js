// The part of a table that shows a scene, and keeps the keyboard's place from one to the next.

/** @import { Scene, Table } from "../protocol.js" */
import { all, fill, h, wantsStillness } from "../dom.js";
import { glide } from "../scene/glide.js";
import { drawChoices, drawScene } from "../scene/scene.js";
import { Stage } from "../scene/stage.js";
import { seatNames } from "../words.js";

const GAP_PIXELS = 40;
const GLIDE_MS = 280;
/** A puzzle must keep up with a key that is held down. */
const QUICK_GLIDE_MS = 110;

export class SceneView {
  element = h("div.view");
  choices = h("div.choices", { role: "group", "aria-label": "Moves" });
  #drawn = "";
  /** @type {{ id?: string, box: DOMRect } | null} */
  #lastFocus = null;

  /**
   * @param {Scene} scene
   * @param {Pick<Table, "seats" | "results">} table
   * @param {string[]} legal
   * @param {HTMLElement} waitingPlace has the focus while there is no move to give it to
   */
  draw(scene, { seats, results }, legal, waitingPlace) {
    const key = JSON.stringify([scene, seats, results, legal]);
    if (key === this.#drawn) return;
    this.#drawn = key;
    const focused = this.offers().find((offer) => offer === document.activeElement);
    if (focused) this.#lastFocus = { id: focused.dataset.id, box: focused.getBoundingClientRect() };
    const keepsFocus =
      focused?.matches(":focus-visible") || document.activeElement === waitingPlace;

    const stage = new Stage(scene, { names: seatNames(seats), seats, legal, results });
    const redraw = () => {
      const scrolled = all(this.element, ".board-window").map((it) => [
        it.scrollLeft,
        it.scrollTop,
      ]);
      fill(this.element, drawScene(stage));
      fill(this.choices, drawChoices(stage));
      all(this.element, ".board-window").forEach((it, at) =>
        it.scrollTo(scrolled[at]?.[0], scrolled[at]?.[1]),
      );
    };
    const isSteered = scene.buttons.some((it) => it.arrow);
    glide(this.element, redraw, isSteered ? QUICK_GLIDE_MS : GLIDE_MS);
    this.element.toggleAttribute("data-steered", isSteered);
    this.#bringOffersIntoSight();
    if (keepsFocus) (this.#nearestOffer() ?? waitingPlace).focus({ preventScroll: true });
  }

  offers() {
    return [this.element, this.choices].flatMap((part) => all(part, "[data-move]"));
  }

  /** On a small screen a hand may lie under the bar. */
  #bringOffersIntoSight() {
    const offers = all(this.element, "[data-move]");
    const floor = this.choices.parentElement?.getBoundingClientRect().top ?? innerHeight;
    const overhangs = offers.map((offer) => offer.getBoundingClientRect().bottom - floor);
    if (offers.length === 0 || overhangs.some((overhang) => overhang <= 0)) return;
    const top = overhangs.reduce((a, b) => Math.min(a, b)) + GAP_PIXELS;
    scrollBy({ top, behavior: wantsStillness() ? "auto" : "smooth" });
  }

  #nearestOffer() {
    const [last, offers] = [this.#lastFocus, this.offers()];
    if (!last) return offers.at(0);
    const distance = (/** @type {HTMLElement} */ offer) => {
      const { x, y } = offer.getBoundingClientRect();
      return offer.dataset.id === last.id ? -1 : Math.hypot(x - last.box.x, y - last.box.y);
    };
    return least(offers, distance);
  }
}

/**
 * The item with the least cost, if any has a finite one.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} cost
 */
export function least(items, cost) {
  const costs = items.map(cost);
  const lowest = costs.reduce((a, b) => Math.min(a, b), Infinity);
  return lowest < Infinity ? items[costs.indexOf(lowest)] : undefined;
}
