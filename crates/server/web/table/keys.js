// The keys with which this browser joins a table: those that it keeps, and those in the link.

/** @import { Summary } from "../protocol.js" */
import { connection } from "../app.js";
import { button } from "../controls.js";
import { h } from "../dom.js";
import { recallVisit, rememberVisit } from "../memory.js";
import { listed, seatNames } from "../words.js";

export class Keys {
  /** What is amiss with the link, if anything is. */
  notice = h("div.notices");
  /** Keys come after `#`, which no server or proxy logs. */
  #link = new URLSearchParams(location.hash.slice(1));
  /** Someone else's seat, which is played in this tab and not kept. */
  #borrowed = "";

  /**
   * @param {string} table
   * @param {() => unknown} rejoin
   */
  constructor(table, rejoin) {
    this.table = table;
    this.rejoin = rejoin;
  }

  /** For a `join`. */
  async choose() {
    const linked = this.#link.get("token");
    if (linked !== null && linked !== recallVisit(this.table).token) await this.#weigh(linked);
    this.#link.delete("token");
    const { token, invitation } = recallVisit(this.table);
    const invited = this.#link.get("invitation");
    return { token: this.#borrowed || token, invitation: isKey(invited) ? invited : invitation };
  }

  /**
   * Before a seat is taken, so that it is still ours if the answer never comes.
   * @param {string} token
   */
  keep(token) {
    if (!this.#borrowed) rememberVisit(this.table, { token });
  }

  /**
   * A link's seat is kept only if it is one, and this browser has none.
   * @param {string} linked
   */
  async #weigh(linked) {
    const [theirs, ours] = [
      await this.#holders(linked),
      await this.#holders(recallVisit(this.table).token),
    ];
    if (theirs && !ours) return rememberVisit(this.table, { token: linked });
    const borrow = () => {
      this.#borrowed = linked;
      this.notice.replaceChildren();
      return this.rejoin();
    };
    const text = theirs
      ? `That link is for ${theirs}. This browser keeps the seat of ${ours}.`
      : "That link holds no seat at this table. Was all of it copied?";
    this.notice.replaceChildren(
      h(
        "div.notice",
        {},
        h("p", {}, text),
        theirs && button(`Play as ${theirs} in this tab`, borrow),
      ),
    );
  }

  /** @param {string | undefined} token */
  async #holders(token) {
    if (!isKey(token)) return "";
    /** @type {Summary} */
    const { seats } = await connection.request("peek", { table: this.table, token });
    return listed(seatNames(seats).filter((_, seat) => seats[seat].yours));
  }
}

/** @param {string | null | undefined} text */
function isKey(text) {
  return /^[0-9a-f]{32}$/.test(text ?? "");
}
