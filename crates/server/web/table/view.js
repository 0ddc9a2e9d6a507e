// The part of a table that shows a scene, and keeps the keyboard's place from one to the next.

/** @import { Scene, Seat } from "../protocol.js" */
/** @import { Circumstances } from "../scene/stage.js" */
import { all, fill, h, wantsStillness } from "../dom.js";
import { drawChoices } from "../scene/choices.js";
import { glide } from "../scene/glide.js";
import { drawScene } from "../scene/scene.js";
import { Stage } from "../scene/stage.js";
import { seatNames } from "../words.js";

const GAP_PIXELS = 8;
/** Below this, a wide board may be stood on its end. */
export const NARROW = matchMedia("(width < 640px)");
const GLIDE_MS = 280;
/** A puzzle must keep up with a key that is held down. */
const QUICK_GLIDE_MS = 110;

export class SceneView {
  element = h("div.view");
  choices = h("div.choices", { role: "group", "aria-label": "Moves" });
  #drawn = "";
  /** @type {{ id?: string, box: DOMRect } | null} */
  #lastFocus = null;

  /** @param {HTMLElement} [scroller] holds the scene, if that is not the page itself */
  constructor(scroller) {
    this.scroller = scroller;
  }

  /**
   * @param {Scene} scene
   * @param {Circumstances & { seats: Seat[] }} table
   * @param {HTMLElement} waitingPlace has the focus while there is no move to give it to
   */
  draw(scene, table, waitingPlace) {
    const key = JSON.stringify([scene, table, NARROW.matches]);
    if (key === this.#drawn) return;
    this.#drawn = key;
    const focused = this.offers().find((offer) => offer === document.activeElement);
    if (focused) this.#lastFocus = { id: focused.dataset.id, box: focused.getBoundingClientRect() };
    const keepsFocus = this.hasKeyboard() || document.activeElement === waitingPlace;

    const stage = new Stage(scene, {
      ...table,
      names: seatNames(table.seats),
      isNarrow: NARROW.matches,
    });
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
    if (isSteered) this.#followPlayer();
    else this.#bringPlayIntoSight();
    if (keepsFocus) (this.#nearestOffer() ?? waitingPlace).focus({ preventScroll: true });
  }

  offers() {
    return [this.element, this.choices].flatMap((part) => all(part, "[data-move]"));
  }

  hasKeyboard() {
    return this.offers().some((offer) => offer.matches(":focus-visible"));
  }

  /**
   * The id of the piece at a place on the screen. Clicks go through one that offers no move.
   * @param {number} x
   * @param {number} y
   */
  pieceAt(x, y) {
    const isThere = (/** @type {DOMRect} */ box) =>
      box.left <= x && x < box.right && box.top <= y && y < box.bottom;
    return all(this.element, ".piece").findLast((it) => isThere(it.getBoundingClientRect()))
      ?.dataset.id;
  }

  /** In a level that is larger than the screen. */
  #followPlayer() {
    for (const window of all(this.element, ".board-window")) {
      const player = all(window, ".piece[data-marked]").at(0);
      if (!player) continue;
      window.scrollTo(
        player.offsetLeft - window.clientWidth / 2,
        player.offsetTop - window.clientHeight / 2,
      );
    }
  }

  /** On a small screen a hand may lie under the bar. What can be played counts for most. */
  #bringPlayIntoSight() {
    const floor =
      (this.choices.parentElement?.getBoundingClientRect().top ?? innerHeight) - GAP_PIXELS;
    const ceiling = this.scroller?.getBoundingClientRect().top ?? 0;
    const boxes = (/** @type {string} */ parts) =>
      all(this.element, parts).map((it) => it.getBoundingClientRect());
    const offers = boxes("[data-move]");
    const hand = this.offers().length > 0 ? boxes('.own [data-role="hand"]') : [];
    const first = offers.length > 0 ? offers : boxes(".shared .card[data-marked]:not(.back)");
    if (first.length + hand.length === 0) return;
    const overhang = [...first, ...hand].reduce(
      (most, box) => Math.max(most, box.bottom - floor),
      0,
    );
    const room = first.reduce(
      (lowest, box) => Math.min(lowest, box.top - ceiling - GAP_PIXELS),
      Infinity,
    );
    // Offers that run on past both ends of the screen stay where the player has put them.
    const top =
      room < 0 && overhang > 0 && offers.some((it) => it.top > ceiling && it.bottom < floor)
        ? 0
        : Math.min(overhang, room);
    if (top !== 0)
      (this.scroller ?? window).scrollBy({ top, behavior: wantsStillness() ? "auto" : "smooth" });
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
