// What the bar under the game offers besides moves.

/** @import { Table } from "../protocol.js" */
/** @import { TablePage } from "./page.js" */
import { connection } from "../app.js";
import { button, icon, iconButton, mainButton } from "../controls.js";
import { h } from "../dom.js";
import { startPuzzle } from "../lobby/start.js";
import { TABLES } from "../protocol.js";
import { hasEnded, isPlayedHere, seatNames } from "../words.js";
import { standInButton } from "./leaving.js";
import { rematch } from "./notices.js";

/**
 * @param {TablePage} page
 * @param {Table} state
 */
export function actions(page, state) {
  const isSeated = state.seats.some((seat) => seat.yours);
  const isOver = hasEnded(state);
  const canReview = state.moves_played > 0 && (isOver || !state.puzzle);
  const takeBack = () => page.mover.takeBack();
  return [
    handOver(state),
    page.isStalled && standInButton(state),
    state.take_back &&
      !state.puzzle &&
      iconButton("undo", "Take back", takeBack, { "aria-keyshortcuts": "Escape" }),
    isOver && isSeated && playOn(page, state),
    ...(state.puzzle && isSeated ? puzzleTools(page, state) : []),
    canReview && iconButton("history", "Step through", () => page.review.open()),
    ...(isOver
      ? [download(state, "record.json", "Record"), download(state, "game.gif", "GIF")]
      : []),
  ];
}

/**
 * On a shared screen, one player's secrets are put away before the next one's come out.
 * @param {Table} state
 */
function handOver({ seats, to_move, viewer }) {
  if (to_move === null || !isPlayedHere(seats[to_move]) || viewer === to_move) return null;
  const names = seatNames(seats);
  if (viewer !== null) {
    return mainButton(`Hide what ${names[viewer]} sees`, () =>
      connection.request("look", { seat: null }),
    );
  }
  return mainButton(`I am ${names[to_move]}`, () => connection.request("look", { seat: to_move }));
}

/**
 * @param {TablePage} page
 * @param {Table} state
 */
function playOn(page, { puzzle, results, game, next, seats }) {
  if (!puzzle)
    return (
      !next && mainButton(seats.length > 1 ? "Rematch" : "Play again", () => rematch(page, false))
    );
  const games = connection.lobby?.games ?? [];
  const at = games.findIndex((other) => other.id === game);
  const following = at < 0 ? undefined : games.at(at + 1);
  const isInPack =
    following?.playable && following.max_players === 1 && following.own === games[at].own;
  return (
    results?.[0] === "win" && isInPack && mainButton("Next level", () => startPuzzle(following))
  );
}

/**
 * @param {TablePage} page
 * @param {Table} state
 */
function puzzleTools({ mover }, { moves_played, status }) {
  const disabled = moves_played === 0;
  const key = (/** @type {string} */ letter) => ({
    "aria-keyshortcuts": letter,
    "data-key": letter,
  });
  return [
    iconButton("undo", "Take back", () => mover.takeBack(), {
      disabled,
      "data-repeats": true,
      ...key("Z"),
    }),
    iconButton("restart", "Restart", () => mover.restart(), { disabled, ...key("R") }),
    status === "playing" && button([icon("hint"), "Hint"], () => mover.hint(), key("H")),
  ];
}

/**
 * @param {Table} state
 * @param {string} file
 * @param {string} label
 */
function download({ table }, file, label) {
  return h(
    "a.button",
    { href: `${TABLES}/${table}/${file}`, download: true },
    icon("download"),
    label,
  );
}
