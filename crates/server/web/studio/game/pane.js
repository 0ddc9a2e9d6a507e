// Draws a sitting, and takes its moves. It is the right half of the bench, and the whole of a saved game.

/** @import { Child } from "../../dom.js" */
/** @import { Position } from "../types.js" */
/** @import { Sitting } from "./sitting.js" */
import { Refusal } from "../../connection.js";
import {
  announce,
  button,
  explain,
  icon,
  iconButton,
  mainButton,
  openDialog,
} from "../../controls.js";
import { fill, h, refill } from "../../dom.js";
import { changedOptions } from "../../options.js";
import { paragraphs, problemList, quoted } from "../../problems.js";
import { listenForMoves } from "../../table/input.js";
import { Log } from "../../table/log.js";
import { explanation, headline, narrate } from "../../table/telling.js";
import { NARROW, SceneView } from "../../table/view.js";
import { counted, seatNames } from "../../words.js";
import { openSeats } from "./seats.js";

export class GamePane {
  #scroller = h("div.scroller", { tabindex: 0 });
  view = new SceneView(this.#scroller);
  log = new Log();
  parts = {
    notices: h("div.stack.notices", { role: "status" }),
    narration: h("p.narration", { tabindex: 0, role: "note", "aria-label": "What just happened" }),
    headline: h("p.headline", { tabindex: -1 }),
    explanation: h("p.explanation"),
    actions: h("div.row.actions"),
    inside: h("pre.inside", { tabindex: 0, role: "note", "aria-label": "Behind the scene" }),
    log: h("div.drawer", { hidden: true }, this.log.element),
  };
  /** @type {Position | null} */
  #logged = null;

  /**
   * @param {Sitting} sitting
   * @param {AbortSignal} signal
   * @param {{ tools?: Child, footer?: Child }} extras
   */
  constructor(sitting, signal, { tools, footer } = {}) {
    const { parts, view } = this;
    this.sitting = sitting;
    this.signal = signal;
    this.mover = sitting;
    const about = () =>
      h(
        "div.about",
        {},
        paragraphs(sitting.rules.game?.about || "The rules have no opening comment."),
      );
    const toggleLog = () => {
      parts.log.hidden = !parts.log.hidden;
      logButton.ariaExpanded = String(!parts.log.hidden);
      this.log.element.scrollTop = this.log.element.scrollHeight;
    };
    const logButton = button("Log", toggleLog, { "aria-expanded": "false" });
    const bar = h(
      "div.row.bar",
      {},
      iconButton("restart", "New game", () => sitting.restart()),
      iconButton("people", "Seats", () => openSeats(sitting)),
      button(icon("help"), () => openDialog("How to play", about()), {
        "aria-label": "How to play",
        title: "How to play",
      }),
      logButton,
      tools,
    );
    const status = h("div.status", {}, h("div", {}, parts.headline, parts.explanation));
    const dock = h("div.dock", {}, parts.narration, status, view.choices, parts.actions, footer);
    fill(this.#scroller, view.element, parts.inside);
    const middle = h("div.felt", {}, this.#scroller, parts.log);
    this.root = h("section.game", { "aria-label": "The game" }, bar, parts.notices, middle, dock);
    sitting.addEventListener("change", () => this.#draw());
    sitting.rules.addEventListener("status", () => this.#notify());
    NARROW.addEventListener("change", () => this.#draw(), { signal });
    listenForMoves(this);
  }

  /** The position, in a table's terms. */
  get state() {
    const { position, seats, viewer, isReferee, rules } = this.sitting;
    if (!position || !rules.game) return null;
    const isOffered = position.to_move !== null && seats[position.to_move]?.yours;
    return {
      ...position,
      seats,
      legal: isOffered ? position.legal : [],
      viewer: isReferee ? position.to_move : viewer,
      puzzle: seats.length === 1 && !rules.game.chance,
      take_back: false,
    };
  }

  #draw() {
    const { state, parts, sitting } = this;
    this.#notify();
    // Until the next position comes, this one may be of a game for other players.
    if (!state || state.scene.players.length !== state.seats.length) return;
    const [names, { beat, isInPast, isPaused }] = [seatNames(state.seats), sitting];
    const isHalted =
      state.to_move !== null && !state.seats[state.to_move].yours && (isInPast || isPaused);
    const said = isHalted ? `${names[state.to_move ?? 0]} is next` : headline(state);
    parts.headline.textContent = beat ? "" : said;
    parts.headline.dataset.mood = beat
      ? ""
      : state.scene.result
        ? "result"
        : state.legal.length > 0
          ? "mine"
          : "";
    parts.explanation.textContent = beat ? "" : explanation(state);
    parts.narration.hidden = state.puzzle;
    narrate(parts.narration, beat ?? state.scene, names);
    fill(parts.inside, [state.trace, state.position].filter(Boolean).join("\n\n"));
    const shown = beat
      ? { legal: [], results: null }
      : { legal: state.legal, results: state.results };
    this.view.draw(
      beat ?? state.scene,
      { ...shown, seats: state.seats, images: sitting.rules.images },
      parts.headline,
    );
    const inputs = [
      state.status,
      state.to_move,
      state.viewer,
      state.seats,
      isHalted,
      !beat,
      state.moves_played > 0,
    ];
    refill(parts.actions, inputs, () =>
      beat ? button("Skip", () => sitting.update()) : this.#actions(isHalted),
    );
    if (beat || sitting.position === this.#logged) return;
    this.#logged = sitting.position;
    const news = this.log.update(state, names);
    announce([...(state.log_from > 0 ? news : []), said].join(". "));
  }

  /** @param {boolean} isHalted */
  #actions(isHalted) {
    const { state, sitting } = this;
    if (!state) return null;
    const { to_move, viewer, seats, puzzle, moves_played } = state;
    const [names, repeats] = [seatNames(seats), { "data-repeats": true, "data-key": "Z" }];
    const back =
      puzzle &&
      moves_played > 0 &&
      iconButton("undo", "Take back", () => sitting.takeBack(), repeats);
    if (to_move === null) return [mainButton("Play again", () => sitting.restart()), back];
    if (isHalted)
      return iconButton("play", "Play on", () => sitting.playOn(), { "data-main": true });
    if (!seats[to_move].yours) return iconButton("pause", "Pause", () => sitting.pause());
    if (viewer === to_move || !sitting.rules.game?.hidden_information) return back;
    return viewer === null
      ? mainButton(`I am ${names[to_move]}`, () => sitting.look(to_move))
      : mainButton(`Hide what ${names[viewer]} sees`, () => sitting.look(null));
  }

  #notify() {
    const { rules, position, error, wanted, isInPast } = this.sitting;
    const isCut = position && isInPast && position.moves_played < wanted;
    const problems = !rules.game && rules.error instanceof Refusal ? rules.error.problems : [];
    const texts = [
      rules.error &&
        (rules.game
          ? `This is the last version that worked. ${explain(rules.error)}`
          : problems.length === 0 && explain(rules.error)),
      error && explain(error),
      isCut &&
        `These rules allow only ${position.moves_played} of the ${counted(wanted, "move")} that were played.`,
    ].filter((it) => typeof it === "string");
    const options = rules.game
      ? changedOptions({ ...rules.game, options: rules.game.setup.options ?? {} })
      : [];
    const shown = [...problems, ...(position?.problem ? [position.problem] : [])];
    refill(this.parts.notices, [texts, shown, options], () => [
      ...texts.map((text) => h("p.notice", {}, h("span", {}, quoted(text)))),
      problemList(shown),
      options.length > 0 &&
        h(
          "p.facts.changed-options",
          {},
          options.map(({ text }) => h("span.fact", {}, text)),
        ),
    ]);
  }
}
