// A board: its spots, and the pieces on them. All lengths are in cells.

/** @import { Stage } from "./stage.js" */
/** @import { Board, Piece, Spot } from "../protocol.js" */
import { h } from "../dom.js";
import { length, texts } from "../words.js";
import { paint } from "./colour.js";
import { drawLinks, drawSides } from "./links.js";
import { drawPiece } from "./piece.js";

/** The distance between rows of hexes that are 1 wide. */
const HEX_ROW = 0.866;
/** The room for the names of rows and columns. */
const AXIS = 0.45;
const MARGIN = 0.16;
/** A crowd on one spot is at most this many across; the rest of it is counted. */
const MOST_ACROSS = 5;
/** A board of hexes that is this many cells wide is hard to tap on a phone. */
const TOO_WIDE = 12;
const SHARE_FOR_PIECES = { squares: 1, floor: 1, hexes: 0.94, tiles: 0.84, points: 0.82 };

/** @typedef {{ x: number, y: number }} Point */

/**
 * @param {Stage} stage
 * @param {Board} board
 */
export function drawBoard(stage, board) {
  const lying = measure(board);
  const isTurned = stage.isNarrow && canStand(board, lying.size);
  const { size, point } = isTurned ? stand(lying) : lying;
  const centres = board.spots.map(point);
  /** @type {Piece[][]} */
  const stacks = board.spots.map(() => []);
  board.pieces.forEach((piece) => stacks[piece.spot].push(piece));
  const isCrowded = board.ground !== "floor" && board.spots.length < board.pieces.length;
  const drawPieces = (/** @type {Piece[]} */ stack) =>
    board.ground === "floor" || stack.filter(isCard).length === 1 ? drawHeap : drawStack;
  const style = {
    "--crowd": isCrowded ? 2.5 : 1,
    "--width": size.x,
    "--height": size.y,
    ...paint(board.colour),
  };
  const label = stage.named(board.title) || "The board";
  const surface = h(
    "div.surface",
    {},
    drawAxes(board, point),
    drawSides(stage, board, point, size),
    drawLinks(board, centres, size, ["path", "one_way"]),
    board.spots.map((spot, at) => drawSpot(stage, board, spot, centres[at], stacks[at])),
    drawLinks(board, centres, size, ["arrow"]),
    stacks.flatMap((stack, at) => drawPieces(stack)(stage, board, stack, centres[at])),
    centres.map(
      ({ x, y }, at) =>
        board.spots[at].decisive && h("span.decisive", { style: { "--x": x, "--y": y } }),
    ),
    board.spots.map((spot, at) => stacks[at].length > 0 && drawTag(spot, centres[at])),
  );
  return h(
    "div.board",
    {
      style,
      role: "group",
      "aria-label": label,
      "data-ground": board.ground,
      "data-turned": isTurned,
    },
    board.title && h("p.board-title", {}, label),
    h("div.board-window", {}, surface),
  );
}

/** @param {Piece} piece */
const isCard = (piece) => piece.figure.kind === "card";

/** @param {Board} board */
function measure({ spots, ground, columns, rows }) {
  const most = (/** @type {"x" | "y"} */ axis, /** @type {string[]} */ names) =>
    spots.reduce((far, spot) => Math.max(far, spot[axis] + 1), names.length);
  const step = ground === "hexes" ? HEX_ROW : 1;
  const edge = rows.length > 0 ? AXIS : MARGIN;
  const point = (/** @type {Point} */ { x, y }) => ({
    x: edge + x + 0.5,
    y: MARGIN + y * step + 0.5 / step,
  });
  const height = (most("y", rows) - 1) * step + 1 / step;
  return { point, size: { x: edge + most("x", columns) + MARGIN, y: MARGIN + height + edge } };
}

/**
 * A card on it would have to turn too.
 * @param {Board} board
 * @param {Point} size
 */
function canStand({ ground, pieces }, size) {
  return ground === "hexes" && size.x > TOO_WIDE && size.x > size.y * 1.2 && !pieces.some(isCard);
}

/**
 * By a quarter turn.
 * @param {ReturnType<typeof measure>} lying
 */
function stand({ point, size }) {
  const turned = (/** @type {Point} */ place) => ({
    x: size.y - point(place).y,
    y: point(place).x,
  });
  return { point: turned, size: { x: size.y, y: size.x } };
}

/**
 * @param {Board} board
 * @param {(place: Point) => Point} point
 */
