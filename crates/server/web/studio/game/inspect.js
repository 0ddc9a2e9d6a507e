// What only a game's maker has beside it: the referee's view, the way back in time, and examples.

/** @import { Bench } from "../bench.js" */
/** @import { Sitting } from "./sitting.js" */
import { button, field, icon, input, mainButton, openDialog } from "../../controls.js";
import { h } from "../../dom.js";

/** @param {Bench} bench */
export function refereeSwitch({ sitting, editor }) {
  const box = input({ type: "checkbox", checked: sitting.isReferee });
  box.addEventListener("input", () => {
    sitting.isReferee = box.checked;
    sitting.update();
  });
  sitting.addEventListener("change", () => {
    box.checked = sitting.isReferee;
    const isOfThisText = sitting.rules.gameText === sitting.rules.file.text;
    editor.markWaiting(sitting.isReferee && isOfThisText ? (sitting.position?.line ?? null) : null);
  });
  return field("Referee's view", box);
}

/** @param {Sitting} sitting */
export function timeline(sitting) {
  const slider = input({ type: "range", min: 0, max: 0, value: 0, "aria-label": "Moves played" });
  const count = h("span");
  const step = (/** @type {"back" | "forward"} */ way, /** @type {number} */ by) =>
    button(icon(way), () => sitting.goTo(sitting.played().length + by), {
      "aria-label": `One move ${way}`,
      "data-repeats": true,
    });
  slider.addEventListener("input", () => sitting.goTo(slider.valueAsNumber));
  sitting.addEventListener("change", () => {
    slider.max = String(sitting.moves.length);
    slider.value = String(sitting.wanted);
    count.textContent = `${sitting.played().length} of ${sitting.moves.length}`;
  });
  return h("div.timeline", {}, step("back", -1), slider, step("forward", 1), count);
}

/** @param {Bench} bench */
export function saveExample({ sitting, rules, file, editor }) {
  const { game, lane } = rules;
  if (!game || rules.error) throw new Error("mend the rules first");
  const line = { setup: game.setup, seed: sitting.seed, moves: sitting.played() };
  const title = input({ value: `After move ${line.moves.length}`, autofocus: true });
  const add = async () => {
    const example = await lane.ask({ type: "example", ...line, title: title.value });
    const above = `${file.text.trimEnd()}\n\n`;
    editor.replace(above + example);
    dialog.close();
    editor.goToLine(above.split("\n").length);
  };
  const note =
    "It goes at the end of the rules, and is played again after each edit. If the position then differs, the playtest says so.";
  const form = h(
    "div.stack",
    {},
    field("What it shows", title),
    h("p.note", {}, note),
    mainButton("Add it to the rules", add),
  );
  const dialog = openDialog("Save as an example", form);
}
