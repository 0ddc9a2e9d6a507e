// The start page: the user's files, and all that a new one can start from.

/** @import { Child } from "../dom.js" */
/** @import { Home } from "./types.js" */
import { attempt, button, icon } from "../controls.js";
import { fill, h, onFirstSight } from "../dom.js";
import { quoted } from "../problems.js";
import { drawThumbnail } from "../scene/scene.js";
import { Stage } from "../scene/stage.js";
import { bringIn, createAndOpen } from "./create.js";
import { addressOf, chooseFiles, onDrop, topBar } from "./frame.js";
import { Lane } from "./lane.js";
import { LESSON } from "./lesson.js";
import { kindOf } from "./names.js";
import { when } from "./versions.js";

/** @typedef {{ game: string, name: string, text: string }} Starter */

/** @type {[title: string, kinds: string[]][]} */
const SHELVES = [
  ["Start from a game", ["bgl"]],
  ["Start from a Baba level", ["baba", "json"]],
  ["Start from a Format War deck", ["fw"]],
];

/**
 * @param {HTMLElement} root
 * @param {Home} home
 * @param {AbortSignal} signal aborts when the page is left
 */
export async function showStart(root, home, signal) {
  document.title = "Ruleplay studio";
  const [lane, pictures] = [new Lane(home.connect), new Lane(home.connect)];
  signal.addEventListener("abort", () => [lane, pictures].forEach((it) => it.close()));
  onDrop((files) => bringIn(home, lane, files), signal);
  const [own, main] = [h("div"), h("main.lobby")];
  fill(main, own, beginnings(home, lane));
  fill(root, topBar(h("h1", {}, "Ruleplay studio"), null), main);
  await listFiles(own, home);
  /** @type {Starter[]} */
  const starters = await lane.ask({ type: "starters" });
  for (const [title, kinds] of SHELVES) {
    const members = starters.filter((it) => kinds.includes(kindOf(it.name) ?? ""));
    const tiles = members.map((it) => tile(home, pictures, it));
    main.append(section(title, h("ul.tiles", {}, tiles)));
  }
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
function section(title, ...children) {
  return h("section", {}, h("h2", {}, title), ...children);
}

/**
 * @param {HTMLElement} element
 * @param {Home} home
 */
async function listFiles(element, home) {
  const files = (await home.list()).sort((a, b) => (b.time ?? 0) - (a.time ?? 0));
  const remove = async (/** @type {string} */ name) => {
    if (!confirm(`Delete ${name}?`)) return;
    await home.remove?.(name);
    await listFiles(element, home);
  };
  const items = files.map(({ name, time }) =>
    h(
      "li.visit",
      {},
      h(
        "a",
        { href: addressOf(name) },
        h("strong", {}, name),
        h("span", {}, time ? when(time) : ""),
      ),
      home.remove && button(icon("bin"), () => remove(name), { "aria-label": `Delete ${name}` }),
    ),
  );
  fill(element, items.length > 0 && section("Your work", h("ul.visits", {}, items)));
}

/**
 * @param {Home} home
 * @param {Lane} lane
 */
function beginnings(home, lane) {
  const blank = (/** @type {string} */ name) => async () =>
    createAndOpen(home, name, await lane.ask({ type: "blank", name }));
  const learn = () => createAndOpen(home, LESSON.name, LESSON.text, "&lesson");
  const choose = () => chooseFiles((files) => bringIn(home, lane, files));
  return section(
    "Make a game",
    h(
      "p.note",
      {},
      `Write its rules, play it, and see whether it is fair. Your work is saved ${home.place}.`,
    ),
    h(
      "div.row.beginnings",
      {},
      button("Take the five-minute lesson", learn, { "data-main": true }),
      button("New game", blank("my-game.bgl")),
      button("New Baba level", blank("my-level.baba")),
      button("New Format War deck", blank("my-deck.fw")),
      button("Open a spreadsheet or a file…", choose),
    ),
    h("p.note", {}, "You can also drop a spreadsheet of cards on this page."),
  );
}

/**
 * @param {Home} home
 * @param {Lane} lane
 * @param {Starter} starter
 */
function tile(home, lane, { game, name, text }) {
  const click = () => attempt(() => createAndOpen(home, name, text));
  const [frame, title, summary] = [
    h("div.frame"),
    h("button", { type: "button", click }, game),
    h("p"),
  ];
  const draw = async () => {
    const preview = await lane.ask({ type: "preview", game });
    fill(frame, drawThumbnail(new Stage(preview.scene)));
    fill(title, preview.title);
    fill(summary, quoted(preview.summary));
  };
  // A tile works without its picture.
  onFirstSight(frame, () => frame.isConnected && draw().catch(() => {}));
  const words = h("div.tile-text", {}, h("h3", {}, title), summary);
  return h("li.tile", { "data-starter": game }, frame, words);
}
