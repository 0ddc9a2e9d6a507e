// What this browser remembers: its seats, its name, its preferences and the puzzles that it has solved.

/** @import { Summary } from "./protocol.js" */

/**
 * @typedef {object} Visit
 * @property {string} [token]
 * @property {string} [invitation]
 * @property {Summary} [summary] As the lobby last saw it.
 * @property {number} [peeked] When that was.
 * @property {number} [time] When this browser was last at it.
 */

const PREFIX = "ruleplay.";
const VISIT = "table.";

/** Stands in where the browser forbids storage, until the page is closed. */
const fallback = new Map();

/** @param {string} key */
export function recall(key) {
  try {
    return fallback.get(key) ?? JSON.parse(localStorage.getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function remember(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    fallback.set(key, value);
  }
}

/**
 * @param {string} table
 * @returns {Visit}
 */
export function recallVisit(table) {
  return recall(VISIT + table) ?? {};
}

/**
 * @param {string} table
 * @param {Visit} news
 */
export function rememberVisit(table, news) {
  remember(VISIT + table, { ...recallVisit(table), ...news });
}

/**
 * A mark stays, so that the lobby does not bring it back as another table's rematch.
 * @param {string} table
 */
export function forgetVisit(table) {
  remember(VISIT + table, { time: Date.now() });
}

/**
 * The keys of a table also fit the one that follows it.
 * @param {string} table
 * @param {string} next
 */
export function passKeysOn(table, next) {
  const { token, invitation } = { ...recallVisit(table), ...recallVisit(next) };
  rememberVisit(next, { token, invitation, time: Date.now() });
}

/** Those at which this browser may hold a seat, the latest first. */
export function seatedVisits() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + VISIT));
    const tables = keys.map((key) => key.slice((PREFIX + VISIT).length));
    const visits = tables.map((table) => ({ table, ...recallVisit(table) }));
    return visits.filter((visit) => visit.token).sort((a, b) => (b.time ?? 0) - (a.time ?? 0));
  } catch {
    return [];
  }
}
