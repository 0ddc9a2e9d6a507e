// `balance`: numbers that would make the game fairer, to accept or to leave.

/** @import { Bench } from "../bench.js" */
import { field, input, mainButton } from "../../controls.js";
import { h } from "../../dom.js";
import { drawDiff } from "../versions.js";
import { Job, effortField, figures } from "./job.js";

/**
 * @typedef {object} Balance
 * @property {{ name: string, from: number, to: number, cell: string | null }[]} changes
 * @property {{ title: string, wanted: string, before: string, after: string, met: boolean }[]} goals
 * @property {boolean} met
 * @property {boolean} has_searched
 * @property {string} text
 */

/** @param {Bench} bench */
export function balancePanel(bench) {
  const [chooser, effort] = effortField(bench);
  const names = input({ placeholder: "Any that help", title: "Such as: goal, Dragon.cost" });
  const job = new Job(bench, async ({ setup }, { lane, show, ...watch }) => {
    const rules = bench.rules.gameText;
    const numbers = names.value.split(/[\s,]+/).filter(Boolean);
    show(
      drawBalance(
        bench,
        rules,
        await lane.ask({ type: "balance", setup, rules, numbers, effort: effort() }, watch),
      ),
    );
  });
  const note = h(
    "p.note",
    {},
    "Searches the options and the cards' numbers for a fairer game. Nothing changes until you accept.",
  );
  const start = mainButton("Find better numbers", () => void job.run());
  return h(
    "div.stack",
    {},
    h("div.row.bottom", {}, chooser, field("Numbers to change", names), start),
    job.element,
    note,
  );
}

/**
 * @param {Bench} bench
 * @param {string} rules as they were balanced
 * @param {Balance} balance
 */
function drawBalance({ file, home, editor }, rules, { changes, goals, met, has_searched, text }) {
  const accept = mainButton("Accept", async () => {
    await home.keep(file.name, file.text);
    if (file.text !== rules)
      throw new Error("the rules have changed since; undo that, or search again");
    editor.replace(text);
    accept.remove();
  });
  const items = changes.map(({ name, from, to, cell }) =>
    h(
      "li",
      {},
      h("strong", {}, `${name}: ${from} → ${to}`),
      cell && ` (change it yourself in ${cell})`,
    ),
  );
  const rows = goals.map((it) => [
    it.title,
    it.wanted,
    it.before,
    it.after,
    it.met ? "met" : "not met",
  ]);
  const verdict =
    changes.length > 0 ? "These numbers meet the goals." : "The game meets the goals as it is.";
  const failure = has_searched
    ? "No numbers were found that meet every goal."
    : "No number plainly helps, so none was tried. Name those that may change, such as an option.";
  return [
    h("p", {}, met ? verdict : failure),
    items.length > 0 && h("ul", {}, items),
    text !== rules && h("div.stack", {}, drawDiff(rules, text), h("div.row", {}, accept)),
    figures(["Goal", "Wanted", "Before", "After", ""], rows),
  ];
}
