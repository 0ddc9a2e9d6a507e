// A panel: what the table or one player has.

/** @import { Stage } from "./stage.js" */
/** @import { Fact, Panel } from "../protocol.js" */
import { h, svg } from "../dom.js";
import { spaced } from "../words.js";
import { drawPile } from "./cards.js";
import { paint } from "./colour.js";
import { drawCounts } from "./counts.js";
import { drawGauge, drawRoutines, drawTape } from "./machine.js";
import { badge } from "./piece.js";

/** With more large cards than these, a panel draws them no larger than their contents. */
const CROWD = 12;

/** By number: the places of its pips, in reading order on a grid of nine. */
const PIPS = ["", "4", "26", "246", "0268", "02468", "023568"];

/**
 * Whether it has rows of things, and not only a few numbers.
 * @param {Panel} panel
 */
export function isWide({ piles, tape, routines }) {
  return piles.length + tape.length + routines.length > 0;
}

/**
 * @param {Stage} stage
 * @param {Panel} panel
 */
export function drawPanel(stage, panel) {
  const { seat, dice, gauge, tape, routines } = panel;
  // A player's empty pile is only counted, which leaves room for the others.
  const counted = panel.piles.filter(
    (it) => seat !== null && it.cards.length === 0 && stage.moveOf(it) === undefined,
  );
  const piles = panel.piles.filter((pile) => !counted.includes(pile));
  const facts = [...panel.facts, ...counted.map(({ name }) => ({ name, text: "0", colour: null }))];
  if (seat === null && !isWide(panel) && !gauge && facts.length + dice.length === 0) return null;
  const attributes = {
    role: "group",
    "aria-label": stage.named(panel.label),
    style: { "--seat": seat === null ? null : stage.scene.players[seat].colour },
    "data-to-move": seat !== null && seat === stage.scene.to_move,
    "data-crowded": stage.scene.large_cards && slots(piles) > CROWD,
    "data-felt": seat === null && piles.length + dice.length > 0,
  };
  return h(
    "div.panel",
    attributes,
    h(
      "div.panel-head",
      {},
      seat === null ? panel.title && h("h2", {}, panel.title) : drawPlayer(stage, panel, seat),
      facts.length > 0 &&
        h(
          "div.facts",
          {},
          facts.map((fact) => drawFact(stage, fact)),
        ),
      gauge && drawGauge(gauge),
      stage.moveOf(panel) !== undefined &&
        stage.thing("button", panel, { "data-main": true }, "Choose"),
    ),
    dice.length > 0 && h("div.dice", {}, dice.map(drawDie)),
    piles.length > 0 &&
      h(
        "div.piles",
        {},
        piles.map((pile) => drawPile(stage, pile)),
      ),
    tape.length > 0 && drawTape(stage, tape),
    routines.length > 0 && drawRoutines(routines),
  );
}

/**
 * About how many cards are drawn side by side.
 * @param {Panel["piles"]} piles
 */
function slots(piles) {
  return piles.reduce(
    (sum, { lay, cards }) => sum + Math.max(1, lay === "spread" ? cards.length : 1),
    0,
  );
}

/**
 * @param {Stage} stage
 * @param {Panel} panel
 * @param {number} seat
 */
function drawPlayer({ scene, names, seats, results }, { title }, seat) {
  const occupant = seats.at(seat);
  const isOnlyOwn = occupant?.yours && seats.filter((other) => other.yours).length === 1;
  const notes = [
    isOnlyOwn && "you",
    title,
    occupant?.kind === "open" && "open seat",
    occupant?.forfeit && { resign: "resigned", timeout: "out of time" }[occupant.forfeit],
    occupant?.stand_in && !occupant.forfeit && "a bot stands in",
    occupant?.kind === "person" && !occupant.present && !occupant.stand_in && "away",
  ];
  return h(
    "h2",
    {},
    h("span.player", {}, badge(scene.players[seat]), h("bdi", {}, names[seat])),
    notes.some(Boolean) && h("small", {}, notes.filter(Boolean).join(" · ")),
    results[seat] === "win" && h("span.winner", {}, "winner"),
  );
}

/**
 * @param {Stage} stage
 * @param {Fact} fact
 */
function drawFact(stage, { name, text, colour, parts }) {
  return h(
    "span.fact",
    {},
    name && h("span", {}, `${spaced(name)} `),
    colour && h("i.swatch", { style: paint(colour) }),
    parts ? drawCounts(parts, true) : h("b", {}, stage.named(text)),
  );
}

/** @param {Panel["dice"][number]} die */
export function drawDie({ name, value }) {
  const pips = [...(PIPS[value] ?? "")].map(Number);
  const pip = (/** @type {number} */ at) =>
    svg("circle", { cx: 3 + (at % 3) * 3, cy: 3 + Math.floor(at / 3) * 3, r: 1.05 });
  const face =
    pips.length > 0 ? svg("svg", { viewBox: "0 0 12 12" }, pips.map(pip)) : String(value);
  const label = `${spaced(name)}: ${value}`;
  return h("span.die", { role: "img", "aria-label": label, title: label }, face);
}
