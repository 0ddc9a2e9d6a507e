// Choosing or pasting the two decks of a duel.

/** @import { Deck, DeckChoice } from "../protocol.js" */
import { field, select } from "../controls.js";
import { h } from "../dom.js";

const USUAL = ["miser", "staircase"];
const PASTED = "";

/**
 * @param {Deck[]} decks
 * @param {(choices: DeckChoice[]) => void} onChange
 */
export function deckFields(decks, onChange) {
  /** @type {DeckChoice[]} */
  const choices = USUAL.map((id) => ({ id }));
  /** @type {[string, string][]} */
  const listed = decks.map((deck) => [deck.id, `${deck.title} (${deck.edition ?? "has errors"})`]);
  const fields = USUAL.map((usual, seat) => {
    const attributes = {
      hidden: true,
      rows: 8,
      spellcheck: "false",
      "aria-label": `Text of deck ${seat + 1}`,
    };
    const text = /** @type {HTMLTextAreaElement} */ (h("textarea", attributes));
    let lastListed = usual;
    const choose = (/** @type {string} */ id) => {
      // The deck that was chosen before is there to be changed or replaced.
      if (id === PASTED) text.value ||= decks.find((deck) => deck.id === lastListed)?.text ?? "";
      else lastListed = id;
      text.hidden = id !== PASTED;
      choices[seat] = id === PASTED ? { text: text.value } : { id };
      onChange(choices);
    };
    text.addEventListener("input", () => choose(PASTED));
    const menu = select([...listed, [PASTED, "Paste or write a deck…"]], usual, choose);
    return h("div.stack", {}, field(`Deck of seat ${seat + 1}`, menu), text);
  });
  return { element: h("div.stack", {}, fields), choices };
}
