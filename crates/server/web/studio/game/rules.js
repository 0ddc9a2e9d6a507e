// The last text that had no error, as a game, with the players and options that were chosen for it.

/** @import { Lane } from "../lane.js" */
/** @import { Game, Setup } from "../types.js" */
import { Refusal } from "../../connection.js";
import { coalesced, wasStopped } from "../lane.js";

/** @typedef {Pick<Setup, "players" | "options" | "rival">} Choices */

/** Its events are `game`, when that changes, and `status`. */
export class Rules extends EventTarget {
  /** @type {Game | null} */
  game = null;
  /** @type {unknown} Why the present text is not that game. */
  error = null;
  /** @type {Choices} */
  choices = {};
  /** @type {Record<string, string>} As addresses, by name. */
  images = {};
  /** The text that `game` was read from. */
  gameText = "";
  read = coalesced(() => this.#read());

  /**
   * @param {Lane} lane
   * @param {{ name: string, text: string }} file
   */
  constructor(lane, file) {
    super();
    this.lane = lane;
    this.file = file;
  }

  /** @param {Choices} choices are refused if the rules do not allow them */
  async choose(choices) {
    await this.#describe(this.file.text, choices);
    this.choices = choices;
    await this.read();
  }

  async #read() {
    const { text } = this.file;
    try {
      const game = await this.#describe(text, this.choices).catch(async (error) => {
        if (!(error instanceof Refusal && error.code === "refused")) throw error;
        if (Object.keys(this.choices).length === 0) throw error;
        // An edit may have ruled out what was chosen.
        const usual = await this.#describe(text, {});
        this.choices = {};
        return usual;
      });
      const isNew = JSON.stringify(game) !== JSON.stringify(this.game);
      if (isNew) await this.#fetchImages(game);
      [this.error, this.gameText] = [null, text];
      if (isNew) this.game = game;
      if (isNew) this.dispatchEvent(new Event("game"));
    } catch (error) {
      if (!wasStopped(error)) this.error = error;
    }
    this.dispatchEvent(new Event("status"));
  }

  /**
   * @param {string} text
   * @param {Choices} choices
   * @returns {Promise<Game>}
   */
  #describe(text, choices) {
    return this.lane.ask({ type: "describe", setup: { ...choices, name: this.file.name, text } });
  }

  /** @param {Game} game */
  async #fetchImages({ images, setup }) {
    for (const [image, hash] of Object.entries(images)) {
      if (this.game?.images[image] === hash) continue;
      this.images = {
        ...this.images,
        [image]: await this.lane.ask({ type: "image", setup, image }),
      };
    }
  }
}
