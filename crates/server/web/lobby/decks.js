// Choosing or pasting the two decks of a duel. A typed deck is kept, however the dialog is closed.

/** @import { Deck, DeckChoice, Options } from "../protocol.js" */
import { field, select } from "../controls.js";
import { h } from "../dom.js";
import { recall, remember } from "../memory.js";
import { listed } from "../words.js";

const USUAL = ["miser", "staircase"];
const PASTED = "";

export function usualDecks() {
  return USUAL.map((id) => /** @type {DeckChoice} */ ({ id }));
}

/**
 * @param {Deck[]} decks
 * @param {DeckChoice[]} choices which are changed in place
 * @param {(needs: Options) => void} onChange gets the options that the new deck needs
 */
export function deckFields(decks, choices, onChange) {
  /** @type {[string, string][]} */
  const menu = decks.map((deck) => [deck.id, describe(deck)]);
  return choices.map((first, seat) => {
    const attributes = {
      hidden: "id" in first,
      rows: 8,
      spellcheck: "false",
      "aria-label": `Text of deck ${seat + 1}`,
    };
    const text = /** @type {HTMLTextAreaElement} */ (h("textarea", attributes));
    text.value = "text" in first ? first.text : (recall(`deck.${seat}`) ?? "");
    let lastListed = "id" in first ? first.id : USUAL[seat];
    const choose = (/** @type {string} */ id) => {
      if (id !== PASTED) lastListed = id;
      const deck = decks.find((it) => it.id === lastListed);
      // The deck that was chosen before is there to be changed or replaced.
      if (id === PASTED && text.hidden) text.value ||= deck?.text ?? "";
      text.hidden = id !== PASTED;
      choices[seat] = id === PASTED ? { text: text.value } : { id };
      onChange((id !== PASTED && deck?.needs) || {});
    };
    text.addEventListener("input", () => {
      remember(`deck.${seat}`, text.value);
      choose(PASTED);
    });
    const chooser = select(
      [...menu, [PASTED, "Paste or write a deck…"]],
      "id" in first ? first.id : PASTED,
      choose,
    );
    return h("div.stack", {}, field(`Deck of seat ${seat + 1}`, chooser), text);
  });
}

/** @param {Deck} deck */
function describe({ title, edition, needs }) {
  const names = Object.keys(needs);
  return `${title} (${edition ?? "has errors"}${names.length > 0 ? `, with ${listed(names)}` : ""})`;
}
