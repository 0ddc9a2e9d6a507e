// The shapes of the studio's answers, which `crates/studio` gives, and what a home must provide.

/** @import { Child } from "../dom.js" */
/** @import { Options, Problem, Scene, Setting, Table } from "../protocol.js" */
/** @import { Bench } from "./bench.js" */
/** @import { Connect } from "./lane.js" */

/** @typedef {{ text: string, version: string }} Saved */
/** @typedef {{ time: number, text: string }} Version */

/**
 * @typedef {object} Home Where files are kept and engines run: a server's folder, or the browser.
 * @property {string} id
 * @property {string} place As in "Your work is saved …".
 * @property {number} workers How many lanes a long playtest is shared among.
 * @property {number} effort The usual one of a report.
 * @property {Connect} connect
 * @property {() => Promise<{ name: string, time: number | null }[]>} list
 * @property {(name: string) => Promise<Saved | null>} read
 * @property {(name: string, text: string, base: string | null) => Promise<string | null>} write
 *   Gives the new version, or `null` if the file is there and is not the version `base`.
 * @property {(name: string, file: Blob, replaces: boolean) => Promise<boolean>} attach
 *   A sheet or an image. Gives whether the file now has these bytes.
 * @property {(name: string, text: string) => Promise<unknown>} keep
 * @property {(name: string) => Promise<Version[]>} versions The latest first.
 * @property {(name: string) => Promise<unknown>} [remove]
 * @property {(bench: Bench, game: Game) => Promise<Child>} sharing
 */

/**
 * @typedef {object} Setup
 * @property {string} name
 * @property {string} text
 * @property {number | null} [players]
 * @property {Options} [options]
 * @property {string | null} [rival]
 */

/**
 * @typedef {object} Game
 * @property {Setup} setup It needs no other file.
 * @property {string} title
 * @property {string} about
 * @property {number} players
 * @property {number} min_players
 * @property {number} max_players
 * @property {boolean} chance
 * @property {boolean} hidden_information
 * @property {Setting[]} settings
 * @property {Options} options
 * @property {[name: string, text: string][]} rivals
 * @property {Record<string, string>} images The hash of each.
 * @property {Problem[]} problems
 */

/** @typedef {{ seed: string, moves: string[] }} Played */

/**
 * @typedef {Pick<Table, "status" | "to_move" | "moves_played" | "legal" | "scene" | "stay_ms"
 *   | "results" | "problem" | "log" | "log_from"> & { movers: number[],
 *   beats: { scene: Scene, stay_ms: number }[], line: number | null, position: string | null,
 *   trace: string | null }} Position
 */

export {};
