// What every part of a drawing needs to know, and how a thing becomes a button.

/** @import { Attributes, Child } from "../dom.js" */
/** @import { Handle, Scene, Seat } from "../protocol.js" */
import { h } from "../dom.js";
import { withNames } from "../words.js";

/**
 * @typedef {object} Circumstances
 * @property {string[]} [names]
 * @property {Seat[]} [seats]
 * @property {string[]} [legal]
 * @property {string[] | null} [results]
 * @property {Record<string, string>} [images]
 * @property {boolean} [isNarrow]
 */

export class Stage {
  /**
   * @param {Scene} scene
   * @param {Circumstances} table
   */
  constructor(scene, { names, seats, legal, results, images, isNarrow } = {}) {
    this.scene = scene;
    this.images = new Map(Object.entries(images ?? {}));
    this.isNarrow = isNarrow ?? false;
    this.names = names ?? scene.players.map((player) => player.name);
    this.seats = seats ?? [];
    this.results = results ?? [];
    this.legal = new Set(legal);
    /** The legal moves that nothing drawn so far offers. */
    this.unoffered = new Set(legal);
  }

  /** @param {Handle} handle */
  moveOf(handle) {
    return handle.moves.find((move) => this.legal.has(move));
  }

  /** @param {string | null | undefined} name of a file that the rules name */
  image(name) {
    const src = this.images.get(name ?? "");
    return src ? h("img.image", { src, alt: "", draggable: "false" }) : null;
  }

  /** @param {string} text */
  named(text) {
    return withNames(text, this.names);
  }

  /**
   * A button if the thing offers a legal move, and otherwise a picture with a label.
   * @param {string} classes
   * @param {Handle} handle
   * @param {Attributes} attributes
   * @param {Child[]} children
   */
  thing(classes, handle, attributes, ...children) {
    const [move, label] = [this.moveOf(handle), this.named(handle.label)];
    const common = { "data-id": handle.id, "aria-label": label, title: label, ...attributes };
    if (move === undefined) return h(`div.${classes}`, { role: "img", ...common }, ...children);
    this.unoffered.delete(move);
    return h(`button.${classes}`, { type: "button", "data-move": move, ...common }, ...children);
  }
}
