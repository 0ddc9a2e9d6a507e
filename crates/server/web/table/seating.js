// Filling the open seats, and the links that bring people to a table.

/** @import { Table } from "../protocol.js" */
/** @import { TablePage } from "./page.js" */
import { connection } from "../app.js";
import { announce, attempt, button, field, input, openDialog } from "../controls.js";
import { fill, h } from "../dom.js";
import { recall, recallVisit, remember } from "../memory.js";
import { quoted } from "../problems.js";
import { badge } from "../scene/piece.js";
import { USUAL_BOT } from "../words.js";

const LONGEST_NAME = 40;

/** Lasts while others take their seats, which draws the form anew. */
let typedName = "";

/**
 * @param {TablePage} page
 * @param {Table} state
 */
export function seating(page, state) {
  const open = state.seats.flatMap((seat, index) => (seat.kind === "open" ? [index] : []));
  if (state.next) return null;
  if (open.length === 0) {
    const isLate = state.invitation && !state.seats.some((seat) => seat.yours);
    return (
      isLate && h("div.notice", {}, h("p", {}, "All the seats are taken, so you are watching."))
    );
  }
  if (!state.invitation) {
    return h(
      "div.notice",
      {},
      h("p", {}, "You are watching. To take a seat, ask for an invitation link."),
    );
  }
  if (!state.seats.some((seat) => seat.yours)) {
    return h("div.notice.stack", {}, h("h2", {}, "You are invited"), sitForm(page, open));
  }
  const row = (/** @type {number} */ seat) =>
    h(
      "div.row",
      {},
      badge(state.scene.players[seat]),
      h("span.grow", {}, `Seat ${seat + 1}`),
      button("Add a bot", () => connection.request("seat_bot", { seat, bot: USUAL_BOT })),
      button("Play here", () => sit(page, seat, "")),
    );
  return h("div.notice.stack", {}, invitation(state), reach(), open.map(row));
}

/**
 * @param {TablePage} page
 * @param {number[]} open
 */
function sitForm(page, open) {
  const value = typedName || (recall("name") ?? "");
  const name = input({ value, maxlength: LONGEST_NAME, input: () => (typedName = name.value) });
  const submit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    if (name.value.trim()) remember("name", name.value.trim());
    attempt(() => sit(page, Number(event.submitter?.dataset.seat ?? open[0]), name.value));
  };
  const take = (/** @type {number} */ seat) =>
    h("button.button", { "data-main": true, "data-seat": seat }, `Take seat ${seat + 1}`);
  return h("form.row.bottom", { submit }, field("Your name", name), open.map(take));
}

/**
 * @param {TablePage} page
 * @param {number} seat
 * @param {string} name
 */
async function sit(page, seat, name) {
  // Another tab may have taken a seat meanwhile, whose key must not be lost.
  if ((recallVisit(page.address).token ?? page.token) !== page.token) await page.join();
  page.keys.keep(page.token);
  return connection.request("sit", { seat, name: name.trim() || `Player ${seat + 1}` });
}

/** @param {TablePage} page */
export function openSharing({ state, token }) {
  if (!state) return;
  const hasOpenSeat = state.seats.some((seat) => seat.kind === "open");
  const isSeated = state.seats.some((seat) => seat.yours);
  const links = [
    hasOpenSeat && state.invitation && invitation(state),
    copyable("Link for spectators", tableLink(state, "")),
    isSeated &&
      copyable(
        "Your own seat, on another device (keep it secret)",
        tableLink(state, `#token=${token}`),
      ),
  ];
  openDialog("Invite", h("div.stack", {}, links, reach()));
}

/** @param {Table} state */
function invitation(state) {
  return copyable("Invitation link", tableLink(state, `#invitation=${state.invitation}`));
}

function isLocal() {
  return /^(localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/.test(location.hostname);
}

/**
 * @param {Table} state
 * @param {string} keys
 */
function tableLink({ table }, keys) {
  return `${(isLocal() && connection.address) || location.origin}/t/${table}${keys}`;
}

function reach() {
  const text =
    "Only this computer can open these links. For others on your network, start the server with " +
    "`--host 0.0.0.0`.";
  return isLocal() && !connection.address && h("p.note", {}, quoted(text));
}

/**
 * @param {string} label
 * @param {string} value
 */
function copyable(label, value) {
  const box = input({ value, readonly: true, focus: () => box.select() });
  const copy = async () => {
    box.select();
    // Browsers give `clipboard` only to secure pages, and one on a home network is not.
    if (navigator.clipboard) await navigator.clipboard.writeText(value);
    else document.execCommand("copy");
    fill(copier, "Copied");
    announce("Copied");
  };
  const copier = button("Copy", copy, { "data-main": true });
  return h("div.row.bottom", {}, field(label, box), copier);
}
