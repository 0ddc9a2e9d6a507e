// The full report. Its findings are shown here, and its charts on a page of their own.

/** @import { Bench } from "../bench.js" */
import { icon, iconButton, mainButton } from "../../controls.js";
import { h } from "../../dom.js";
import { download } from "../bytes.js";
import { stem } from "../names.js";
import { Job, effortField, findingItem } from "./job.js";

/** @param {Bench} bench */
export function reportPanel(bench) {
  const [chooser, effort] = effortField(bench);
  const job = new Job(bench, async ({ setup }, { lane, show, ...watch }) => {
    /** @type {{ findings: Parameters<typeof findingItem>[1][], page: string }} */
    const { findings, page } = await lane.ask({ type: "report", setup, effort: effort() }, watch);
    const blob = new Blob([page], { type: "text/html;charset=utf-8" });
    const open = h(
      "a.button",
      { href: URL.createObjectURL(blob), target: "_blank" },
      icon("chart"),
      "Open the charts",
    );
    const save = iconButton("download", "Save the report", () =>
      download(`${stem(setup.name)}-report.html`, blob),
    );
    const items = findings.map((it) => findingItem(bench, it));
    show([
      items.length > 0 ? h("ul.problems", {}, items) : h("p", {}, "Nothing stands out."),
      h("div.row", {}, open, save),
    ]);
  });
  const note = h(
    "p.note",
    {},
    "A bot learns your game by playing itself, and then tries out each seat, card and choice.",
  );
  return h(
    "div.stack",
    {},
    h(
      "div.row.bottom",
      {},
      chooser,
      mainButton("Make the report", () => void job.run()),
    ),
    job.element,
    note,
  );
}
