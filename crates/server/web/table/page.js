// A table: keeps this browser in its seat, and shows each state that the server sends.

/** @import { Scene, Table } from "../protocol.js" */
import { connection, link, topBar } from "../app.js";
import { Refusal } from "../connection.js";
import { announce, explain, iconButton, isOffline, openDialog } from "../controls.js";
import { fill, h, refill } from "../dom.js";
import { forgetVisit, remember, rememberVisit } from "../memory.js";
import { changedOptions } from "../options.js";
import { paragraphs } from "../problems.js";
import { counted, isPlayedHere, seatNames } from "../words.js";
import { Clock } from "./clock.js";
import { actions } from "./dock.js";
import { listenForMoves } from "./input.js";
import { Keys } from "./keys.js";
import { offerToLeave } from "./leaving.js";
import { Log } from "./log.js";
import { Mover } from "./mover.js";
import { notices, noticeInputs } from "./notices.js";
import { Playback, paceField } from "./playback.js";
import { Review } from "./review.js";
import { openSharing, seating } from "./seating.js";
import { explanation, headline, narrate } from "./telling.js";
import { NARROW, SceneView } from "./view.js";

const REJOIN_MS = 3000;

export class TablePage {
  /** @type {Table | null} What is on the screen. A newer state may be waiting for an animation. */
  state = null;
  /** Holds the seats that this browser has taken here, or will. */
  token = "";
  view = new SceneView();
  log = new Log();
  clock = new Clock();
  mover = new Mover(this);
  review = new Review(this);
  parts = {
    title: h("h1"),
    leave: iconButton("leave", "Leave", () => offerToLeave(this)),
    notices: h("div.stack.notices", { role: "status" }),
    seating: h("div.notices"),
    narration: h("p.narration", { tabindex: 0, role: "note", "aria-label": "What just happened" }),
    headline: h("p.headline", { tabindex: -1 }),
    explanation: h("p.explanation"),
    actions: h("div.row.actions"),
    audience: h("p.note"),
  };
  /** Whether the person who is to move has kept the others waiting long enough for a bot. */
  isStalled = false;
  #stallTimer = 0;

  /**
   * @param {HTMLElement} root
   * @param {string} address
   * @param {AbortSignal} signal aborts when the page is left
   */
  constructor(root, address, signal) {
    this.root = root;
    this.address = address;
    this.signal = signal;
    this.keys = new Keys(address, () => this.join());
    this.playback = new Playback(this);
    fill(root, topBar(h("h1", {}, "Ruleplay"), null));
    const onDeleted = () => {
      forgetVisit(address);
      this.#turnAway("This table has been deleted.");
    };
    connection.addEventListener("online", () => this.join(), { signal });
    connection.addEventListener("table", () => this.#receive(), { signal });
    connection.addEventListener("lobby", () => this.redraw(), { signal });
    connection.addEventListener("deleted", onDeleted, { signal });
    signal.addEventListener("abort", () => {
      this.clock.set(null);
      clearTimeout(this.#stallTimer);
    });
    NARROW.addEventListener("change", () => this.redraw(), { signal });
    listenForMoves(this);
    if (connection.isOnline) this.join();
  }

  async join() {
    try {
      const keys = await this.keys.choose();
      if (this.signal.aborted) return;
      this.token = (await connection.request("join", { table: this.address, ...keys })).token;
      // Keys do not stay in the address bar.
      if (!this.signal.aborted) history.replaceState(null, "", location.pathname);
    } catch (error) {
      if (!(error instanceof Refusal) || isOffline(error) || this.signal.aborted) return;
      if (error.code === "full") setTimeout(() => this.join(), REJOIN_MS);
      const isMissing = ["not_found", "bad_request"].includes(error.code);
      this.#turnAway(
        isMissing
          ? "There is no table at this address. Was the whole link copied?"
          : explain(error),
      );
    }
  }

  /** @param {string} why */
  #turnAway(why) {
    this.state = null;
    const back = link("a.button", "/", "All games");
    fill(
      this.root,
      topBar(h("h1", {}, "Ruleplay"), null),
      h("main.dead-end", {}, h("p", {}, why), back),
    );
  }

  #receive() {
    const { table } = connection;
    if (table?.table !== this.address) return;
    this.clock.set(table.clock);
    clearTimeout(this.#stallTimer);
    this.isStalled = table.stalls_in_ms === 0;
    const stall = () => {
      this.isStalled = true;
      this.redraw();
    };
    if (table.stalls_in_ms) this.#stallTimer = setTimeout(stall, table.stalls_in_ms);
    this.playback.add(table);
  }

