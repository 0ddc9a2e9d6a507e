// What has happened so far, move by move.

/** @import { LogEntry, Table } from "../protocol.js" */
import { h } from "../dom.js";
import { withNames } from "../words.js";

const MOST_MOVES = 200;
/** A reader who is within this many pixels of the end is kept there. */
const NEAR_END = 60;

export class Log {
  element = h("ol.log", { tabindex: 0, "aria-label": "Log" });
  /** @type {{ move: number, entries: LogEntry[], item: HTMLElement }[]} */
  #moves = [];
  #names = "";

  /**
   * @param {Pick<Table, "log" | "log_from" | "moves_played">} state
   * @param {string[]} names
   * @returns {string[]} the lines of the latest move, if they are new
   */
  update({ log, log_from, moves_played }, names) {
    const { element } = this;
    const follows = element.scrollHeight - element.scrollTop - element.clientHeight < NEAR_END;
    const isKept = (/** @type {number} */ move) =>
      move < log_from && move >= moves_played - MOST_MOVES;
    this.#moves.filter(({ move }) => !isKept(move)).forEach(({ item }) => item.remove());
    this.#moves = this.#moves.filter(({ move }) => isKept(move));
    const isRenamed = this.#names !== JSON.stringify(names);
    this.#names = JSON.stringify(names);
    const line = (/** @type {LogEntry} */ { kind, text }) =>
      h("p", { "data-kind": kind }, withNames(text, names));
    if (isRenamed)
      this.#moves.forEach(({ item, entries }) => item.replaceChildren(...entries.map(line)));
    for (const move of new Set(log.map((entry) => entry.move))) {
      const entries = withoutRepeats(log.filter((entry) => entry.move === move));
      const item = h("li", { "data-number": move || "" }, entries.map(line));
      this.#moves.push({ move, entries, item });
      element.append(item);
    }
    if (follows) element.scrollTop = element.scrollHeight;
    const latest = withoutRepeats(log.filter((entry) => entry.move === moves_played));
    return latest.map((entry) => withNames(entry.text, names));
  }
}

/**
 * Five cards that are dealt one by one make one line.
 * @param {LogEntry[]} entries
 */
function withoutRepeats(entries) {
  /** @type {{ entry: LogEntry, times: number }[]} */
  const runs = [];
  for (const entry of entries) {
    const last = runs.at(-1);
    if (last?.entry.text === entry.text) last.times += 1;
    else runs.push({ entry, times: 1 });
  }
  return runs.map(({ entry, times }) =>
    times > 1 ? { ...entry, text: `${entry.text} (${times} times)` } : entry,
  );
}
