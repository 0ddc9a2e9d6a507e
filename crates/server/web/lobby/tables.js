// The tables at which this browser has a seat, finished ones too.

/** @import { Summary } from "../protocol.js" */
import { connection, link } from "../app.js";
import { Refusal } from "../connection.js";
import { button, icon } from "../controls.js";
import { h, refill } from "../dom.js";
import { passKeysOn, recallVisit, rememberVisit, seatedVisits } from "../memory.js";
import { offerToDelete } from "../table/leaving.js";
import { counted, hasEnded, isPlayedHere, listed, seatNames } from "../words.js";

const REFRESH_MS = 10_000;
/** Keeps well within the server's rate of requests. */
const PAUSE_MS = 30;
/** A table that ended longer ago is not asked whether it has a rematch. */
const SETTLED_MS = 30 * 86_400_000;
/** A table that the server did not have is asked for again after this long. */
const MISSING_MS = 600_000;
/** More than these are folded away. */
const FEW_FINISHED = 4;
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @typedef {{ table: string, summary: Summary }} Entry */

/** @param {AbortSignal} signal aborts when the page is left */
export function myTables(signal) {
  const [element, finished] = [h("div"), h("details")];
  const draw = () => {
    const entries = seatedVisits().flatMap(({ table, summary }) =>
      summary && isListed(summary) ? [{ table, summary }] : [],
    );
    const [over, running] = [true, false].map((is) =>
      entries.filter((it) => hasEnded(it.summary) === is),
    );
    const list = (/** @type {Entry[]} */ members) =>
      h(
        "ul.visits",
        {},
        members.map((it) => item(it, draw)),
      );
    if (!finished.isConnected) finished.toggleAttribute("open", over.length <= FEW_FINISHED);
    refill(finished, over, () => [h("summary", {}, `Finished (${over.length})`), list(over)]);
    const parts = () => [
      h("h2", {}, "Your tables"),
      running.length > 0 && list(running),
      over.length > 0 && finished,
    ];
    refill(element, [running, over.length], () => entries.length > 0 && h("section", {}, parts()));
  };
  let isRefreshing = false;
  const refresh = async () => {
    if (isRefreshing) return;
    isRefreshing = true;
    await peekAtEach(signal, draw);
    isRefreshing = false;
  };
  const refreshIfSeen = () => document.hidden || refresh();
  const timer = setInterval(refreshIfSeen, REFRESH_MS);
  document.addEventListener("visibilitychange", refreshIfSeen, { signal });
  signal.addEventListener("abort", () => clearInterval(timer));
  connection.addEventListener("online", refresh, { signal });
  draw();
  refresh();
  return element;
}

/** @param {Summary} summary */
function isListed({ seats, puzzle, moves_played }) {
  return seats.some((seat) => seat.yours) && (!puzzle || moves_played > 0);
}

/**
 * @param {AbortSignal} signal
 * @param {() => void} onNews
 */
async function peekAtEach(signal, onNews) {
  const due = seatedVisits().filter(({ summary, time = 0, peeked = 0 }) => {
    if (time >= peeked) return true;
    if (!summary) return Date.now() - peeked > MISSING_MS;
    return (
      !summary.puzzle && !(hasEnded(summary) && (summary.next || Date.now() - time > SETTLED_MS))
    );
  });
  for (const { table, token } of due) {
    if (signal.aborted || !connection.isOnline) return;
    try {
      const summary = { ...(await connection.request("peek", { table, token })), id: null };
      if (recallVisit(table).token) rememberVisit(table, { summary, peeked: Date.now() });
      if (summary.next && !recallVisit(summary.next).time) {
        passKeysOn(table, summary.next);
        due.push({ table: summary.next, token });
      }
    } catch (error) {
      // The keys stay: this address may be serving another database for a while.
      if (error instanceof Refusal && error.code === "not_found")
        rememberVisit(table, { summary: undefined, peeked: Date.now() });
    }
    onNews();
    await new Promise((done) => setTimeout(done, PAUSE_MS));
  }
}

/**
 * @param {Entry} entry
 * @param {() => void} onDeleted
 */
function item({ table, summary }, onDeleted) {
  const { title, seats, puzzle, moves_played, created, to_move } = summary;
  const remove = () => offerToDelete(table, recallVisit(table).token ?? "", summary, onDeleted);
  return h(
    "li.visit",
    { "data-mine": to_move !== null && isPlayedHere(seats[to_move]) },
    link(
      "a",
      `/t/${table}`,
      h("b", {}, title),
      h("span.standing", {}, standing(summary)),
      h("span", {}, puzzle ? counted(moves_played, "move") : seatNames(seats).join(", ")),
      h("span", {}, DATE.format(new Date(created))),
    ),
    button(icon("bin"), remove, { "aria-label": `Delete this table of ${title}`, title: "Delete" }),
  );
}

/** @param {Summary} summary */
function standing({ seats, status, to_move, results, reason, puzzle }) {
  const names = seatNames(seats);
  if (status === "waiting") return "Waiting for players";
  if (to_move !== null)
    return isPlayedHere(seats[to_move]) ? "Your turn" : `${names[to_move]}'s turn`;
  if (status !== "over") return "Stopped by a fault in the rules";
  if (reason === "abandoned") return "Ended with no result";
  const winners = names.filter((_, seat) => results?.[seat] === "win");
  if (winners.length > 0) return puzzle ? "Solved" : `${listed(winners)} won`;
  return results?.includes("draw") ? "A draw" : "Lost";
}
