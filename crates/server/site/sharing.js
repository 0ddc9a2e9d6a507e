// A game as a link, and as one file that plays it.

/** @import { Bench } from "../web/studio/bench.js" */
/** @import { Game } from "../web/studio/types.js" */
/** @import { Shared } from "./playing.js" */
import { button, field, input, toast } from "../web/controls.js";
import { h } from "../web/dom.js";
import { download } from "../web/studio/bytes.js";
import { kindOf, stem } from "../web/studio/names.js";
import { pack, unpack } from "./packing.js";

const MOST_BYTES = 16 << 20;

/**
 * @param {Bench} bench
 * @param {Game} game
 */
export async function sharing({ file, rules }, { setup, images }) {
  const shared = { name: setup.name, text: setup.text, choices: rules.choices };
  const link = new URL(`#game=${await pack(new Blob([JSON.stringify(shared)]))}`, location.href)
    .href;
  const box = input({ readonly: true, value: link });
  const copy = async () => {
    box.select();
    await navigator.clipboard.writeText(link);
    toast("The link is copied.");
  };
  const lacks = Object.keys(images).length > 0 ? " It has no images." : "";
  const savePage = async () =>
    download(`${stem(file.name)}.html`, await page({ ...shared, images: rules.images }));
  return [
    h("div.row.bottom", {}, field("Link", box), button("Copy", copy)),
    h(
      "p.note",
      {},
      `The link holds the rules and cards as they are now, and nothing is uploaded.${lacks}`,
    ),
    h(
      "div.row",
      {},
      button("Save as one HTML file", savePage),
      button("Save the text", () => download(file.name, new Blob([file.text]))),
    ),
    h("p.note", {}, "The HTML file plays the game with no network, against bots or at one screen."),
  ];
}

/**
 * Anybody may have made it.
 * @param {string} packed
 * @returns {Promise<Shared>}
 */
export async function readLink(packed) {
  try {
    const { name, text, choices } = JSON.parse(
      new TextDecoder().decode(await unpack(packed, MOST_BYTES)),
    );
    if (typeof text !== "string" || !["bgl", "baba", "fw", "json"].includes(kindOf(name) ?? ""))
      throw new TypeError();
    return { name: name.replace(/^.*[/\\]/s, "").slice(-100), text, choices: { ...choices } };
  } catch (cause) {
    throw new Error("this link holds no game. Was all of it copied?", { cause });
  }
}

/** @param {Shared} game */
async function page(game) {
  const [frame, worker, module] = await Promise.all(
    ["player.html", "worker.js", "engines.wasm"].map(async (name) => {
      const response = await fetch(name);
      if (!response.ok) throw new Error(`the site has no ${name}`);
      return response.blob();
    }),
  );
  const contents = { game, worker: await worker.text(), engines: await pack(module) };
  // With no `<`, nothing in the rules can end the element that holds them.
  const json = JSON.stringify(contents).replaceAll("<", "\\u003c");
  return new Blob([(await frame.text()).replace('"CONTENTS"', () => json)], { type: "text/html" });
}
