// The dialog in which a table is set up. Each change is tried on the server at once.

/** @import { Game, Options, Setup } from "../protocol.js" */
/** @import { SeatPlan } from "./start.js" */
import { connection } from "../app.js";
import { Refusal } from "../connection.js";
import { explain, field, iconButton, input, openDialog, select } from "../controls.js";
import { fill, h, refill } from "../dom.js";
import { recall, remember } from "../memory.js";
import { paragraphs, problemList, quoted } from "../problems.js";
import { runReport } from "../report.js";
import { drawThumbnail } from "../scene/scene.js";
import { Stage } from "../scene/stage.js";
import { BOTS, USUAL_BOT, spaced } from "../words.js";
import { deckFields } from "./decks.js";
import { startTable } from "./start.js";

const TYPING_PAUSE_MS = 250;
const LONGEST_NAME = 40;

/** @type {[string, string][]} */
const CLOCKS = [
  ["", "No clock"],
  ["10", "10 seconds"],
  ["30", "30 seconds"],
  ["60", "1 minute"],
  ["300", "5 minutes"],
];

/** @type {[string, string][]} */
const WHO = [["here", "On this screen"], ["friend", "A friend, by link"], ...BOTS];

/** @param {Game} game */
export function openSetup(game) {
  new SetupForm(game).open();
}

class SetupForm {
  /** @type {Setup & { options: Options }} Only the options that were changed are in it. */
  setup;
  /** @type {SeatPlan[]} */
  plans = [];
  clock = "";
  parts = {
    picture: h("div.frame"),
    seats: h("div.stack"),
    options: h("div.options"),
    problems: h("div", { role: "status" }),
  };
  #timer = 0;

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    this.setup = { game: game.id, options: {} };
    this.seatPlayers(game.min_players);
    this.showOptions(game.options);
  }

  open() {
    const { game, parts } = this;
    const counts = Array.from({ length: game.max_players - game.min_players + 1 }, (_, index) =>
      String(game.min_players + index),
    );
    const players = select(
      counts.map((it) => [it, it]),
      counts[0],
      (count) => {
        this.seatPlayers(Number(count));
        this.check();
      },
    );
    const clock = select(CLOCKS, "", (seconds) => (this.clock = seconds));
    const decks = deckFields(connection.lobby?.decks ?? [], (choices) => {
      this.setup.decks = choices;
      this.checkSoon();
    });
    const submit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.start();
    };
    const form = h(
      "form.stack",
      { submit },
      h(
        "div.options",
        {},
        counts.length > 1 && field("Players", players),
        field("Time for each decision", clock),
      ),
      parts.seats,
      game.takes_decks && decks.element,
      parts.options,
      parts.problems,
      h(
        "div.row.form-end",
        {},
        iconButton("chart", "Playtest report", () => runReport(game.title, this.setup)),
        h("button.button", { "data-main": true, autofocus: true }, "Start the game"),
      ),
    );
    const about = h(
      "div.about",
      {},
      parts.picture,
      h("h3", {}, "How to play"),
      paragraphs(game.about || game.summary || "The rules have no opening comment."),
    );
    openDialog(game.title, h("div.setup", {}, about, form));
    if (game.takes_decks) this.setup.decks = decks.choices;
    this.check();
  }

  /** @param {number} players */
  seatPlayers(players) {
    const usual = (/** @type {number} */ seat) =>
      seat === 0 ? { who: "here", name: recall("name") ?? "" } : { who: USUAL_BOT, name: "" };
    this.setup.players = players;
    this.plans = Array.from({ length: players }, (_, seat) => this.plans[seat] ?? usual(seat));
    fill(this.parts.seats, this.plans.map(seatRow));
  }

  /** @param {Options} options those in force */
  showOptions(options) {
    const control = (/** @type {[string, Options[string]]} */ [name, value]) => {
      const type = { boolean: "checkbox", number: "number" }[/** @type {string} */ (typeof value)];
      const element = input({
        type: type ?? "text",
        value: String(value),
        checked: value === true,
      });
      element.addEventListener("input", () => {
        const setting = type === "checkbox" ? element.checked : element.value;
        if (String(setting) === String(this.game.options[name])) delete this.setup.options[name];
        else this.setup.options[name] = setting;
        this.checkSoon();
      });
      return field(spaced(name), element);
    };
    refill(this.parts.options, Object.keys(options), () => Object.entries(options).map(control));
  }

  checkSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.check(), TYPING_PAUSE_MS);
  }

  async check() {
    try {
      const { scene, options, problems } = await connection.request("preview", {
        setup: this.setup,
      });
      fill(this.parts.picture, drawThumbnail(new Stage(scene)));
      fill(this.parts.problems, problemList(problems));
      this.showOptions(options);
    } catch (error) {
      this.showRefusal(error);
    }
  }

  async start() {
    const name = this.plans.find((plan) => plan.who === "here")?.name.trim();
    if (name) remember("name", name);
    await startTable(this.setup, this.plans, Number(this.clock) || null).catch((error) => {
      this.showRefusal(error);
      this.parts.problems.scrollIntoView({ block: "center" });
    });
  }

  /** @param {unknown} error */
  showRefusal(error) {
    const listed = error instanceof Refusal && problemList(error.problems);
    fill(this.parts.problems, listed || h("p.refusal", {}, quoted(explain(error))));
  }
}

/**
 * @param {SeatPlan} plan
 * @param {number} seat
 */
function seatRow(plan, seat) {
  const name = input({
    value: plan.name,
    maxlength: LONGEST_NAME,
    placeholder: "Name",
    "aria-label": `Name in seat ${seat + 1}`,
    hidden: plan.who !== "here",
    input: () => (plan.name = name.value),
  });
  const choose = (/** @type {string} */ who) => {
    plan.who = who;
    name.hidden = who !== "here";
  };
  const label = `Seat ${seat + 1}`;
  return h(
    "div.seat-row",
    {},
    h("span", {}, label),
    select(WHO, plan.who, choose, { "aria-label": label }),
    name,
  );
}
