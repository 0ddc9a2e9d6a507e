// Sends a player's moves, take-backs and calls for a hint.

/** @import { Arrow, Table } from "../protocol.js" */
/** @import { TablePage } from "./page.js" */
import { connection } from "../app.js";
import { announce, attempt } from "../controls.js";
import { counted } from "../words.js";

/** Keys that were pressed faster than the server answers wait their turn, up to this many. */
const MOST_AHEAD = 32;

export class Mover {
  #line = Promise.resolve();
  #ahead = 0;

  /** @param {TablePage} page */
  constructor(page) {
    this.page = page;
  }

  /**
   * A click is for the position on the screen, so the second of a double click does nothing.
   * @param {string} move
   */
  play(move) {
    const position = this.page.state?.position;
    if (this.#ahead === 0) this.#queue(() => connection.request("move", { position, move }));
  }

  /** @param {Arrow | null} arrow `null` is the button that has none, which waits. */
  steer(arrow) {
    this.#queue(({ scene, legal, position }) => {
      const move = scene.buttons.find((button) => button.arrow === arrow)?.moves[0];
      return move && legal.includes(move) && connection.request("move", { position, move });
    });
  }

  takeBack() {
    this.#rewind((played) => played - 1);
  }

  restart() {
    this.#rewind(() => 0);
  }

  async hint() {
    const { page } = this;
    page.say("Looking for a win…", "");
    const answer = await connection.request("hint").finally(() => page.redraw());
    if (answer.position !== page.state?.position) return;
    const offer = page.view.offers().find((it) => it.dataset.move === answer.move);
    offer?.toggleAttribute("data-hinted", true);
    const text = {
      solved: `Try ${offer?.ariaLabel ?? answer.move}. You can win in ${counted(answer.length ?? 0, "more move")}.`,
      unsolvable: "There is no way to win from here. Take moves back, or restart.",
      unknown: "There is too much to search from here. Ask again when you are further on.",
    }[/** @type {"solved" | "unsolvable" | "unknown"} */ (answer.status)];
    page.say(text, "mine");
    announce(text);
  }

  /** @param {(played: number) => number} kept */
  #rewind(kept) {
    this.#queue(({ puzzle, position, moves_played }) => {
      const details = { position, moves_played: kept(moves_played) };
      return puzzle && moves_played > 0 && connection.request("rewind", details);
    });
  }

  /** @param {(latest: Table) => unknown} send */
  #queue(send) {
    if (this.#ahead >= MOST_AHEAD) return;
    this.#ahead += 1;
    this.#line = this.#line.then(async () => {
      const { table } = connection;
      if (table?.table === this.page.address) await attempt(() => send(table));
      this.#ahead -= 1;
    });
  }
}
