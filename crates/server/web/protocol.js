// The shapes of what the server sends, as docs/reference/protocol.md describes them.

/**
 * @typedef {object} Problem
 * @property {"error" | "warning"} severity
 * @property {string} message
 * @property {string | null} file
 * @property {number | null} line
 * @property {number | null} column
 * @property {[string, string, string] | null} excerpt
 * @property {string[]} hints
 */

/** @typedef {Record<string, number | boolean | string>} Options */

/**
 * @typedef {object} Setting
 * @property {string} name
 * @property {string | null} caption
 * @property {"number" | "yes_or_no" | "word"} kind
 * @property {number | null} [least]
 * @property {number | null} [most]
 * @property {string[]} [words]
 * @property {Options[string]} usual
 */

/**
 * @typedef {object} Game
 * @property {string} id
 * @property {boolean} own
 * @property {string} version
 * @property {string} engine
 * @property {string} title
 * @property {string} summary
 * @property {string} about
 * @property {boolean} playable
 * @property {number} min_players
 * @property {number} max_players
 * @property {boolean} chance
 * @property {boolean} hidden_information
 * @property {boolean} takes_decks
 * @property {Options} options
 * @property {Setting[]} settings
 * @property {Record<string, string>} images
 * @property {Problem[]} problems
 */

/**
 * @typedef {object} Deck
 * @property {string} id
 * @property {boolean} own
 * @property {string} version
 * @property {string} title
 * @property {string | null} edition
 * @property {string} text
 * @property {Options} needs
 * @property {Problem[]} problems
 */

/** @typedef {{ games: Game[], decks: Deck[] }} Lobby */
/** @typedef {{ id: string } | { text: string }} DeckChoice */
/** @typedef {{ game: string, players?: number, options?: Options, decks?: DeckChoice[] }} Setup */

/**
 * @typedef {object} Seat
 * @property {"open" | "person" | "bot"} kind
 * @property {string | null} name
 * @property {boolean} present
 * @property {boolean} yours
 * @property {string | null} stand_in
 * @property {"resign" | "timeout" | null} forfeit
 */

/** @typedef {{ move: number, kind: string, text: string }} LogEntry */

/** @typedef {{ scene: Scene, stay_ms: number, reveals: boolean }} Beat */

/**
 * @typedef {Pick<Table, "game" | "title" | "puzzle" | "seats" | "status" | "moves_played"
 *   | "to_move" | "results" | "reason" | "next"> & { created: string }} Summary
 */

/**
 * @typedef {object} Table
 * @property {string} table
 * @property {string} game
 * @property {string} title
 * @property {string} about
 * @property {Options} options
 * @property {Setting[]} settings
 * @property {Record<string, string>} versions
 * @property {boolean} puzzle
 * @property {string | null} invitation
 * @property {Seat[]} seats
 * @property {number} spectators
 * @property {number | null} viewer
 * @property {"waiting" | "playing" | "over" | "stuck" | "fault"} status
 * @property {number} position
 * @property {number} moves_played
 * @property {number | null} to_move
 * @property {string[]} legal
 * @property {boolean} take_back
 * @property {number | null} stalls_in_ms
 * @property {{ seconds: number, left_ms: number | null } | null} clock
 * @property {("win" | "draw" | "loss")[] | null} results
 * @property {string | null} reason
 * @property {Problem | null} problem
 * @property {string | null} next
 * @property {number} log_from
 * @property {LogEntry[]} log
 * @property {Beat[]} beats
 * @property {Scene} scene
 * @property {number} stay_ms
 */

/**
 * @typedef {object} Scene
 * @property {Player[]} players
 * @property {number | null} viewer
 * @property {number | null} to_move
 * @property {string | null} prompt
 * @property {string | null} result
 * @property {{ kind: string, text: string }[]} log
 * @property {Board[]} boards
 * @property {Panel[]} panels
 * @property {Button[]} buttons
 * @property {{ layers: { path: string, fill: string }[] }[]} art
 * @property {boolean} large_cards
 * @property {number} steps
 */

/** @typedef {{ name: string, colour: string, mark: string }} Player */
/** @typedef {{ id: string, label: string, moves: string[] }} Handle */
/** @typedef {{ name: string, text: string, colour: string | null, parts?: Fact[] }} Fact */
/** @typedef {"up" | "down" | "left" | "right"} Arrow */

/**
 * @typedef {Handle & { text: string, colour: string | null, arrow: Arrow | null,
 *   group: string | null, number: number | null }} Button
 */

/**
 * @typedef {object} Board
 * @property {string} title
 * @property {"squares" | "floor" | "hexes" | "tiles" | "points"} ground
 * @property {string | null} colour
 * @property {string[]} columns
 * @property {string[]} rows
 * @property {Spot[]} spots
 * @property {{ kind: "path" | "one_way" | "arrow", from: number, to: number }[]} links
 * @property {Piece[]} pieces
 * @property {{ seat: number, points: [number, number][] }[]} sides
 * @property {boolean} has_gravity
 */

/**
 * @typedef {Handle & { x: number, y: number, name: string, caption: string | null,
 *   colour: string | null, seat: number | null, values: Fact[], constants: Fact[],
 *   marked: boolean, decisive: boolean, is_route: boolean }} Spot
 */

/**
 * @typedef {{ kind: "disc", symbol: string | null, image: string | null }
 *   | { kind: "word", text: string, lit: boolean }
 *   | { kind: "art", index: number } | { kind: "card", face: Face | null }} Figure
 */

/**
 * @typedef {Handle & { spot: number, figure: Figure, colour: string, seat: number | null,
 *   values: Fact[], marked: boolean }} Piece
 */

/**
 * @typedef {Handle & { title: string, seat: number | null, facts: Fact[],
 *   dice: { name: string, value: number }[], gauge: Gauge | null, piles: Pile[], tape: Byte[],
 *   routines: Routine[] }} Panel
 */

/** @typedef {{ name: string, left: number, full: number }} Gauge */
/** @typedef {"hand" | "row" | "tableau" | "stack" | "discards"} Role */
/** @typedef {"stack" | "fan" | "spread"} Lay */
/** @typedef {Handle & { name: string, role: Role, lay: Lay, cards: Card[] }} Pile */
/** @typedef {Handle & { face: Face | null, marked: boolean, copies: number }} Card */
/** @typedef {Handle & { value: number, live: boolean, carets: number[], marked: boolean }} Byte */
/** @typedef {{ key: string, code: string, live: boolean, running: number | null }} Routine */

/**
 * @typedef {object} Face
 * @property {string | null} name
 * @property {string[]} index
 * @property {string | null} caption
 * @property {Fact[]} values
 * @property {string | null} colour
 * @property {[number, number][]} shape
 * @property {Fact[]} edges
 * @property {string | null} image
 */

export const SOCKET = "/api/v1/socket";
export const TABLES = "/api/v1/tables";