  /** @param {Table} state */
  show(state) {
    const before = this.state;
    this.state = state;
    if (!before) this.#build(state);
    const names = seatNames(state.seats);
    const news = this.log.update(state, names);
    const isNewViewer = before?.viewer !== state.viewer;
    if (isNewViewer && this.review.isOpen) this.review.close();
    this.redraw();
    this.#remember(state);
    const isMine = state.to_move !== null && isPlayedHere(state.seats[state.to_move]);
    document.title = `${isMine && state.seats.length > 1 ? "Your turn · " : ""}${state.title} · Ruleplay`;
    const isNews = before && (before.position !== state.position || before.status !== state.status);
    // What was read out to one player at this screen must not be there for the next.
    if (isNews || isNewViewer) {
      announce(
        [...(isNews ? news : []), headline(state), explanation(state)].filter(Boolean).join(". "),
      );
    }
  }

  /** @param {Table} state */
  #build(state) {
    const { parts, view } = this;
    const options = () => {
      const changed = changedOptions(state).map(({ text }) => h("span.fact", {}, text));
      return changed.length > 0 && h("p.facts.changed-options", {}, changed);
    };
    const about = () =>
      h(
        "div.about",
        {},
        options(),
        paragraphs(state.about || "The rules have no opening comment."),
      );
    const tools = [
      iconButton("help", "How to play", () => openDialog("How to play", about())),
      iconButton("people", "Invite", () => openSharing(this)),
      parts.leave,
    ];
    const status = h(
      "div.status",
      {},
      h("div", {}, parts.headline, parts.explanation),
      this.clock.element,
    );
    const dock = h(
      "div.dock",
      {},
      parts.narration,
      status,
      view.choices,
      parts.actions,
      this.playback.element,
      this.review.element,
    );
    const stage = h(
      "div.stage",
      {},
      this.keys.notice,
      parts.notices,
      parts.seating,
      options(),
      view.element,
      dock,
    );
    const side = h(
      "div.side",
      {},
      h("h2", {}, "Log"),
      this.log.element,
      !state.puzzle && paceField(),
      parts.audience,
    );
    parts.narration.hidden = state.puzzle;
    fill(parts.title, state.title);
    fill(this.root, topBar(parts.title, tools), h("main.table", {}, stage, side));
  }

  redraw() {
    const { state, parts } = this;
    if (!state) return;
    refill(parts.notices, noticeInputs(state), () => notices(this, state));
    refill(parts.seating, [state.seats, state.invitation, state.next], () => seating(this, state));
    fill(
      parts.audience,
      state.spectators > 0 && `${counted(state.spectators, "spectator")} watching`,
    );
    parts.leave.hidden = !state.seats.some((seat) => seat.yours);
    if (this.review.isOpen) this.review.sayWhere();
    if (this.review.isOpen || this.playback.isShowing) return;
    const { status, viewer, to_move, next, seats, take_back } = state;
    const inputs = [
      status,
      viewer,
      to_move,
      next,
      seats,
      take_back,
      state.moves_played > 0,
      this.isStalled,
    ];
    refill(parts.actions, inputs, () => actions(this, state));
    parts.actions.hidden = false;
    const isMine = state.legal.length > 0;
    this.say(
      headline(state),
      state.scene.result ? "result" : isMine ? "mine" : "",
      explanation(state),
    );
    this.#draw(state.scene, state, state.legal);
  }

  /**
   * Shows another scene than the present one, in which nothing can be played.
   * @param {Scene} scene
   * @param {string} caption
   */
  showPast(scene, caption) {
    if (!this.state) return;
    this.parts.actions.hidden = true;
    this.say(caption, "");
    this.#draw({ ...scene, viewer: this.state.viewer }, { ...this.state, results: null }, []);
  }

  /**
   * @param {Scene} scene
   * @param {Table} state
   * @param {string[]} legal
   */
  #draw(scene, { seats, results, game }, legal) {
    narrate(this.parts.narration, scene, seatNames(seats));
    this.view.draw(
      scene,
      { seats, results, legal, images: connection.game(game)?.images },
      this.parts.headline,
    );
  }

  /**
   * @param {string} text
   * @param {"mine" | "result" | ""} mood
   */
  say(text, mood, more = "") {
    this.parts.headline.textContent = text;
    this.parts.headline.dataset.mood = mood;
    this.parts.explanation.textContent = more;
  }

  /** @param {Table} state */
  #remember({ seats, invitation, puzzle, results, versions, game }) {
    if (invitation) rememberVisit(this.address, { invitation, time: Date.now() });
    const isSolved = puzzle && seats[0].yours && results?.[0] === "win";
    if (isSolved) remember(`solved.${versions[game]}`, true);
  }
}
