// Paints the tiles of a Baba level. The text stays the level: each stroke is an edit of it.

/** @import { Piece, Scene, Spot } from "../protocol.js" */
/** @import { Bench } from "./bench.js" */
import { attempt, field, input } from "../controls.js";
import { all, fill, h } from "../dom.js";
import { drawBoard } from "../scene/board.js";
import { Stage } from "../scene/stage.js";

/** In an order that spells no rule, so that as a level it shows each tile as it is. */
const TILES = "BFRWbfrwypni.";
const MOST_SIDE = 128;
const FLOOR = "#1d2233";

/** @param {string} line */
const isRow = (line) => !/^\s*(#|$)/.test(line);

/** @param {string} text */
function rowsOf(text) {
  return text
    .split("\n")
    .filter(isRow)
    .map((line) => [...line.replace(/\s/g, "")]);
}

/**
 * Comments stay where they are, and so do rows that have not changed.
 * @param {string} text
 * @param {string[][]} rows
 */
function withRows(text, rows) {
  const [lines, left] = [text.split("\n"), [...rows]];
  const gap = lines.some((it) => isRow(it) && /^\S\S/.test(it.trim())) ? "" : " ";
  const last = lines.findLastIndex(isRow);
  const written = lines.flatMap((line, at) => {
    if (!isRow(line)) return line;
    const own = left.splice(0, at === last ? Infinity : 1);
    return own.map((row) => (row.join("") === line.replace(/\s/g, "") ? line : row.join(gap)));
  });
  return [...written, ...left.map((row) => row.join(gap))].join("\n");
}

/**
 * @param {Scene} samples the level of `TILES`
 * @param {string[][]} rows
 */
function drawRows(samples, rows) {
  const [board] = samples.boards;
  const [spots, pieces] = /** @type {[Spot[], Piece[]]} */ ([[], []]);
  for (const [y, row] of rows.entries()) {
    for (const [x, symbol] of row.entries()) {
      const sample = board.pieces.find((it) => it.spot === TILES.indexOf(symbol));
      if (sample)
        pieces.push({ ...sample, id: "", label: sample.label.split(",")[0], spot: spots.length });
      spots.push({
        ...board.spots[0],
        // A floor draws only the cells that have one.
        colour: FLOOR,
        id: `${x} ${y}`,
        label: `row ${y + 1}, column ${x + 1}`,
        x,
        y,
      });
    }
  }
  return drawBoard(new Stage(samples), { ...board, spots, pieces });
}

/** @param {Bench} bench */
export function painter(bench) {
  const element = h("div.painter", { "data-own-keys": true });
  const look = { type: "play", setup: { name: "tiles.baba", text: TILES }, seed: "0", moves: [] };
  attempt(async () => fill(element, easel(bench, (await bench.rules.lane.ask(look)).scene)));
  return element;
}

/**
 * @param {Bench} bench
 * @param {Scene} samples
 */
function easel({ file, editor }, samples) {
  let [brush, drawn] = ["W", ""];
  const canvas = h("div.canvas", { "aria-hidden": "true" });
  const [width, height] = [0, 1].map(() =>
    input({ type: "number", min: 1, max: MOST_SIDE, required: true }),
  );
  const pots = [...TILES].map((symbol, at) => {
    const label =
      samples.boards[0].pieces.find((it) => it.spot === at)?.label.split(",")[0] ?? "Empty";
    const click = () => {
      brush = symbol;
      pots.forEach((pot, other) => (pot.ariaPressed = String(other === at)));
    };
    const attributes = {
      type: "button",
      click,
      "aria-label": label,
      title: label,
      "aria-pressed": String(symbol === brush),
    };
    return h("button.pot", attributes, h("div", { inert: true }, drawRows(samples, [[symbol]])));
  });
  const draw = () => {
    if (file.text === drawn) return;
    const rows = rowsOf((drawn = file.text));
    const fits = rows.length <= MOST_SIDE && rows.every((row) => row.length <= MOST_SIDE);
    fill(canvas, fits && rows.length > 0 && drawRows(samples, rows));
    [width.value, height.value] = [String(rows[0]?.length ?? 1), String(rows.length)];
  };
  const paint = (/** @type {PointerEvent} */ event) => {
    if (!event.buttons) return;
    const isUnder = (/** @type {DOMRect} */ box) =>
      box.left <= event.x && event.x < box.right && box.top <= event.y && event.y < box.bottom;
    const place = all(canvas, ".spot").find((it) => isUnder(it.getBoundingClientRect()))?.dataset
      .id;
    if (!place) return;
    const [[x, y], rows] = [place.split(" ").map(Number), rowsOf(file.text)];
    rows[y][x] = event.buttons === 2 ? "." : brush;
    editor.replace(withRows(file.text, rows));
  };
  const resize = () => {
    if (!width.reportValidity() || !height.reportValidity()) return;
    const [old, across] = [rowsOf(file.text), { length: width.valueAsNumber }];
    const rows = Array.from({ length: height.valueAsNumber }, (_, y) =>
      Array.from(across, (__, x) => old[y]?.[x] ?? "."),
    );
    editor.replace(withRows(file.text, rows));
  };
  canvas.addEventListener("pointerdown", (event) => {
    // What is under the pointer is drawn anew with each stroke.
    canvas.setPointerCapture(event.pointerId);
    paint(event);
  });
  canvas.addEventListener(
    "pointermove",
    (event) => canvas.hasPointerCapture(event.pointerId) && paint(event),
  );
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  [width, height].forEach((it) => it.addEventListener("change", resize));
  file.addEventListener("status", draw);
  file.addEventListener("replaced", draw);
  draw();
  const palette = h("div.palette", { role: "group", "aria-label": "Tiles" }, pots);
  return [h("div.row.bottom", {}, palette, field("Width", width), field("Height", height)), canvas];
}
