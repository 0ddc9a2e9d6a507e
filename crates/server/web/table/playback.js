// Shows the server's states one after another, each move in its beats, at a pace that people can follow.

/** @import { Beat, Table } from "../protocol.js" */
/** @import { TablePage } from "./page.js" */
import { connection } from "../app.js";
import { announce, button, field, mainButton, select } from "../controls.js";
import { fill, h, wantsStillness } from "../dom.js";
import { recall, remember } from "../memory.js";
import { isPlayedHere, seatNames } from "../words.js";
import { narration } from "./telling.js";

/** @type {[string, string][]} */
const PACES = [
  ["wait", "Wait for me at each pause"],
  ["usual", "Wait for me when secrets are shown"],
  ["quick", "Quick, and never wait"],
  ["none", "No pauses"],
];
const QUICK = 0.5;
/** For a move that was played while earlier ones were still being shown. */
const LEAST_STAY_MS = 450;
/** A page that is further behind than this many moves catches up at once. */
const MOST_BEHIND = 24;
const SLOWEST_STEP_MS = 380;
const ALL_STEPS_MS = 3000;
/** A longer run leaves steps out. "Step through" has them all. */
const MOST_STEPS = 48;

const pace = () => recall("pace") ?? "usual";

export function paceField() {
  return field(
    "Between moves",
    select(PACES, pace(), (it) => remember("pace", it)),
  );
}

export class Playback {
  element = h("div.row.actions.playback");
  /** Whether the screen shows something other than the page's state. */
  isShowing = false;
  /** @type {Table[]} The first is being shown. */
  #queue = [];
  /** Up to this position nothing is paused for. */
  #skippedTo = -1;
  #wake = () => {};

  /** @param {TablePage} page */
  constructor(page) {
    this.page = page;
    page.signal.addEventListener("abort", () => this.skip());
  }

  /** @param {Table} state */
  async add(state) {
    const { page } = this;
    if (this.#queue.push(state) > 1) return;
    while (this.#queue.length > 0 && !page.signal.aborted) {
      const [next] = this.#queue;
      const isMove = page.state !== null && next.moves_played > page.state.moves_played;
      if (isMove) await this.#playOut(next);
      if (!page.signal.aborted) page.show(next);
      // Nothing may keep a player's own move from being shown at once.
      if (isMove && next.legal.length === 0 && !next.puzzle) await this.#linger(next);
      this.#queue.shift();
    }
  }

  skip() {
    this.#skippedTo = this.#queue.at(-1)?.position ?? -1;
    this.#wake();
  }

  /** @param {Table} state */
  #isHurried({ position }) {
    const behind = (this.#queue.at(-1)?.position ?? 0) - position;
    return (
      position <= this.#skippedTo ||
      behind > MOST_BEHIND ||
      pace() === "none" ||
      this.page.review.isOpen
    );
  }

  /** @param {Table} state */
  async #playOut(state) {
    const { page } = this;
    const hadFocus = page.view.hasKeyboard() || document.activeElement === page.parts.headline;
    this.isShowing = true;
    if (!wantsStillness() && !document.hidden) await this.#runSteps(state);
    for (const beat of state.beats) {
      if (this.#isHurried(state)) break;
      await this.#showBeat(state, beat);
    }
    if (this.element.contains(document.activeElement) && hadFocus)
      page.parts.headline.focus({ preventScroll: true });
    fill(this.element);
    this.isShowing = false;
  }

  /**
   * @param {Table} state
   * @param {Beat} beat
   */
  async #showBeat(state, { scene, stay_ms, reveals }) {
    const canHold = !state.clock && state.seats.some(isPlayedHere);
    const isHeld = canHold && (pace() === "wait" || (reveals && pace() === "usual"));
    const told = narration(scene, seatNames(state.seats));
    this.page.showPast(scene, "");
    announce(told.map((line) => line.text).join(" "));
    const onward = isHeld ? mainButton("Continue", () => this.#wake()) : this.#skipper();
    fill(this.element, onward);
    if (isHeld) onward.focus({ preventScroll: true });
    await this.#pause(isHeld ? null : stay_ms);
  }

  /**
   * Of a move that has steps, such as a rule that runs.
   * @param {Table} state
   */
  async #runSteps(state) {
    const {
      moves_played,
      scene: { steps },
    } = state;
    const frames = Math.min(steps, MOST_STEPS);
    if (frames > 0) fill(this.element, this.#skipper());
    try {
      for (let frame = 0; frame < frames && !this.#isHurried(state); frame += 1) {
        const pause = this.#pause(Math.min(SLOWEST_STEP_MS, ALL_STEPS_MS / frames));
        const step = Math.floor((frame * steps) / frames);
        const { scene } = await connection.request("review", { moves_played, step });
        this.page.showPast({ ...scene, log: [] }, `The rule runs: step ${step + 1} of ${steps}`);
        await pause;
      }
    } catch {
      // The outcome is shown all the same.
    }
  }

  /** @param {Table} state */
  async #linger(state) {
    const isNextHere = state.to_move !== null && isPlayedHere(state.seats[state.to_move]);
    const isBehind = this.#queue.some((it) => it.position > state.position);
    if (isNextHere || this.#isHurried(state) || state.results) return;
    await this.#pause(Math.max(state.stay_ms, isBehind && !state.clock ? LEAST_STAY_MS : 0));
  }

  #skipper() {
    return button("Skip", () => this.skip());
  }

  /** @param {number | null} ms `null` lasts until the player goes on */
  #pause(ms) {
    return new Promise((done) => {
      this.#wake = () => done(null);
      if (ms !== null) setTimeout(done, ms * (pace() === "quick" ? QUICK : 1));
    });
  }
}
