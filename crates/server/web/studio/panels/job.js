// A job that takes a while: its progress, the way to stop it, and what it found.

/** @import { Child } from "../../dom.js" */
/** @import { Bench } from "../bench.js" */
/** @import { Lane, Watch } from "../lane.js" */
/** @import { Game, Played } from "../types.js" */
import { Refusal } from "../../connection.js";
import { button, explain, field, select } from "../../controls.js";
import { fill, h } from "../../dom.js";
import { problemList, quoted } from "../../problems.js";
import { wasStopped } from "../lane.js";

/** A job that follows each edit waits for a longer gap in the typing than the game does. */
const GAP_MS = 350;

/** @typedef {Required<Watch> & { lane: Lane, show: (found: Child) => void }} Tools */
/** @typedef {(game: Game, tools: Tools) => Promise<unknown>} Work */

export class Job {
  #progress = h("div.row.progress");
  #stale = h("p.note", { hidden: true }, "The rules have changed since.");
  #found = h("div.stack.found");
  element = h("div.stack", {}, this.#progress, this.#stale, this.#found);
  /** @type {AbortController | null} */
  #running = null;
  /** @type {Game | null} What the findings are of. */
  #subject = null;

  /**
   * @param {Bench} bench
   * @param {Work} work
   */
  constructor(bench, work) {
    this.bench = bench;
    this.work = work;
    this.lane = bench.lane();
    bench.rules.addEventListener("status", () => this.#sayIfStale());
  }

  /** Runs it again after each edit. */
  follow() {
    let timer = 0;
    this.bench.rules.addEventListener("game", () => {
      clearTimeout(timer);
      timer = setTimeout(
        () => this.bench.signal.aborted || this.bench.rules.error || this.run(),
        GAP_MS,
      );
    });
    return this;
  }

  async run() {
    this.#running?.abort();
    const running = (this.#running = new AbortController());
    const [{ signal }, stage] = [running, h("span.note", { role: "status" }, "Working…")];
    fill(
      this.#progress,
      h("progress", { "aria-label": "Progress" }),
      stage,
      button("Cancel", () => running.abort()),
    );
    this.#sayIfStale();
    try {
      const game = await this.bench.soundGame();
      const show = (/** @type {Child} */ found) => {
        signal.throwIfAborted();
        this.#subject = game;
        fill(this.#found, found);
      };
      await this.work(game, {
        lane: this.lane,
        signal,
        show,
        onStage: (it) => fill(stage, `${explain(it)}..`),
      });
    } catch (error) {
      if (!wasStopped(error)) {
        this.#subject = null;
        fill(
          this.#found,
          (error instanceof Refusal && problemList(error.problems)) ||
            h("p.refusal", {}, quoted(explain(error))),
        );
      }
    }
    if (this.#running !== running) return;
    this.#running = null;
    fill(this.#progress);
    this.#sayIfStale();
  }

  #sayIfStale() {
    const { game, error } = this.bench.rules;
    const isStale = this.#subject !== null && (this.#subject !== game || error !== null);
    this.#stale.hidden = !isStale || this.#running !== null;
    this.#found.toggleAttribute("data-stale", isStale);
  }
}

/**
 * @param {Bench} bench
 * @returns {[field: HTMLElement, effort: () => number]}
 */
export function effortField({ home }) {
  /** @type {[string, string][]} */
  const efforts = [
    ["0.03", "Quick, for a small game"],
    ["0.1", "Middling"],
    ["1", "Thorough"],
  ];
  const chooser = select(efforts, String(home.effort), () => {});
  return [field("Effort", chooser), () => Number(chooser.value)];
}

/**
 * A finding, with the ways to its line and to a game that shows it.
 * @param {Bench} bench
 * @param {{ level: string, text: string, advice?: string | null, line?: number | null,
 *   place?: string | null, game?: Played | null }} finding
 */
export function findingItem(bench, { level, text, advice, line, place, game }) {
  const link = (/** @type {string} */ words, /** @type {() => unknown} */ click) =>
    h("button.link", { type: "button", click }, words);
  const where = line ? link(`Line ${line}`, () => bench.editor.goToLine(line)) : place;
  return h(
    "li",
    { "data-severity": level === "alarm" ? "error" : level },
    h(
      "p",
      {},
      where && h("strong", {}, where, ": "),
      quoted(text),
      " ",
      game && link("Show a game", () => bench.show(game)),
    ),
    advice && h("p.hint", {}, quoted(advice)),
  );
}

/**
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function figures(headings, rows) {
  const head = h(
    "tr",
    {},
    headings.map((it) => (it ? h("th", {}, it) : h("td"))),
  );
  const body = rows.map(([first, ...cells]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, first),
      cells.map((it) => h("td", {}, it)),
    ),
  );
  return h("table.figures", {}, h("thead", {}, head), h("tbody", {}, body));
}

/** @param {number | null} share */
export function bar(share) {
  return share !== null && h("span.share", { style: { "--share": share } });
}