function drawAxes({ columns, rows, ground }, point) {
  const name = (/** @type {string} */ text, /** @type {Point} */ { x, y }) =>
    h("span.axis", { style: { "--x": x, "--y": y }, "aria-hidden": "true" }, text);
  const isHex = ground === "hexes";
  const beyond = 0.5 + AXIS / 2;
  return [
    ...columns.map((text, x) =>
      name(text, point({ x, y: rows.length - (isHex ? 0.1 : 1 - beyond) })),
    ),
    ...rows.map((text, y) =>
      name(text, point({ x: (isHex ? (rows.length - 1 - y) / 2 : 0) - beyond, y })),
    ),
  ];
}

/**
 * @param {Stage} stage
 * @param {Board} board
 * @param {Spot} spot
 * @param {Point} centre
 * @param {Piece[]} stack
 */
function drawSpot(stage, { ground, has_gravity, spots }, spot, { x, y }, stack) {
  const lines = stack.length > 0 ? [] : [spot.caption ?? "", texts(spot.values)].filter(Boolean);
  const isOffered = stage.moveOf(spot) !== undefined;
  // A floor is one pattern, however large the level.
  if (ground === "floor" && !isOffered && !spot.colour) return null;
  const owner = spot.seat === null ? null : stage.scene.players[spot.seat];
  const letters = Math.max(...lines.map(length), lines.length * 1.5);
  const style = {
    "--x": x,
    "--y": y,
    "--letters": letters,
    "--owner": owner?.colour,
    ...paint(spot.colour),
  };
  const tells = isOffered || spot.caption || spot.values.length + spot.constants.length > 0;
  const lowest =
    has_gravity && !isOffered && spots.find((it) => it.x === spot.x && stage.moveOf(it));
  const attributes = {
    style,
    "data-stands-for": lowest && stage.moveOf(lowest),
    "data-route": spot.is_route,
    "aria-hidden": !tells && "true",
    "data-odd": (Math.floor(spot.x) + Math.floor(spot.y)) % 2 === 1,
    "data-marked": spot.marked,
    "data-painted": Boolean(spot.colour),
    "data-owned": owner !== null,
    "data-bare": stack.length + lines.length === 0,
  };
  return stage.thing(
    "spot",
    spot,
    attributes,
    spot.name && h("span.spot-name", {}, spot.name),
    lines.map((line) => h("span.spot-text", {}, line)),
    spot.constants.length > 0 && h("span.spot-constants", {}, texts(spot.constants)),
  );
}

/**
 * @param {Stage} stage
 * @param {Board} board
 * @param {Piece[]} stack
 * @param {Point} centre
 */
function drawStack(stage, { ground }, stack, centre) {
  const across = Math.min(Math.ceil(Math.sqrt(stack.length)), MOST_ACROSS);
  const room = stack.length > across ** 2 ? across ** 2 - 1 : stack.length;
  const shown = stack.slice(-room).sort((a, b) => (a.seat ?? -1) - (b.seat ?? -1));
  const [size, count] = [SHARE_FOR_PIECES[ground] / across, Math.min(stack.length, across ** 2)];
  const place = (/** @type {number} */ index) => {
    const row = Math.floor(index / across);
    const inRow = Math.min(across, count - row * across);
    const x = centre.x + ((index % across) - (inRow - 1) / 2) * size;
    return { x, y: centre.y + (row - (Math.ceil(count / across) - 1) / 2) * size, size };
  };
  const pieces = shown.map((piece, index) => drawPiece(stage, piece, place(index)));
  if (room === stack.length) return pieces;
  const style = { "--x": place(room).x, "--y": place(room).y };
  return [...pieces, h("span.tag", { style }, `+${stack.length - room}`)];
}

/**
 * For pieces that fill their spot: the lowest keeps its size, and shows round the rest.
 * @param {Stage} stage
 * @param {Board} board
 * @param {Piece[]} stack
 * @param {Point} centre
 */
function drawHeap(stage, board, stack, { x, y }) {
  const [lowest, rest] = [stack.slice(0, 1), stack.slice(1)];
  const [shift, size] = lowest.some(isCard) ? [0, 0.6] : [0.12, 0.74];
  const above =
    rest.length === 1
      ? [drawPiece(stage, rest[0], { x: x + shift, y: y + shift, size })]
      : drawStack(stage, board, rest, { x, y });
  return [...drawStack(stage, board, lowest, { x, y }), ...above];
}

/**
 * Pieces take the middle of a spot, so what it says moves to a tag on its edge.
 * @param {Spot} spot
 * @param {Point} centre
 */
function drawTag(spot, { x, y }) {
  const text = `${spot.caption ?? ""} ${texts(spot.values)}`.trim();
  return (
    text && h("span.tag", { style: { "--x": x, "--y": y + 0.38 }, "aria-hidden": "true" }, text)
  );
}
