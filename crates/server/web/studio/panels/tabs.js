// The panels under the editor, of which one shows.

/** @import { Bench } from "../bench.js" */
import { h } from "../../dom.js";
import { balancePanel } from "./balance.js";
import { playtestPanel } from "./playtest.js";
import { printPanel } from "./print.js";
import { reportPanel } from "./report.js";
import { solverPanel } from "./solver.js";
import { standingPanel } from "./standing.js";

/** @type {Record<string, Record<string, (bench: Bench) => HTMLElement>>} By kind of file. */
const PANELS = {
  bgl: { Playtest: playtestPanel, Report: reportPanel, Balance: balancePanel, Print: printPanel },
  baba: { Solution: solverPanel },
  json: { Solution: solverPanel },
  fw: { Standing: standingPanel, Playtest: playtestPanel },
};

/** @param {Bench} bench */
export function panels(bench) {
  /** @type {{ tab: HTMLElement, body: HTMLElement }[]} */
  const parts = Object.entries(PANELS[bench.kind ?? ""] ?? {}).map(([title, make], at) => ({
    tab: h("button", { type: "button", click: () => choose(at) }, title),
    body: h("div.findings", { role: "region", "aria-label": title, tabindex: 0 }, make(bench)),
  }));
  const choose = (/** @type {number} */ chosen) =>
    parts.forEach(({ tab, body }, at) => {
      tab.ariaPressed = String(at === chosen);
      body.hidden = at !== chosen;
    });
  choose(0);
  const tabs = h(
    "div.tabs",
    {},
    parts.map((it) => it.tab),
  );
  return h(
    "div.insight",
    { "data-own-keys": true },
    tabs,
    parts.map((it) => it.body),
  );
}
