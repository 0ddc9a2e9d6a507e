//! The sizes that a game may have. `docs/reference/limits.md` states them for users.

pub const PLAYERS: usize = ruleplay_core::MAX_SEATS;
/// Cells that a `WHERE` cuts out of a grid count too.
pub const FIELDS: usize = 65_536;
/// In a game that reads `distanceFromSelectedToken`, which is a table of all pairs.
pub const FIELDS_WITH_DISTANCES: usize = 4_096;
pub const DECKS: usize = 4_096;
pub const CARDS: usize = 32_768;
pub const TOKEN_KINDS: usize = 255;
/// All `LIMIT`s together.
pub const TOKENS: usize = 1_000_000;
/// The members of a `NUMBER` range or a `NAMES` list.
pub const NUMBERS: usize = 1_024;
/// Of a variable or a deck that is declared with `[ ]`.
pub const ENTRIES: usize = 256;
/// The cards whose `ACTION`s can be under way at once. Each level is written out within the last.
pub const CARD_DEPTH: usize = 4;
/// The fields that a `SHAPE` covers.
pub const SHAPE_CELLS: usize = 64;
/// The sets that one query tries, with those of the queries within it.
pub const SETS: usize = 1_000_000;
/// What a search for melds or for the longest way may take.
pub const SEARCH_STEPS: usize = 10_000_000;
/// The positions that `REMEMBER` holds.
pub const POSITIONS: usize = 2_048;
/// How many `AFTER`s can be under way at once. Each needs room for a copy of the position.
pub const LOOK_AHEAD: usize = 8;
/// Declared attributes, each counted once for each player, field or card that has it.
pub const STARTING_VALUES: usize = 2_000_000;
/// The parts of each grid's `WHERE` times its cells, for all grids together.
pub const GRID_STEPS: u64 = 50_000_000;
pub const STATE_BYTES: usize = 64 << 20;

/// Values, operators and actions, once every `DEFINE` and `ACTION` is written out where it is used.
pub const PARTS: usize = 250_000;
/// How deep those parts nest.
pub const DEPTH: usize = 1_000;
/// What the passes may need of the stack, as they recurse that deep.
const STACK_BYTES: usize = 16 << 20;
/// The steps that one expression can take at worst. One that could take more has them counted in play.
pub const EXPRESSION_COST: u64 = 1_000_000_000;
/// The same with a `GROUP`, which is reckoned as the whole board but seldom comes near it. Go's
/// count of liberties on 19 by 19 is a third of this.
pub const GROUP_EXPRESSION_COST: u64 = 30 * EXPRESSION_COST;

/// Actions, dice and loop passes between two decisions.
pub const WORK: u32 = 1_000_000;
/// An action counts once more for each this many steps that it can take, or a loop of heavy
/// actions would run for hours before it is called endless.
pub const COST_PER_WORK: u64 = 20_000;

/// The events that are kept of one move. Any more are played, and not told.
pub const EVENTS: usize = 100_000;
/// The same, of a move that never ends.
pub const EVENTS_OF_ENDLESS_LOOP: usize = 100;
/// The steps spent on finding out whether one move gives its hidden draws away. Past them, the
/// draws stay hidden.
pub const DEDUCTION_STEPS: u64 = 500_000;

/// Runs a pass with enough stack for rules of any [`DEPTH`].
pub fn with_large_stack<T>(pass: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_BYTES, 2 * STACK_BYTES, pass)
}
