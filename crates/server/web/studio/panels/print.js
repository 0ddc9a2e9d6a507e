// `print`: a kit to cut out.

/** @import { Bench } from "../bench.js" */
import { button, field, iconButton, input, mainButton, select } from "../../controls.js";
import { h } from "../../dom.js";
import { counted, listed } from "../../words.js";
import { download, fromBase64 } from "../bytes.js";
import { stem } from "../names.js";
import { Job } from "./job.js";

/** @typedef {{ pdf: string, pages: number } | { sheets: string[] }} Kit the site's pages are SVG */

/**
 * @param {string} name
 * @param {string} pdf in base64
 */
function savePdf(name, pdf) {
  download(`${stem(name)}-kit.pdf`, new Blob([fromBase64(pdf)], { type: "application/pdf" }));
}

/**
 * The sheets stay in the page, unseen, since some browsers print after `window.print` has returned.
 * @param {string[]} sheets
 * @param {{ letter: boolean }} style
 */
async function print(sheets, { letter }) {
  const source = (/** @type {string} */ svg) => `data:image/svg+xml,${encodeURIComponent(svg)}`;
  const images = sheets.map((svg) => h("img", { src: source(svg), alt: "" }));
  document.querySelector(".paper")?.remove();
  document.body.append(h(`div.paper.${letter ? "letter" : "a4"}`, {}, images));
  await Promise.all(images.map((it) => new Promise((resolve) => (it.onload = resolve))));
  window.print();
}

/** @param {Bench} bench */
export function printPanel(bench) {
  const paper = select(
    [
      ["a4", "A4"],
      ["letter", "Letter"],
    ],
    "a4",
    () => {},
  );
  const size = select(
    [
      ["0", "Poker"],
      ["1", "Bridge"],
      ["2", "Mini"],
    ],
    "0",
    () => {},
  );
  const [ink, backs] = [input({ type: "checkbox" }), input({ type: "checkbox", checked: true })];
  const job = new Job(bench, async ({ setup }, { lane, show, ...watch }) => {
    const style = {
      letter: paper.value === "letter",
      size: Number(size.value),
      full_ink: ink.checked,
      backs: backs.checked,
    };
    /** @type {{ kit: Kit, misfits: string[], missing: string }} */
    const { kit, misfits, missing } = await lane.ask({ type: "print", setup, ...style }, watch);
    const [pages, save] =
      "pdf" in kit
        ? [kit.pages, iconButton("download", "Save the PDF", () => savePdf(setup.name, kit.pdf))]
        : [kit.sheets.length, button("Print, or save as PDF", () => print(kit.sheets, style))];
    show([
      h("div.row", {}, save, `${counted(pages, "page")}. Print them at 100%, not "fit to page".`),
      misfits.length > 0 && h("p.refusal", {}, `The text does not fit on ${listed(misfits)}.`),
      missing && h("p.refusal", {}, `No font here has these characters: ${missing}`),
    ]);
  });
  const form = [
    field("Paper", paper),
    field("Cards", size),
    field("Full colour", ink),
    field("Backs", backs),
  ];
  return h(
    "div.stack",
    {},
    h("div.row.bottom", {}, form),
    h(
      "div.row",
      {},
      mainButton("Make the kit", () => void job.run()),
    ),
    job.element,
  );
}
