// How a deck ranks among the bundled ones.

/** @import { Bench } from "../bench.js" */
import { h } from "../../dom.js";
import { counted } from "../../words.js";
import { Job, bar, figures } from "./job.js";

/** @typedef {{ name: string, own: boolean, score: number, against: number | null }} Row */

/** @param {number} share */
const percent = (share) => `${Math.round(share * 100)}%`;

/** @param {Bench} bench */
export function standingPanel(bench) {
  const job = new Job(bench, async ({ setup, rivals }, { lane, show, signal }) => {
    /** @type {{ rows: Row[], games: number }} */
    const { rows, games } = await lane.ask({ type: "standing", setup }, { signal });
    const meet = async (/** @type {string} */ name) => {
      await bench.rules.choose({
        ...bench.rules.choices,
        rival: rivals.find((it) => it[0] === name)?.[1],
      });
      await bench.sitting.restart();
    };
    const cells = rows.map(({ name, own, score, against }) => [
      own
        ? h("mark", {}, `${name} (yours)`)
        : h("button.link", { type: "button", click: () => meet(name) }, name),
      percent(score),
      bar(score),
      !own && against !== null && percent(against),
    ]);
    show([
      h("p.verdict", {}, `Place ${rows.findIndex((it) => it.own) + 1} of ${rows.length}`),
      figures(["Deck", "Score", "", "Yours against it"], cells),
      h(
        "p.note",
        {},
        `Each pair plays ${counted(games, "game")}. Click a deck to play against it.`,
      ),
    ]);
  });
  return job.follow().element;
}
