// Names and counts as people read them.

/** @import { Fact, Seat, Table } from "./protocol.js" */

/** @type {[bot: string, name: string][]} */
export const BOTS = [
  ["skilled:easy", "Easy bot"],
  ["skilled:medium", "Medium bot"],
  ["skilled:1000ms", "Strong bot"],
  ["random", "Random bot"],
];
export const USUAL_BOT = "skilled:medium";

/**
 * Seats that would share a name get their numbers too.
 * @param {Seat[]} seats
 */
export function seatNames(seats) {
  const names = seats.map(({ kind, name }, seat) => {
    if (kind === "bot")
      return BOTS.find(([bot]) => bot === name)?.[1] ?? `Bot ${name ?? ""}`.trim();
    return name ?? `Player ${seat + 1}`;
  });
  const isShared = (/** @type {string} */ name) => names.indexOf(name) !== names.lastIndexOf(name);
  return names.map((name, seat) => (isShared(name) ? `${name} ${seat + 1}` : name));
}

/**
 * Engines know seats only by number: `Player 2`, `players 1 and 3`.
 * @param {string} text
 * @param {string[]} names
 */
export function withNames(text, names) {
  const mention = /\b[Pp]layer(?: (\d+)|s (\d+(?:, \d+)* and \d+))\b/g;
  return text.replace(mention, (whole, one, several) =>
    String(one ?? several).replace(/\d+/g, (number) => names[Number(number) - 1] ?? whole),
  );
}

/**
 * `inHand` reads `in hand`, and `row[1]` reads `row 1`.
 * @param {string} name
 */
export function spaced(name) {
  const parted = name.replace(/(\p{Ll})(\p{Lu})/gu, (_, a, b) => `${a} ${b.toLowerCase()}`);
  return parted.replaceAll("_", " ").replace(/\[(.*)\]$/, " $1");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string[]} items */
export function listed(items) {
  return new Intl.ListFormat("en-GB").format(items);
}

/** @param {Pick<Table, "status">} table */
export function hasEnded({ status }) {
  return !["waiting", "playing"].includes(status);
}

/**
 * Whether this browser decides for the seat.
 * @param {Seat | undefined} seat
 */
export function isPlayedHere(seat) {
  return Boolean(seat?.yours && !seat.stand_in);
}

/** @param {Fact[]} facts */
export function texts(facts) {
  return facts.map((fact) => fact.text).join(" ");
}

/** @param {string} text */
export function length(text) {
  return [...text].length;
}
