// Resigning, bots that stand in for people, and ending or deleting a table.

/** @import { Summary, Table } from "../protocol.js" */
/** @import { TablePage } from "./page.js" */
import { connection, go } from "../app.js";
import { button, mainButton, openDialog } from "../controls.js";
import { h } from "../dom.js";
import { forgetVisit } from "../memory.js";
import { hasEnded, seatNames } from "../words.js";

/**
 * @typedef {[label: string, meaning: string, action: () => Promise<unknown>]} Way
 */

/**
 * @param {string} title
 * @param {Way[]} ways
 */
function offer(title, ways) {
  const row = (/** @type {Way} */ [label, meaning, action]) =>
    h(
      "div.way",
      {},
      button(label, () => action().then(() => dialog.close())),
      h("p.note", {}, meaning),
    );
  const dialog = openDialog(title, h("div.stack", {}, ways.map(row)));
}

/** @param {TablePage} page */
export function offerToLeave({ state, address, token }) {
  if (!state) return;
  const { seats, status } = state;
  const [names, isShared] = [seatNames(seats), seats.filter((it) => it.yours).length > 1];
  const hasCompany = seats.length > 1;
  const forSeat = (/** @type {number} */ seat) => {
    const resign = () => connection.request("resign", { seat });
    const standIn = () => connection.request("stand_in", { seat });
    /** @type {(Way | false)[]} */
    const ways = [
      hasCompany &&
        !seats[seat].stand_in && [
          `Let a bot play for ${isShared ? names[seat] : "me"}`,
          "The seat can be taken back at any time.",
          standIn,
        ],
      [
        isShared ? `Resign for ${names[seat]}` : "Resign",
        `This loses the game.${seats.length > 2 ? " A bot plays the seat out for the others." : ""}`,
        resign,
      ],
    ];
    return ways.filter((way) => way !== false);
  };
  /** @type {Way} */
  const end = [
    "End the game",
    "It ends for everyone, with no result.",
    () => connection.request("end"),
  ];
  const own = seats.flatMap((seat, at) => (seat.yours && !seat.forfeit ? forSeat(at) : []));
  const ways = status === "playing" && own.length > 0 ? [...own, end] : [];
  offer("Leave the table", [...ways, deletion(address, token, state, () => go("/"))]);
}

/**
 * @param {string} table
 * @param {string} token
 * @param {Summary} summary
 * @param {() => void} onDeleted
 */
export function offerToDelete(table, token, summary, onDeleted) {
  offer(summary.title, [deletion(table, token, summary, onDeleted)]);
}

/**
 * @param {string} table
 * @param {string} token
 * @param {Pick<Table, "seats" | "status">} state
 * @param {() => void} onDeleted
 * @returns {Way}
 */
function deletion(table, token, state, onDeleted) {
  const isAlone = state.seats.every((seat) => seat.yours || seat.kind !== "person");
  const remove = async () => {
    await connection.request("delete", { table, token });
    forgetVisit(table);
    onDeleted();
  };
  if (isAlone) return ["Delete the table", "Its moves and its record are gone for good.", remove];
  if (state.status === "waiting") return ["Give up my seat", "Someone else can take it.", remove];
  const first = hasEnded(state) ? "" : "Leave the game first. ";
  return ["Delete the table", `${first}The others keep it until they too have deleted it.`, remove];
}

/**
 * For one whose seat a bot is playing.
 * @param {Table} state
 */
export function standInNotices(state) {
  const names = seatNames(state.seats);
  return state.seats.map(({ yours, stand_in, forfeit }, seat) => {
    if (!yours || !stand_in || hasEnded(state)) return null;
    const deed = forfeit === "resign" ? "resigned" : "ran out of time";
    const text = forfeit
      ? `${names[seat]} ${deed}, so a bot plays the seat out.`
      : `A bot is playing for ${names[seat]}.`;
    const resume = () => connection.request("resume", { seat });
    return h(
      "div.notice",
      {},
      h("p", {}, text),
      !forfeit && mainButton("Take the seat back", resume),
    );
  });
}

/**
 * For the others, once someone has kept them waiting.
 * @param {Table} state
 */
export function standInButton({ seats, to_move: seat }) {
  if (seat === null || seats[seat].yours || !seats.some((it) => it.yours)) return null;
  return button(`Let a bot play for ${seatNames(seats)[seat]}`, () =>
    connection.request("stand_in", { seat }),
  );
}
