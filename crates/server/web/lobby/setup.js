// The dialog in which a table is set up. Each change is tried on the server at once.

/** @import { Game, Options, Setting, Setup } from "../protocol.js" */
/** @import { SeatPlan } from "./start.js" */
import { connection } from "../app.js";
import { Refusal } from "../connection.js";
import { explain, field, iconButton, input, isOffline, openDialog, select } from "../controls.js";
import { fill, h, refill } from "../dom.js";
import { recall, remember } from "../memory.js";
import { isUsual, optionField } from "../options.js";
import { paragraphs, problemList, quoted } from "../problems.js";
import { runReport } from "../report.js";
import { drawThumbnail } from "../scene/scene.js";
import { Stage } from "../scene/stage.js";
import { BOTS, USUAL_BOT } from "../words.js";
import { deckFields, usualDecks } from "./decks.js";
import { startTable } from "./start.js";

const TYPING_PAUSE_MS = 250;
const LONGEST_NAME = 40;
const ABOUT_SWAP =
  "Half of each deck's rules will go to the other player. To play the decks as they are written, turn swap off.";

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
    body: h("div.setup"),
    picture: h("div.frame"),
    about: h("div.about"),
    seats: h("div.stack"),
    swap: h("p.note"),
    options: h("div.options"),
    problems: h("div", { role: "status" }),
  };
  /** The names of the options that are shown. */
  #shown = /** @type {string[]} */ ([]);
  /** Rises when their fields must be made anew. */
  #edition = 0;
  #timer = 0;
  #isStarting = false;

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    this.setup = { game: game.id, options: {}, decks: game.takes_decks ? usualDecks() : undefined };
  }

  open() {
    this.draw();
    const dialog = openDialog(this.game.title, this.parts.body);
    // A stray click must not throw away what was typed.
    dialog.setAttribute("closedby", "closerequest");
    const open = new AbortController();
    dialog.addEventListener("close", () => open.abort());
    connection.addEventListener("lobby", () => this.followFile(), { signal: open.signal });
  }

  /** What was chosen stays, as far as the new rules allow it. */
  followFile() {
    const game = connection.game(this.game.id);
    if (!game?.playable || game.version === this.game.version) return this.check();
    this.game = game;
    const kept = Object.entries(this.setup.options).filter(([name]) => name in game.options);
    this.setup.options = Object.fromEntries(kept);
    return this.draw();
  }

  draw() {
    const { game, parts, setup } = this;
    const [least, most] = [game.min_players, game.max_players];
    this.seatPlayers(Math.max(least, Math.min(most, this.plans.length)));
    this.showOptions(Object.keys(game.options));
    const counts = Array.from({ length: most - least + 1 }, (_, index) => String(least + index));
    const players = select(
      counts.map((it) => [it, it]),
      String(setup.players),
      (count) => {
        this.seatPlayers(Number(count));
        this.check();
      },
    );
    const clock = select(CLOCKS, this.clock, (seconds) => (this.clock = seconds));
    const decks = deckFields(connection.lobby?.decks ?? [], setup.decks ?? [], (needs) => {
      Object.assign(setup.options, needs);
      if (Object.keys(needs).length > 0) this.showOptions(this.#shown, true);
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
      decks,
      parts.swap,
      parts.options,
      parts.problems,
      h(
        "div.row.form-end",
        {},
        iconButton("chart", "Playtest report", () => runReport(game.title, setup)),
        h("button.button", { "data-main": true, autofocus: true }, "Start the game"),
      ),
    );
    this.showAbout(game.about);
    fill(
      parts.body,
      h("div.about", {}, parts.picture, h("h3", {}, "How to play"), parts.about),
      form,
    );
    return this.check();
  }

  /** @param {string} about */
  showAbout(about) {
    fill(
      this.parts.about,
      paragraphs(about || this.game.summary || "The rules have no opening comment."),
    );
  }

  /** @param {number} players */
  seatPlayers(players) {
    const usual = (/** @type {number} */ seat) =>
      seat === 0 ? { who: "here", name: recall("name") ?? "" } : { who: USUAL_BOT, name: "" };
    this.setup.players = players;
    this.plans = Array.from({ length: players }, (_, seat) => this.plans[seat] ?? usual(seat));
    fill(this.parts.seats, this.plans.map(seatRow));
  }

  /**
   * @param {string[]} names
   * @param {boolean} areNew whether their values were set by other means than these fields
   */
  showOptions(names, areNew = false) {
    const { game, parts, setup } = this;
    const control = (/** @type {Setting} */ setting) =>
      optionField(setting, setup.options[setting.name] ?? setting.usual, (value) => {
        if (isUsual(setting, value)) delete setup.options[setting.name];
        else setup.options[setting.name] = value;
        this.checkSoon();
      });
    const settings = game.settings.filter(
      ({ name }) => names.includes(name) || name in setup.options,
    );
    this.#shown = names;
    this.#edition += Number(areNew);
    refill(parts.options, [settings, this.#edition], () => settings.map(control));
  }

  checkSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.check(), TYPING_PAUSE_MS);
  }

  async check() {
    const { game, parts, setup } = this;
    fill(parts.swap, game.takes_decks && setup.options.swap !== false && ABOUT_SWAP);
    try {
      const { scene, options, about, problems } = await connection.request("preview", { setup });
      fill(parts.picture, drawThumbnail(new Stage(scene, { images: game.images })));
      fill(parts.problems, problemList(problems));
      this.showAbout(about);
      this.showOptions(Object.keys(options));
    } catch (error) {
      this.showRefusal(error);
    }
  }

  async start() {
    if (this.#isStarting) return;
    this.#isStarting = true;
    const name = this.plans.find((plan) => plan.who === "here")?.name.trim();
    if (name) remember("name", name);
    await startTable(this.setup, this.plans, Number(this.clock) || null).catch((error) => {
      this.showRefusal(error);
      this.parts.problems.scrollIntoView({ block: "center" });
    });
    this.#isStarting = false;
  }

  /** @param {unknown} error */
  showRefusal(error) {
    const listed = error instanceof Refusal && problemList(error.problems);
    fill(this.parts.problems, listed || h("p.refusal", {}, quoted(explain(error))));
    // It may ask for an option that the last sound setup had no use for.
    if (!isOffline(error)) this.showOptions(this.game.settings.map((it) => it.name));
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
