// Cards that are pieces: their shapes, their edges, and a card that lies on a board.

/** @import { Stage } from "./stage.js" */
/** @import { Face, Fact } from "../protocol.js" */

import { h, svg } from "../dom.js";
import { length, texts } from "../words.js";
import { brightness } from "./colour.js";

const PAPER = "#fdfbf5";
/** A square of a shape is no larger, so that shapes can be compared. */
const SMALL_SHAPE = 5;

/**
 * The shape or the edges, if it has either.
 * @param {Face} face
 */
export function diagram({ shape, edges, colour }) {
  if (edges.length > 0) return drawEdges(edges);
  if (shape.length === 0) return null;
  const [columns, rows] = [0, 1].map((axis) => Math.max(...shape.map((it) => it[axis])) + 1);
  const side = Math.max(columns, rows, SMALL_SHAPE);
  const viewBox = `${(columns - side) / 2} ${(rows - side) / 2} ${side} ${side}`;
  const square = { width: 0.92, height: 0.92, fill: colour ?? "#454d63" };
  return svg(
    "svg.diagram",
    { viewBox },
    shape.map(([x, y]) => svg("rect", { x, y, ...square })),
  );
}

/**
 * A wedge for each edge, with its first letter.
 * @param {Fact[]} edges
 */
function drawEdges(edges) {
  const [reach, first] = [50 / Math.cos(Math.PI / edges.length), edges.length === 4 ? -0.5 : 0];
  const point = (/** @type {number} */ turns, /** @type {number} */ far) => {
    const angle = ((turns + first) * 2 * Math.PI) / edges.length;
    return [far * Math.sin(angle), -far * Math.cos(angle)];
  };
  const wedges = edges.flatMap(({ text, colour }, turns) => {
    const d = `M0 0L${point(turns, reach)}L${point(turns + 1, reach)}z`;
    const [x, y] = point(turns + 0.5, 37);
    const fill = brightness(colour ?? PAPER) > 0.4 ? "#000b" : "#fffb";
    const letter = { x, y: y + 7, fill, "font-size": 20, "text-anchor": "middle" };
    return [
      svg("path", { d, fill: colour ?? PAPER, stroke: colour ?? "#7d8494" }),
      svg("text", letter, /^-?\d+$/.test(text) ? text : [...text][0]),
    ];
  });
  return svg("svg.diagram", { viewBox: "-50 -50 100 100" }, wedges);
}

/**
 * @param {Stage} stage
 * @param {Face | null} face
 * @param {Fact[]} count how many cards lie there, if more than one
 */
export function onBoard(stage, face, count) {
  if (face && face.edges.length > 0) return drawEdges(face.edges);
  const title = face ? [face.name ?? "", ...face.index.toReversed()].join(" ").trim() : "";
  const lines = [title, texts(face?.values ?? []), ...count.map((it) => `×${it.text}`)].filter(
    Boolean,
  );
  const style = { "--letters": Math.max(2, ...lines.map(length)) };
  return h(
    "span.laid-card",
    { style, "data-back": !face },
    stage.image(face?.image),
    lines.map((line) => h("span", {}, line)),
  );
}
