// What this browser remembers: its seats, its name, its theme and the puzzles that it has solved.

/**
 * @typedef {object} Visit
 * @property {string} [token]
 * @property {string} [invitation]
 * @property {string} [title] Only of a table at which this browser has a game to finish.
 * @property {string} [company]
 * @property {number} [time]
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

/** The latest first. */
export function unfinishedVisits() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + VISIT));
    const tables = keys.map((key) => key.slice((PREFIX + VISIT).length));
    const visits = tables.map((table) => ({ table, ...recallVisit(table) }));
    return visits.filter((visit) => visit.title).sort((a, b) => (b.time ?? 0) - (a.time ?? 0));
  } catch {
    return [];
  }
}
