// The lines between spots.

/** @import { Point } from "./board.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Board } from "../protocol.js" */
import { svg } from "../dom.js";

/**
 * @param {Board} board
 * @param {Point[]} centres
 * @param {Point} size
 * @param {string[]} kinds
 */
export function drawLinks(board, centres, size, kinds) {
  const links = board.links.filter((link) => kinds.includes(link.kind));
  const lines = links.flatMap(({ kind, from, to }) => {
    const [start, end] = [centres[from], centres[to]];
    if (kind === "arrow") return [leap(start, end, to > from)];
    const line = svg("path.way", {
      d: `M${pair(start)}L${pair(end)}`,
      style: routeStyle(board, [from, to]),
    });
    return kind === "path" ? [line] : [line, head(start, between(start, end, 0.58), 0.18)];
  });
  const attributes = { viewBox: `0 0 ${size.x} ${size.y}`, "aria-hidden": "true" };
  return lines.length > 0 && svg("svg.links", attributes, lines);
}

/**
 * A route has its own colour, until it takes that of the piece on it.
 * @param {Board} board
 * @param {number[]} ends
 */
function routeStyle({ spots, pieces }, ends) {
  const route = ends.find((at) => spots[at].is_route);
  if (route === undefined) return {};
  const claim = pieces.findLast((piece) => piece.spot === route);
  return { stroke: claim?.colour ?? spots[route].colour, "stroke-width": claim ? 0.26 : 0.08 };
}

/**
 * The edges that the seats must reach.
 * @param {Stage} stage
 * @param {Board} board
 * @param {(place: Point) => Point} point
 * @param {Point} size
 */
export function drawSides({ scene }, { sides }, point, size) {
  const lines = sides.map(({ seat, points }) => {
    const line = points.map(([x, y]) => pair(point({ x, y }))).join(" ");
    return svg("polyline.board-side", { points: line, stroke: scene.players[seat].colour });
  });
  const attributes = { viewBox: `0 0 ${size.x} ${size.y}`, "aria-hidden": "true" };
  return lines.length > 0 && svg("svg.links", attributes, lines);
}

/**
 * It bends, so that leaps along one row stay apart.
 * @param {Point} start
 * @param {Point} end
 * @param {boolean} isForward
 */
function leap(start, end, isForward) {
  const middle = between(start, end, 0.5);
  const bend = { x: middle.x - (end.y - start.y) * 0.14, y: middle.y + (end.x - start.x) * 0.14 };
  return svg(
    "g.leap",
    { "data-forward": isForward },
    svg("path", { d: `M${pair(start)}Q${pair(bend)} ${pair(towards(end, bend, 0.22))}` }),
    svg("circle", { cx: start.x, cy: start.y, r: 0.12 }),
    head(bend, end, 0.32),
  );
}

/**
 * @param {Point} from
 * @param {Point} tip
 * @param {number} size
 */
function head(from, tip, size) {
  const base = towards(tip, from, size);
  const [x, y] = [(tip.y - base.y) / 2, (base.x - tip.x) / 2];
  const corners = [tip, { x: base.x + x, y: base.y + y }, { x: base.x - x, y: base.y - y }];
  return svg("polygon", { points: corners.map(pair).join(" ") });
}

/** @type {(from: Point, to: Point, share: number) => Point} */
const between = (from, to, share) => ({
  x: from.x + (to.x - from.x) * share,
  y: from.y + (to.y - from.y) * share,
});

/** @type {(from: Point, to: Point, distance: number) => Point} */
const towards = (from, to, distance) =>
  between(from, to, distance / Math.max(Math.hypot(to.x - from.x, to.y - from.y), 0.01));

/** @param {Point} point */
const pair = ({ x, y }) => `${x.toFixed(3)} ${y.toFixed(3)}`;
