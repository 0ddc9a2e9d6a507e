// Cards, and the piles that they lie in.

/** @import { Stage } from "./stage.js" */
/** @import { Card, Face, Pile } from "../protocol.js" */
import { openDialog } from "../controls.js";
import { h } from "../dom.js";
import { length, spaced } from "../words.js";
import { brightness, paint } from "./colour.js";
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
  const shown = cards.slice({ stack: -1, fan: -fanned, spread: 0 }[lay]);
  const covered = cards.slice(0, cards.length - shown.length).map((card) => card.id);
  const label = [h("span", {}, spaced(pile.name)), h("b", {}, String(cards.length))];
  const canInspect = lay === "fan" && cards.some((card) => card.face);
  const inspect = { type: "button", title: "Show all", click: () => showAll(stage, pile) };
  const isChoice = offered.length === 0 && stage.moveOf(pile) !== undefined;
  return h(
    "div.pile",
    {
      role: "group",
      "aria-label": stage.named(pile.label),
      "data-lay": lay,
    },
    h(
      "div.cards",
      {
        "data-covers": covered.join(" "),
        "data-deep": covered.length > 0,
        "data-choice": offered.length > 0,
      },
      shown.map((card) => h("div.slot", {}, drawCard(stage, card))),
      cards.length === 0 && h("div.slot", {}, h("div.gap")),
      isChoice && stage.thing("cover", pile, {}),
    ),
    canInspect ? h("button.pile-name", inspect, label) : h("p.pile-name", {}, label),
  );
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
  const cards = pile.cards.map((card) => drawCard(stage, { ...card, moves: [], marked: false }));
  const attributes = { "data-large-cards": stage.scene.large_cards };
  openDialog(stage.named(pile.label), h("div.all-cards", attributes, cards));
}

/**
 * @param {Stage} stage
 * @param {Card} card
 */
export function drawCard(stage, card) {
  const { face, marked } = card;
  if (!face) return stage.thing("card.back", card, { "data-marked": marked });
  const isPale = face.colour !== null && brightness(face.colour) > 0.55;
  const attributes = { style: paint(face.colour), "data-marked": marked, "data-pale": isPale };
  return stage.thing("card", card, attributes, drawFace(face));
}

/** @param {Face} face */
function drawFace(face) {
  const [{ name, index, caption, values }, picture] = [face, diagram(face)];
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
      text && h("span", {}, text),
      isPlain && h("span.card-initial", {}, [...title[0]][0]),
    ),
    h(
      "span.card-values",
      {},
      values.map((fact) => h("span", {}, `${spaced(fact.name)} `, h("b", {}, fact.text))),
    ),
  ];
}
