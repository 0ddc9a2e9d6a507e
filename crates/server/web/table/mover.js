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
  /** @type {{ move: string, after: number, pieces: Map<string, string> } | null} */
  #pick = null;

  /** @param {TablePage} page */
  constructor(page) {
    this.page = page;
  }

  /**
   * A click is for the position on the screen.
   * @param {string} move
   */
  play(move) {
    const { state } = this.page;
    if (!state || this.#ahead > 0) return;
    const offered = state.scene.boards
      .flatMap((board) => board.pieces)
      .filter((it) => it.moves.length > 0);
    const pieces = new Map(offered.map(({ id, moves }) => [id, moves[0]]));
    this.#pick = [...pieces.values()].includes(move)
      ? { move, after: state.position + 1, pieces }
      : null;
    this.#queue(() => connection.request("move", { position: state.position, move }));
  }

  /**
   * Just after a piece was picked: a click on it puts it back, and one on another picks that instead.
   * @param {string} id
   */
  pickAgain(id) {
    const [{ state }, pick] = [this.page, this.#pick];
    const move = pick?.pieces.get(id);
    if (!pick || !move || !state?.take_back || state.position !== pick.after) return;
    this.takeBack();
    if (move === pick.move) return;
    this.#queue(({ position }) => {
      this.#pick = { ...pick, move, after: position + 1 };
      return connection.request("move", { position, move });
    });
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
    this.#queue(({ puzzle, take_back, position, moves_played }) => {
      const details = { position, moves_played: kept(moves_played) };
      return (puzzle || take_back) && moves_played > 0 && connection.request("rewind", details);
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
