// Whether a level can be won, how soon, and whether there is a shortcut.

/** @import { Bench } from "../bench.js" */
import { button } from "../../controls.js";
import { h } from "../../dom.js";
import { counted } from "../../words.js";
import { Job, findingItem } from "./job.js";

/**
 * @typedef {object} Search
 * @property {string} status
 * @property {string[] | null} moves
 * @property {boolean} shortest
 * @property {number} depth
 * @property {string | null} why
 */

/** @typedef {Search & { without: string, needed: boolean }} Way */

/** @param {Bench} bench */
export function solverPanel(bench) {
  const job = new Job(bench, async ({ setup }, { lane, show, signal, onStage }) => {
    /** @type {Search & { meant: number | null }} */
    const found = await lane.ask({ type: "solve", setup }, { signal });
    const { moves, meant } = found;
    const watch = moves && button("Show it", () => bench.show({ seed: "0", moves }));
    const head = h("div.row", {}, h("p.verdict", {}, verdict(found)), watch);
    show(head);
    if (!moves) return;
    onStage("looking for other ways");
    /** @type {Way[]} */
    const ways = await lane.ask({ type: "other_ways", setup, moves }, { signal });
    const isShorter = meant !== null && moves.length < meant;
    const findings = [
      ...(isShorter
        ? [
            {
              level: "alarm",
              text: `A shortcut: the level's comment says ${counted(meant, "move")}.`,
            },
          ]
        : []),
      ...ways.map(wayFinding),
    ];
    const tip = "A comment such as `# Needs: rock is push` says what you mean the solution to use.";
    const hint = !ways.some((it) => it.needed) && findingItem(bench, { level: "note", text: tip });
    show([
      head,
      h(
        "ul.problems",
        {},
        findings.map((it) => findingItem(bench, it)),
        hint,
      ),
    ]);
  });
  return job.follow().element;
}

/** @param {Search} search */
function verdict({ status, moves, shortest, depth, why }) {
  if (moves)
    return `It can be won in ${counted(moves.length, "move")}${shortest ? ", and no fewer" : ""}.`;
  if (status === "unsolvable") return `It cannot be won${why ? `: ${why}` : ""}.`;
  return `No win was found in the time. There is none in ${counted(depth, "move")} or fewer.`;
}

/** @param {Way} way */
function wayFinding({ status, moves, without, needed }) {
  if (moves) {
    const text = `${needed ? "A shortcut: it" : "It"} can be won without \`${without}\`, in ${counted(moves.length, "move")}.`;
    return { level: needed ? "alarm" : "warning", text, game: { seed: "0", moves } };
  }
  const text =
    status === "unsolvable"
      ? `No win does without \`${without}\`.`
      : `No win without \`${without}\` was found in the time.`;
  return { level: "note", text };
}
