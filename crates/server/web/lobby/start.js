// Makes a table, takes this screen's seats at it, and goes there.

/** @import { Game, Setup } from "../protocol.js" */
import { connection, go } from "../app.js";
import { recall, rememberVisit } from "../memory.js";

/** @typedef {{ who: string, name: string }} SeatPlan `who` is `here`, `friend` or a bot. */

/**
 * @param {Setup} setup
 * @param {SeatPlan[]} plans
 * @param {number | null} clock
 */
export async function startTable(setup, plans, clock) {
  const seats = plans.map(({ who }) => (who === "here" || who === "friend" ? "person" : who));
  const { table, invitation } = await connection.request("create", { setup, seats, clock });
  const { token } = await connection.request("join", { table, invitation });
  rememberVisit(table, { token, invitation, time: Date.now() });
  for (const [seat, { who, name }] of plans.entries()) {
    if (who !== "here") continue;
    await connection.request("sit", { seat, name: name.trim() || `Player ${seat + 1}` });
  }
  go(`/t/${table}`);
}

/** @param {Game} game */
export function startPuzzle(game) {
  return startTable({ game: game.id }, [{ who: "here", name: recall("name") ?? "" }], null);
}
