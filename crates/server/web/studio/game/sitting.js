// The game that is being played: its seed, its moves, and who takes each seat. The engines keep nothing,
// so after an edit the moves are simply played again, as far as the new rules allow.

/** @import { Arrow, Scene, Seat } from "../../protocol.js" */
/** @import { Lane } from "../lane.js" */
/** @import { Played, Position } from "../types.js" */
/** @import { Rules } from "./rules.js" */
import { recall } from "../../memory.js";
import { coalesced, wasStopped } from "../lane.js";

/** @typedef {"person" | "bot" | "random"} Who */

/** So that a bot's move can be followed. */
const LEAST_STAY_MS = 450;

/** It sends `change` whenever there is something new to draw. */
export class Sitting extends EventTarget {
  seed = freshSeed();
  /** @type {string[]} With those that were stepped back over, or that the rules no longer allow. */
  moves = [];
  /** How many of them to play. */
  wanted = 0;
  /** @type {Who[]} */
  who = [];
  /** @type {number | null} Whose secrets are shown. */
  viewer = 0;
  isReferee = false;
  isPaused = false;
  /** @type {Position | null} */
  position = null;
  /** @type {Scene | null} A moment within the last move, while it is shown. */
  beat = null;
  /** @type {unknown} */
  error = null;

  /** @type {{ key: unknown[], moves: string[] } | null} What `position` is of. */
  #shown = null;
  #turn = new AbortController();
  #keys = Promise.resolve();
  #isBusy = false;
  #refresh = coalesced(() => this.#ask());

  /**
   * @param {Rules} rules
   * @param {Lane} bots
   * @param {AbortSignal} signal
   */
  constructor(rules, bots, signal) {
    super();
    this.rules = rules;
    this.bots = bots;
    this.signal = signal;
    rules.addEventListener("game", () => this.seat(this.who));
    signal.addEventListener("abort", () => this.#turn.abort());
  }

  /** @returns {Seat[]} */
  get seats() {
    return Array.from({ length: this.rules.game?.players ?? 0 }, (_, seat) => {
      const who = this.whoIs(seat);
      const [yours, name] = [who === "person", who === "random" ? who : null];
      return {
        kind: yours ? "person" : "bot",
        name,
        yours,
        present: true,
        stand_in: null,
        forfeit: null,
      };
    });
  }

  /** Whether there are moves after the position on the screen. */
  get isInPast() {
    return (
      this.position !== null && !this.#isBusy && this.position.moves_played < this.moves.length
    );
  }

  /** @param {number} seat */
  whoIs(seat) {
    return this.who[seat] ?? (seat === 0 ? "person" : "bot");
  }

  /** @param {Who[]} who */
  seat(who) {
    this.who = who;
    const people = this.seats.flatMap((it, seat) => (it.yours ? [seat] : []));
    if (people.length < 2) this.viewer = people[0] ?? null;
    else if (this.viewer !== null && !people.includes(this.viewer)) this.viewer = null;
    return this.update();
  }

  /** @param {number | null} seat */
  look(seat) {
    this.viewer = seat;
    return this.update();
  }

  /** @param {Played} game */
  replay({ seed, moves }) {
    [this.seed, this.moves, this.wanted] = [seed, moves, moves.length];
    return this.update();
  }

  restart() {
    this.isPaused = false;
    return this.replay({ seed: freshSeed(), moves: [] });
  }

  /** @param {number} wanted */
  goTo(wanted) {
    this.wanted = Math.max(0, Math.min(wanted, this.moves.length));
    return this.update();
  }

  /** Forgets the moves after the position on the screen, and lets the bots play. */
  playOn() {
    this.isPaused = false;
    return this.replay({ seed: this.seed, moves: this.played() });
  }

  pause() {
    this.isPaused = true;
    this.#turn.abort();
    this.dispatchEvent(new Event("change"));
  }

  /** To before a person's last move. */
  takeBack() {
    const movers = this.position?.movers ?? [];
    const last = movers.findLastIndex((seat) => this.whoIs(seat) === "person");
    if (last >= 0) this.replay({ seed: this.seed, moves: this.moves.slice(0, last) });
  }

  played() {
    return this.moves.slice(0, this.position?.moves_played ?? 0);
  }

  /** @param {string} move is for the position on the screen */
  async play(move) {
    if (this.#isBusy) return;
    this.isPaused = false;
    await this.replay({ seed: this.seed, moves: [...this.played(), move] });
  }

  /** @param {Arrow | null} arrow `null` is the button that has none, which waits. */
  steer(arrow) {
    this.#keys = this.#keys.then(async () => {
      const move = this.position?.scene.buttons.find((it) => it.arrow === arrow)?.moves[0];
      if (move && this.position?.legal.includes(move)) await this.play(move);
    });
  }

  /** Also ends a pause, or a bot's thought. */
  update() {
    this.#turn.abort();
    this.#turn = new AbortController();
    this.#isBusy = true;
    return this.#refresh();
  }

  async #ask() {
    const [{ game, lane }, { signal }] = [this.rules, this.#turn];
    if (!game || this.signal.aborted) return;
    const { seed, viewer: seat, isReferee: referee } = this;
    const [key, moves, before] = [
      [game, seed, seat, referee],
      this.moves.slice(0, this.wanted),
      this.#shown,
    ];
    const isStep =
      before?.key.every((it, at) => it === key[at]) &&
      moves.length === before.moves.length + 1 &&
      before.moves.every((it, at) => it === moves[at]);
    const look = {
      setup: game.setup,
      seed,
      moves,
      seat,
      referee,
      log_from: isStep ? moves.length : 0,
    };
    try {
      /** @type {Position} */
      const position = await lane.ask({ type: "play", ...look });
      for (const beat of isStep && position.moves_played === moves.length ? position.beats : []) {
        this.beat = beat.scene;
        this.dispatchEvent(new Event("change"));
        await stay(beat.stay_ms, signal);
      }
      [this.position, this.error] = [position, null];
      this.#shown = { key, moves: moves.slice(0, position.moves_played) };
    } catch (error) {
      if (!wasStopped(error)) this.error = error;
    }
    [this.beat, this.#isBusy] = [null, signal !== this.#turn.signal];
    this.dispatchEvent(new Event("change"));
    if (!signal.aborted && !this.error) this.#goOn(signal);
  }

  /** @param {AbortSignal} signal */
  async #goOn(signal) {
    const [{ game }, { position }] = [this.rules, this];
    if (!game || !position || position.to_move === null) return;
    const who = this.whoIs(position.to_move);
    if (who === "person") {
      if (this.viewer !== position.to_move && !game.hidden_information) this.look(position.to_move);
      return;
    }
    if (this.isInPast || this.isPaused) return;
    const line = { setup: game.setup, seed: this.seed, moves: this.moves };
    const thought = { type: "think", ...line, bot: who === "random" ? who : null };
    try {
      const seen = stay(Math.max(position.stay_ms, LEAST_STAY_MS), signal);
      const [move] = await Promise.all([this.bots.ask(thought, { signal }), seen]);
      if (!signal.aborted) this.play(move);
    } catch (error) {
      if (wasStopped(error)) return;
      this.error = error;
      this.pause();
    }
  }
}

function freshSeed() {
  return String(crypto.getRandomValues(new Uint32Array(1))[0] % 1_000_000);
}

/**
 * @param {number} ms
 * @param {AbortSignal} signal cuts it short
 */
function stay(ms, signal) {
  return new Promise((done) => {
    if (signal.aborted || recall("pace") === "none") return done(null);
    setTimeout(done, ms);
    signal.addEventListener("abort", done);
  });
}
