// The moves that nothing on the table offers, each under the question that it answers.

/** @import { Stage } from "./stage.js" */
/** @import { Button } from "../protocol.js" */
import { button, input } from "../controls.js";
import { h } from "../dom.js";
import { paint } from "./colour.js";

/** More numbers than these are stepped through. */
const MOST_NUMBERS = 12;

/**
 * The scene's buttons, and one for each legal move that was not drawn. Call it after `drawScene`.
 * @param {Stage} stage
 */
export function drawChoices(stage) {
  const hasOthers = stage.unoffered.size < stage.legal.size;
  const offered = stage.scene.buttons.filter((it) => stage.moveOf(it) !== undefined);
  const groups = Map.groupBy(offered, (it) => JSON.stringify([it.group, it.number === null]));
  const drawn = [...groups.values()].flatMap((members) => {
    const [{ group, number }] = members;
    const isRange = number !== null && members.length > MOST_NUMBERS;
    const content = isRange
      ? [drawStepper(stage, members)]
      : members.map((it) => drawButton(stage, it));
    if (group === null) return content;
    const label = stage.named(group);
    return [
      h(
        "div.choice-group",
        { role: "group", "aria-label": label },
        h("span.question", {}, label),
        content,
      ),
    ];
  });
  const plain = { colour: null, arrow: null, group: null, number: null };
  const rest = [...stage.unoffered].map((move) =>
    drawButton(stage, { ...plain, id: move, label: move, text: move, moves: [move] }),
  );
  const buttons = [...drawn, ...rest];
  // The prompt may speak only of what is chosen on the table.
  return hasOthers && buttons.length > 0 ? [h("span.question", {}, "or"), ...buttons] : buttons;
}

/**
 * @param {Stage} stage
 * @param {Button} it
 */
function drawButton(stage, it) {
  const swatch = it.colour && h("i.swatch", { style: paint(it.colour) });
  const content = it.arrow ? h("span.arrow") : stage.named(it.text);
  return stage.thing(
    "button.choice",
    it,
    { "data-arrow": it.arrow, "data-repeats": it.arrow !== null },
    swatch,
    content,
  );
}

/**
 * The numbers need not be consecutive, so the slider runs over their places.
 * @param {Stage} stage
 * @param {Button[]} numbers
 */
function drawStepper(stage, numbers) {
  numbers.forEach((it) => stage.unoffered.delete(stage.moveOf(it) ?? ""));
  const chooser = h("button.button.choice", {
    type: "button",
    "data-main": true,
    "data-id": "stepper",
  });
  const show = () => {
    const chosen = numbers[range.valueAsNumber];
    chooser.textContent = `Choose ${chosen.text}`;
    chooser.dataset.move = stage.moveOf(chosen);
    range.ariaValueText = chosen.text;
  };
  const range = input({
    type: "range",
    min: 0,
    max: numbers.length - 1,
    value: 0,
    "aria-label": "Number",
    input: show,
  });
  const stepper = (
    /** @type {string} */ sign,
    /** @type {string} */ label,
    /** @type {number} */ by,
  ) => {
    const step = () => {
      range.valueAsNumber += by;
      show();
    };
    return button(sign, step, { "aria-label": label, "data-repeats": true });
  };
  show();
  return h("div.stepper", {}, stepper("−", "Less", -1), range, stepper("+", "More", 1), chooser);
}
