// Lays a whole scene out. It knows no particular game.

/** @import { Stage } from "./stage.js" */
/** @import { Panel } from "../protocol.js" */
import { h } from "../dom.js";
import { drawBoard } from "./board.js";
import { drawCard } from "./cards.js";
import { drawTape } from "./machine.js";
import { drawDie, drawPanel, isWide } from "./panel.js";

const CARDS_IN_THUMBNAIL = 5;

/**
 * As at a real table: the others across it, and the viewer's own things nearest.
 * @param {Stage} stage
 */
export function drawScene(stage) {
  const { boards, panels, viewer, large_cards } = stage.scene;
  const row = (/** @type {string} */ name, /** @type {Panel[]} */ members) => {
    const drawn = members.map((panel) => drawPanel(stage, panel));
    return drawn.some(Boolean) && h(`div.panels.${name}`, {}, drawn);
  };
  const seats = panels.filter((panel) => panel.seat !== null);
  const own = seats.filter((panel) => panel.seat === viewer && isWide(panel));
  const attributes = {
    "data-large-cards": large_cards,
    "data-wide": panels.some(isWide),
    "data-boards": boards.length,
    "data-seats": seats.length,
  };
  return h(
    "div.scene",
    attributes,
    row(
      "others",
      seats.filter((panel) => !own.includes(panel)),
    ),
    row(
      "shared",
      panels.filter((panel) => panel.seat === null),
    ),
    boards.length > 0 &&
      h(
        "div.boards",
        {},
        boards.map((board) => drawBoard(stage, board)),
      ),
    row("own", own),
  );
}

/**
 * The most telling part of a scene, for the lobby.
 * @param {Stage} stage
 */
export function drawThumbnail(stage) {
  const { boards, panels, large_cards } = stage.scene;
  const piles = panels.flatMap((panel) => panel.piles).filter((pile) => pile.cards.at(-1)?.face);
  const hands = piles.filter((pile) => pile.lay === "spread");
  const faces = [...hands, ...piles].flatMap((pile) => pile.cards).filter((card) => card.face);
  const cards = [...new Map(faces.map((card) => [card.label, card])).values()];
  const tapes = panels.filter((panel) => panel.tape.length > 0);
  const dice = panels.flatMap((panel) => panel.dice);
  const fanned = cards.slice(0, large_cards ? 3 : CARDS_IN_THUMBNAIL);
  const fan = fanned.map((card, index) =>
    h(
      "div.fanned",
      { style: { "--turn": index - (fanned.length - 1) / 2 } },
      drawCard(stage, { ...card, copies: 1, marked: false }),
    ),
  );
  const content = [
    boards.slice(0, 1).map((board) => drawBoard(stage, { ...board, rows: [], columns: [] })),
    fan,
    tapes.map((panel) => drawTape(stage, panel.tape)),
    dice.map(drawDie),
    panels.slice(0, 3).map((panel) => drawPanel(stage, panel)),
  ].find((parts) => parts.length > 0);
  return h("div.picture", { inert: true, "data-large-cards": large_cards }, content);
}
