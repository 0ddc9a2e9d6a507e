// Cards, and the piles that they lie in.

/** @import { Stage } from "./stage.js" */
/** @import { Card, Face, Fact, Pile } from "../protocol.js" */
import { openDialog } from "../controls.js";
import { h } from "../dom.js";
import { length, spaced } from "../words.js";
import { brightness, paint } from "./colour.js";
import { drawCounts } from "./counts.js";
import { diagram } from "./tile.js";

/** Of a fan, and of one of large cards. The pile's name shows the rest. */
const MOST_FANNED = 13;
const MOST_LARGE_FANNED = 4;
/** Anything longer is a word and not a suit or a rank. */
const LONGEST_SIGN = 3;

/**
 * @param {Stage} stage
 * @param {Pile} pile
 */
export function drawPile(stage, pile) {
  const { cards } = pile;
  const offered = cards.filter((card) => stage.moveOf(card) !== undefined);
  const lay = layOf(pile, offered);
  const fanned = stage.scene.large_cards && cards.at(-1)?.face ? MOST_LARGE_FANNED : MOST_FANNED;
  const shown =
    lay === "stack" ? topOf(pile, offered) : distinct(pile).slice(lay === "fan" ? -fanned : 0);
  const covered = cards
    .filter((card) => !shown.some((it) => it.id === card.id))
    .map((card) => card.id);
  const label = [h("span", {}, spaced(pile.name)), h("b", {}, String(cards.length))];
  const canInspect = cards.some((card) => card.face);
  const inspect = { type: "button", title: "Show all", click: () => showAll(stage, pile) };
  const isChoice = offered.length === 0 && stage.moveOf(pile) !== undefined;
  return h(
    "div.pile",
    {
      role: "group",
      "aria-label": stage.named(pile.label),
      "data-lay": lay,
      "data-role": pile.role,
    },
    h(
      "div.cards",
      {
        "data-covers": covered.join(" "),
        "data-deep": covered.length > 0,
        "data-choice": offered.length > 0,
        click: (/** @type {MouseEvent} */ { target }) => {
          const isOffer = target instanceof Element && target.closest("[data-move]");
          if (canInspect && !isOffer && offered.length === 0) showAll(stage, pile);
        },
      },
      shown.map((card) => drawSlot(stage, card)),
      cards.length === 0 && h("div.slot", {}, h("div.gap")),
      isChoice && stage.thing("cover", pile, {}),
    ),
    canInspect ? h("button.pile-name", inspect, label) : h("p.pile-name", {}, label),
  );
}

/**
 * One card for each run of equal ones.
 * @param {Pile} pile
 */
function distinct({ cards }) {
  return cards.filter((card) => card.copies > 0);
}

/**
 * A stack's name has its count.
 * @param {Pile} pile
 * @param {Card[]} offered
 */
function topOf({ cards }, offered) {
  return (offered.length > 0 ? offered : cards).slice(-1).map((card) => ({ ...card, copies: 1 }));
}

/**
 * A stack stays one while only its top can be chosen, and a hand that nobody can read closes up.
 * @param {Pile} pile
 * @param {Card[]} offered
 */
function layOf({ lay, cards }, offered) {
  const isUniform = cards.every((card) => card.label === cards[0].label);
  if (offered.length === 1 && offered[0] === cards.at(-1) && isUniform && cards.length > 1)
    return "stack";
  return lay === "spread" && offered.length === 0 && cards.every((it) => !it.face) ? "fan" : lay;
}

/**
 * @param {Stage} stage
 * @param {Pile} pile
 */
function showAll(stage, pile) {
  const cards = distinct(pile).map((card) =>
    drawSlot(stage, { ...card, moves: [], marked: false }),
  );
  const attributes = { "data-large-cards": stage.scene.large_cards };
  openDialog(stage.named(pile.label), h("div.all-cards", attributes, cards));
}

/**
 * @param {Stage} stage
 * @param {Card} card
 */
function drawSlot(stage, card) {
  const count = card.copies > 1 && h("span.copies", { "aria-hidden": "true" }, `×${card.copies}`);
  return h("div.slot", {}, drawCard(stage, card), count);
}

/**
 * @param {Stage} stage
 * @param {Card} card
 */
export function drawCard(stage, card) {
  const { face, marked, copies, moves } = card;
  // Any of equal cards will do.
  if (copies > 1) moves.forEach((move) => stage.unoffered.delete(move));
  const handle = copies > 1 ? { ...card, label: `${card.label}, ${copies} of them` } : card;
  if (!face) return stage.thing("card.back", handle, { "data-marked": marked });
  const isPale = face.colour !== null && brightness(face.colour) > 0.55;
  const attributes = { style: paint(face.colour), "data-marked": marked, "data-pale": isPale };
  return stage.thing("card", handle, attributes, drawFace(stage, face));
}

/**
 * @param {Stage} stage
 * @param {Face} face
 */
function drawFace(stage, face) {
  const [{ name, index, caption, values }, picture] = [
    face,
    diagram(face) ?? stage.image(face.image),
  ];
  const isSign = (/** @type {string} */ text) => length(text) <= LONGEST_SIGN;
  const isWord = (/** @type {string} */ text) => !isSign(text) || /\p{L}{3}/u.test(text);
  const signs = [
    ...index.filter((it) => !isWord(it)),
    ...(caption && isSign(caption) ? [caption] : []),
  ];
  const title = [name ?? "", ...index.filter(isWord)].filter(Boolean);
  const text = caption && !isSign(caption) ? caption : "";
  // A card that has only a name says it again, where others have their text.
  const isPlain = signs.length === 0 && !text && !picture && title.length > 0 && values.length < 3;
  const large = (/** @type {string} */ content) =>
    h("span.card-sign", { style: { "--letters": length(content) } }, content);
  if (title.length === 0 && !text && !picture && values.length === 0) {
    // As on a playing card: the last sign, which is the rank, on top, and the first one large.
    const corner = signs.toReversed().map((sign) => h("span", {}, sign));
    return [h("span.card-corner", {}, corner), large(signs[0] ?? "")];
  }
  const longest = Math.max(0, ...title.join(" ").split(" ").map(length));
  return [
    title.length > 0 &&
      h(
        "span.card-title",
        { style: { "--letters": longest }, "data-signs": signs.join(" ") },
        title.join(" "),
      ),
    h(
      "span.card-body",
      {},
      picture,
      signs.length > 0 && large(signs.join(" ")),
      text && h("span.card-text", {}, text),
      isPlain && h("span.card-initial", {}, [...title[0]][0]),
    ),
    h("span.card-values", {}, values.map(drawValue)),
  ];
}

/** @param {Fact} fact */
function drawValue({ name, text, parts }) {
  if (parts) return h("span.counts", { title: spaced(name) }, drawCounts(parts, false));
  return h("span", {}, `${spaced(name)} `, h("b", {}, text));
}
