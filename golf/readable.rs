//! The readable twin of `golfed.rs`: the same method, step for step, with names and reasons.
//! It takes moves (`^V<>`) as its argument, and prints whether they win on the standard level.

/// The grid is a ring of cells, stored column by column: row `r` of column `c` is cell
/// `24 + 8 * c + r`. Each column's eighth cell, and all cells below 24, are the edge.
const RING: usize = 127;
const FIRST_CELL: usize = 24;
const COLUMN: usize = 8;

/// Where each thing starts. Its index here is its code: 0 to 2 are the nouns baba, flag and rock,
/// 3 to 5 the properties win, you and push, 6 to 8 the three `is`, and 9 to 11 the entities. All
/// from 11 on are rocks.
const START: &[u8] = b"#%!531)+-CcRSTY]aeimrst";
const BABA: usize = 9;
const FLAG: usize = 10;
const ROCK: usize = 11;

/// So far above the other codes that one comparison tests for an empty cell that is no edge.
const EMPTY: usize = 21;

/// What the rules say of an entity: a bit for the code of each word that follows its `is`.
const SWAPS: usize = 0b111;
const WIN: usize = 1 << 3;
const YOU: usize = 1 << 4;
const PUSH: usize = 1 << 5;

/// Divided by a move's inverted byte, this gives the step against that move, modulo the ring:
/// 1 for `^`, -1 for `V`, 8 for `<` and -8 for `>`. Those four quotients have the bit [`YOU`], and
/// that of [`SETTLE`] does not. A search found the number.
const STEPS: usize = 5_673_142_995;

/// Each turn settles the move before it, so this one is added to settle the last. Nobody moves.
const SETTLE: &str = ".";

fn main() {
    let mut grid = [EMPTY; RING];
    for (index, &cell) in START.iter().enumerate() {
        grid[usize::from(cell)] = index.min(ROCK);
    }
    let moves = std::env::args().nth(1).expect("the moves, as one argument") + SETTLE;

    // A win is never taken back, so only a loss has to end the loop.
    let mut won = false;
    for symbol in moves.bytes() {
        if !turn(&mut grid, STEPS / usize::from(!symbol), &mut won) {
            break;
        }
    }
    print!("{won}");
}

/// What the rules say of each code. Three cells that start with no noun mark a code that nothing
/// has, and three that end with no word set a bit that nothing tests.
fn read_rules(grid: &[usize; RING]) -> [usize; EMPTY + BABA + 1] {
    let mut rules = [0; _];
    for step in [1, COLUMN] {
        for cell in step..RING - step {
            let is_operator = grid[cell] / 3 == 2;
            if is_operator {
                rules[grid[cell - step] + BABA] |= 1 << grid[cell + step];
            }
        }
    }
    rules
}

/// Settles the grid and plays a move, in one pass. Returns whether anything was you.
///
/// The ring's length is prime, so steps of `back` visit every cell once. They go along each line
/// against the move, which is the foremost first, and no cell changes before it is visited.
fn turn(grid: &mut [usize; RING], back: usize, won: &mut bool) -> bool {
    let rules = read_rules(grid);
    let mut cell = 0;
    // The empty cell into which a push from here would go, or 0 if there is none.
    let mut gap = 0;
    // The rules for the cell ahead; but the bit for you stays once it is set.
    let mut ahead = 0;
    for _ in 0..RING {
        cell = (cell + back) % RING;

        // The level has each noun once, so a noun starts two rules at most, and `A is A` is not
        // among them. What is you and win has therefore no swap, and one test after it is enough.
        let swaps = rules[grid[cell]] & SWAPS;
        grid[cell] = [grid[cell], BABA, FLAG, BABA, ROCK, BABA, FLAG][swaps];
        let now = rules[grid[cell]];
        *won |= now & (YOU | WIN) == YOU | WIN;

        if now & back & YOU != 0 {
            *won |= gap == 0 && ahead & WIN != 0;
            while gap != 0 && gap != cell {
                let behind = (gap + back) % RING;
                grid.swap(gap, behind);
                gap = behind;
            }
        }

        let is_text = grid[cell] < BABA;
        if !is_text && now & PUSH == 0 {
            gap = 0;
        }
        let is_edge = cell < FIRST_CELL || cell % COLUMN == COLUMN - 1;
        if grid[cell] == EMPTY && !is_edge {
            gap = cell;
        }
        ahead = ahead & YOU | now;
    }
    ahead & YOU != 0
}
