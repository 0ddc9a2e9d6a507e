// News above the game: errors in its files, newer rules, and the table that follows this one.

/** @import { Table } from "../protocol.js" */
/** @import { TablePage } from "./page.js" */
import { connection, go } from "../app.js";
import { iconButton, mainButton } from "../controls.js";
import { h } from "../dom.js";
import { passKeysOn } from "../memory.js";
import { changedOptions } from "../options.js";
import { problemList } from "../problems.js";
import { runReport } from "../report.js";
import { standInNotices } from "./leaving.js";

/**
 * The files of this table that differ now.
 * @param {Table} state
 */
function changedFiles({ versions }) {
  const files = [...(connection.lobby?.games ?? []), ...(connection.lobby?.decks ?? [])];
  return files.filter(
    (it) => it.own && Object.hasOwn(versions, it.id) && versions[it.id] !== it.version,
  );
}

/**
 * All that `notices` depends on.
 * @param {Table} state
 */
export function noticeInputs(state) {
  return [
    changedFiles(state),
    state.next,
    state.problem,
    state.status,
    state.seats.map((seat) => seat.yours && seat),
  ];
}

/**
 * @param {TablePage} page
 * @param {Table} state
 */
export function notices(page, state) {
  const { next, problem } = state;
  const following =
    next &&
    h(
      "div.notice",
      {},
      h("p", {}, "A new table is ready."),
      mainButton("Go to the new table", () => follow(page, next)),
    );
  return [
    problem && problemList([problem]),
    ...standInNotices(state),
    following || aboutChanges(page, state),
  ];
}

/**
 * @param {TablePage} page
 * @param {Table} state
 */
function aboutChanges(page, state) {
  const changed = changedFiles(state);
  if (changed.length === 0) return null;
  const [names, problems] = [
    changed.map((it) => it.id).join(" and "),
    changed.flatMap((it) => it.problems),
  ];
  const isBroken = problems.some((it) => it.severity === "error");
  const canStart = !isBroken && state.seats.some((seat) => seat.yours);
  const playtest = () => runReport(state.title, latestSetup(state));
  return h(
    "div.notice",
    { "data-broken": isBroken },
    h(
      "p",
      {},
      h("strong", {}, `${names} ${isBroken ? "has errors" : "has changed"}. `),
      "This table keeps the rules that it began with.",
    ),
    canStart && mainButton("New table with the new rules", () => rematch(page, true)),
    canStart && changed[0].id === state.game && iconButton("chart", "Playtest report", playtest),
    problemList(problems),
  );
}

/**
 * This table's setup, as far as it fits the rules as they are now.
 * @param {Table} state
 */
function latestSetup(state) {
  const { options = {}, min_players = 1, max_players = 1 } = connection.game(state.game) ?? {};
  const kept = changedOptions(state).filter(({ name }) => name in options);
  return {
    game: state.game,
    players: Math.max(min_players, Math.min(max_players, state.seats.length)),
    options: Object.fromEntries(kept.map(({ name, value }) => [name, value])),
  };
}

/**
 * @param {TablePage} page
 * @param {boolean} latest whether to play by the files as they are now
 */
export async function rematch(page, latest) {
  follow(page, (await connection.request("rematch", { latest })).table);
}

/**
 * @param {TablePage} page
 * @param {string} next
 */
function follow({ address }, next) {
  passKeysOn(address, next);
  go(`/t/${next}`);
}
