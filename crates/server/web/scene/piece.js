// Pieces: discs, word tiles and art.

/** @import { Stage } from "./stage.js" */
/** @import { Piece, Player } from "../protocol.js" */
import { h, svg } from "../dom.js";
import { length, texts } from "../words.js";
import { paint } from "./colour.js";
import { onBoard } from "./tile.js";

/** @type {Record<string, string>} In a square of 10, since fonts centre these badly. */
const MARKS = {
  X: "M2 2l6 6M8 2l-6 6",
  O: "M5 1.4a3.6 3.6 0 1 0 .01 0",
  "△": "M5 1.2l3.8 6.6H1.2z",
  "□": "M2 2h6v6H2z",
  "◇": "M5 1l4 4-4 4-4-4z",
};

/**
 * @param {Stage} stage
 * @param {Piece} piece
 * @param {{ x: number, y: number, size: number }} place in cells
 */
export function drawPiece(stage, piece, { x, y, size }) {
  const style = { "--x": x, "--y": y, "--size": size, ...paint(piece.colour) };
  const attributes = { style, "data-marked": piece.marked, "data-figure": piece.figure.kind };
  return stage.thing("piece", piece, attributes, figure(stage, piece));
}

/**
 * @param {Stage} stage
 * @param {Piece} piece
 */
function figure(stage, { figure: shape, values, seat, colour }) {
  const { scene } = stage;
  if (shape.kind === "card") return onBoard(stage, shape.face, values);
  if (shape.kind === "word") {
    const style = { "--letters": length(shape.text) };
    return h("span.word", { style, "data-lit": shape.lit }, shape.text);
  }
  if (shape.kind === "art") {
    const layers = scene.art[shape.index].layers.map((it) =>
      svg("path", { d: it.path, fill: it.fill }),
    );
    const writing = { x: 82, y: 28, fill: "#fff", "font-size": 32, "text-anchor": "middle" };
    const tag = values.length > 0 && [
      svg("circle", { cx: 82, cy: 18, r: 17, fill: "#14161c" }),
      svg("text", writing, texts(values)),
    ];
    return svg("svg.art", { viewBox: "0 0 100 100" }, layers, tag);
  }
  const image = stage.image(shape.image);
  if (image)
    return h("span.disc", {}, image, values.length > 0 && h("span.tag", {}, texts(values)));
  const lines = [shape.symbol ?? "", texts(values)].filter(Boolean);
  if (lines.length === 0)
    return h("span.disc", {}, seat !== null && mark(scene.players[seat], colour));
  const style = { "--letters": Math.max(...lines.map(length), lines.length * 1.5) };
  return h(
    "span.disc",
    { style },
    lines.map((line) => h("span", {}, line)),
  );
}

/**
 * The disc that stands for a seat.
 * @param {Player} player
 */
export function badge(player) {
  const attributes = { style: paint(player.colour), "aria-hidden": "true" };
  return h("span.badge", attributes, h("span.disc", {}, mark(player, player.colour)));
}

/**
 * Tells a seat's pieces apart without colour. Black and white need no help.
 * @param {Player} player
 * @param {string} ground
 */
function mark(player, ground) {
  if (ground === player.colour && ["#000000", "#ffffff"].includes(ground)) return null;
  if (!Object.hasOwn(MARKS, player.mark)) return player.mark;
  return svg("svg.mark", { viewBox: "0 0 10 10" }, svg("path", { d: MARKS[player.mark] }));
}
