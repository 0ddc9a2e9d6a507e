// A table: keeps this browser in its seat, and shows each state that the server sends.

/** @import { Scene, Table } from "../protocol.js" */
import { connection, link, topBar } from "../app.js";
import { Refusal } from "../connection.js";
import { announce, explain, iconButton, openDialog } from "../controls.js";
import { fill, h, refill } from "../dom.js";
import { recallVisit, remember, rememberVisit } from "../memory.js";
import { paragraphs } from "../problems.js";
import { counted, seatNames } from "../words.js";
import { Clock } from "./clock.js";
import { actions, headline } from "./dock.js";
import { listenForMoves } from "./input.js";
import { Log } from "./log.js";
import { Mover } from "./mover.js";
import { notices, noticeInputs } from "./notices.js";
import { Review } from "./review.js";
import { openSharing, seating } from "./seating.js";
import { playSteps } from "./slow-motion.js";
import { SceneView } from "./view.js";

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
    notices: h("div.stack.notices", { role: "status" }),
    seating: h("div.notices"),
    headline: h("p.headline", { tabindex: -1 }),
    actions: h("div.row.actions"),
    about: h("div.about"),
    audience: h("p.note"),
  };
  /** @type {Table[]} */
  #waiting = [];

  /**
   * @param {HTMLElement} root
   * @param {string} address
   * @param {AbortSignal} signal aborts when the page is left
   */
  constructor(root, address, signal) {
    this.root = root;
    this.address = address;
    this.signal = signal;
    this.#takeKeysFromLink();
    fill(root, topBar(h("h1", {}, "Ruleplay"), null));
    connection.addEventListener("online", () => this.#join(), { signal });
    connection.addEventListener("table", () => this.#receive(), { signal });
    connection.addEventListener("lobby", () => this.#showNews(), { signal });
    signal.addEventListener("abort", () => this.clock.set(null));
    listenForMoves(this);
    if (connection.isOnline) this.#join();
  }

  /** Keys come after `#`, which no server or proxy logs, and do not stay in the address bar. */
  #takeKeysFromLink() {
    const keys = new URLSearchParams(location.hash.slice(1));
    for (const name of ["invitation", "token"]) {
      const key = keys.get(name);
      if (key && /^[0-9a-f]{32}$/.test(key)) rememberVisit(this.address, { [name]: key });
    }
    history.replaceState(null, "", location.pathname);
  }

  async #join() {
    if (this.signal.aborted) return;
    const { token, invitation } = recallVisit(this.address);
    try {
      this.token = (
        await connection.request("join", { table: this.address, token, invitation })
      ).token;
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === "offline" || this.signal.aborted) return;
      const isMissing = ["not_found", "bad_request"].includes(error.code);
      if (isMissing) rememberVisit(this.address, { title: "" });
      if (error.code === "full") setTimeout(() => this.#join(), REJOIN_MS);
      const text = isMissing
        ? "There is no table at this address. Was the whole link copied?"
        : explain(error);
      const back = link("a.button", "/", "All games");
      this.state = null;
      fill(
        this.root,
        topBar(h("h1", {}, "Ruleplay"), null),
        h("main.dead-end", {}, h("p", {}, text), back),
      );
    }
  }

  async #receive() {
    if (connection.table?.table !== this.address) return;
    this.clock.set(connection.table.clock?.left_ms ?? null);
    if (this.#waiting.push(connection.table) > 1) return;
    while (this.#waiting.length > 0 && !this.signal.aborted) {
      const [next] = this.#waiting;
      const hasSteps = next.scene.steps > 0 && this.state?.position === next.position - 1;
      const isHurried = () => this.#waiting.length > 3 || this.signal.aborted;
      if (hasSteps && !this.review.isOpen) await playSteps(this, next, isHurried);
      if (!this.signal.aborted) this.#show(next);
      this.#waiting.shift();
    }
  }

  /** @param {Table} state */
  #show(state) {
    const before = this.state;
    this.state = state;
    if (!before) this.#build(state);
    const names = seatNames(state.seats);
    const news = this.log.update(state, names);
    this.redraw();
    this.#remember(state, names);
    const isMine = state.to_move !== null && state.seats[state.to_move].yours;
    document.title = `${isMine && state.seats.length > 1 ? "Your turn · " : ""}${state.title} · Ruleplay`;
    if (before?.position !== state.position || before.status !== state.status) {
      announce([...(before ? news : []), headline(state)].join(". "));
    }
  }

  /** @param {Table} state */
  #build(state) {
    const { parts } = this;
    const about = () => paragraphs(state.about || "The rules have no opening comment.");
    const tools = [
      iconButton("help", "How to play", () =>
        openDialog("How to play", h("div.about", {}, about())),
      ),
      iconButton("people", "Invite", () => openSharing(this)),
    ];
    const status = h("div.status", {}, parts.headline, this.clock.element);
    const dock = h("div.dock", {}, status, this.view.choices, parts.actions, this.review.element);
    const stage = h("div.stage", {}, parts.notices, parts.seating, this.view.element, dock);
    const side = h("div.side", {}, h("h2", {}, "Log"), this.log.element, parts.audience);
    fill(parts.title, state.title);
    fill(this.root, topBar(parts.title, tools), h("main.table", {}, stage, side));
  }

  redraw() {
    const { state, parts } = this;
    if (!state) return;
    this.#showNews();
    refill(parts.seating, [state.seats, state.invitation, state.next], () => seating(this, state));
    fill(
      parts.audience,
      state.spectators > 0 && `${counted(state.spectators, "spectator")} watching`,
    );
    if (this.review.isOpen) return;
    const { status, viewer, to_move, next } = state;
    const inputs = [status, viewer, to_move, next, state.seats, state.moves_played > 0];
    refill(parts.actions, inputs, () => actions(this, state));
    parts.actions.hidden = false;
    const isMine = state.legal.length > 0;
    this.say(headline(state), state.scene.result ? "result" : isMine ? "mine" : "");
    this.view.draw(state.scene, state, state.legal, parts.headline);
  }

  /**
   * Shows another scene than the present one, in which nothing can be played.
   * @param {Scene} scene
   * @param {string} caption
   */
  showPast(scene, caption) {
    if (!this.state) return;
    const { viewer, seats } = this.state;
    this.view.draw({ ...scene, viewer }, { seats, results: null }, [], this.parts.headline);
    this.parts.actions.hidden = true;
    this.say(caption, "");
  }

  /**
   * @param {string} text
   * @param {"mine" | "result" | ""} mood
   */
  say(text, mood) {
    this.parts.headline.textContent = text;
    this.parts.headline.dataset.mood = mood;
  }

  #showNews() {
    const { state } = this;
    if (state) refill(this.parts.notices, noticeInputs(state), () => notices(this, state));
  }

  /**
   * @param {Table} state
   * @param {string[]} names
   */
  #remember({ seats, status, title, puzzle, results, versions, game, next, moves_played }, names) {
    if (!seats.some((seat) => seat.yours)) return;
    if (puzzle && results?.[0] === "win") remember(`solved.${versions[game]}`, true);
    const goesOn =
      ["waiting", "playing"].includes(status) && !next && (!puzzle || moves_played > 0);
    const company = puzzle ? counted(moves_played, "move") : names.join(", ");
    rememberVisit(this.address, { title: goesOn ? title : "", company, time: Date.now() });
  }
}
