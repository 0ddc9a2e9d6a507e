// What the bar under the game says.

/** @import { Scene, Table } from "../protocol.js" */
import { h, refill } from "../dom.js";
import { counted, seatNames, withNames } from "../words.js";

/**
 * @typedef {Pick<Table, "seats" | "scene" | "status" | "to_move" | "viewer" | "puzzle" | "results"
 *   | "moves_played">} Standing
 */

/** @param {Standing} state */
export function headline({ seats, scene, status, to_move, viewer, puzzle, results, moves_played }) {
  const names = seatNames(seats);
  if (puzzle && results?.[0] === "win") return `Solved in ${counted(moves_played, "move")}`;
  if (scene.result) return withNames(scene.result.split(". ")[0], names);
  if (status === "waiting" || to_move === null) {
    return `Waiting for ${counted(seats.filter((seat) => seat.kind === "open").length, "more player")}`;
  }
  const { kind, yours, present, stand_in } = seats[to_move];
  if (kind === "bot") return `${names[to_move]} is thinking…`;
  if (stand_in) return `A bot is thinking for ${names[to_move]}…`;
  if (!yours) return `Waiting for ${names[to_move]}${present ? "" : ", who is away"}`;
  if (viewer !== to_move) return `Pass the screen to ${names[to_move]}`;
  const isShared = seats.filter((seat) => seat.yours).length > 1;
  const turn = puzzle
    ? `Move ${moves_played + 1}`
    : isShared
      ? `${names[to_move]}'s turn`
      : "Your turn";
  return scene.prompt ? `${turn}: ${withNames(scene.prompt, names)}` : turn;
}

/**
 * Why the game ended as it did.
 * @param {Standing} state
 */
export function explanation({ scene, seats }) {
  return withNames((scene.result ?? "").split(". ").slice(1).join(". "), seatNames(seats));
}

/**
 * What led to a scene, in sentences.
 * @param {Scene} scene
 * @param {string[]} names
 */
export function narration({ log }, names) {
  return log.map(({ kind, text }) => ({
    kind,
    text: withNames(text, names) + (/[.!?…]$/.test(text) ? "" : "."),
  }));
}

/**
 * @param {HTMLElement} element
 * @param {Scene} scene
 * @param {string[]} names
 */
export function narrate(element, scene, names) {
  const lines = narration(scene, names);
  refill(element, lines, () =>
    lines.map(({ kind, text }) => h("span", { "data-kind": kind }, `${text} `)),
  );
}
