//! Random playouts of three games, written by hand on bit boards: the limit that
//! compiled rules are measured against. `bench/run` builds it for this very processor.
//!
//! `limit GAME GAMES` prints the seconds taken and the games that the first player won, as JSON.

use std::time::Instant;

/// A position, as the mover's pieces and the other player's.
type Board = (u64, u64);

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, game, games] = &arguments[..] else { panic!("usage: limit GAME GAMES") };
    let (games, mut random) = (games.parse().expect("a number of games"), Random(1));
    let started = Instant::now();
    let wins = match game.as_str() {
        "connect-four" => {
            (0..games).filter(|_: &u64| connect_four::first_wins(&mut random)).count()
        }
        "othello" => (0..games).filter(|_| othello::first_wins(&mut random)).count(),
        "crazy-eights" => (0..games).filter(|_| crazy_eights::first_wins(&mut random)).count(),
        _ => panic!("the games are connect-four, othello and crazy-eights"),
    };
    println!(r#"{{"seconds": {}, "wins": {wins}}}"#, started.elapsed().as_secs_f64());
}

/// A linear congruential generator, of which only the top bits are used.
struct Random(u64);

impl Random {
    fn one_of(&mut self, moves: u64) -> u64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        nth_bit(moves, ((self.0 >> 32) * u64::from(moves.count_ones())) >> 32)
    }
}

#[cfg(all(target_arch = "x86_64", target_feature = "bmi2"))]
#[allow(unsafe_code)]
fn nth_bit(bits: u64, rank: u64) -> u64 {
    // SAFETY: this is only compiled for processors that have the instruction.
    unsafe { std::arch::x86_64::_pdep_u64(1 << rank, bits) }
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "bmi2")))]
fn nth_bit(bits: u64, rank: u64) -> u64 {
    let rest = (0..rank).fold(bits, |rest, _| rest & (rest - 1));
    rest & rest.wrapping_neg()
}

/// A column is seven bits, the top one always clear, so that no line wraps round.
mod connect_four {
    use super::{Board, Random};

    const BOTTOM: u64 = 0x0408_1020_4081;
    const FIELDS: u64 = BOTTOM * 0x3f;

    pub fn moves((mine, theirs): Board) -> u64 {
        ((mine | theirs) + BOTTOM) & FIELDS
    }

    pub fn has_four(discs: u64) -> bool {
        let fours = [1, 6, 7, 8].map(|step| {
            let pairs = discs & discs >> step;
            pairs & pairs >> (2 * step)
        });
        fours[0] | fours[1] | fours[2] | fours[3] != 0
    }

    pub fn first_wins(random: &mut Random) -> bool {
        let mut board = (0, 0);
        for turn in 0..42 {
            board = (board.1, board.0 | random.one_of(moves(board)));
            if has_four(board.1) {
                return turn % 2 == 0;
            }
        }
        false
    }
}

/// The four axes are lanes of an array, which the compiler puts in one vector.
mod othello {
    use std::array::from_fn;

    use super::{Board, Random};

    pub const START: Board = (0x0000_0008_1000_0000, 0x0000_0010_0800_0000);
    const STEPS: [u64; 4] = [1, 8, 7, 9];
    const INNER: u64 = 0x7e7e_7e7e_7e7e_7e7e;
    const FLIPPABLE: [u64; 4] = [INNER, u64::MAX, INNER, INNER];

    /// For each axis, the runs of `theirs` that start beside `from`, by doubling.
    #[inline(always)]
    fn runs(from: u64, theirs: u64, shift: impl Fn(u64, u64) -> u64) -> [u64; 4] {
        from_fn(|axis| {
            let (step, open) = (STEPS[axis], theirs & FLIPPABLE[axis]);
            let pairs = open & shift(open, step);
            let mut run = open & shift(from, step);
            run |= open & shift(run, step);
            run |= pairs & shift(run, 2 * step);
            run | (pairs & shift(run, 2 * step))
        })
    }

    #[inline(always)]
    fn both_ways(from: u64, theirs: u64) -> [[u64; 4]; 2] {
        [runs(from, theirs, |bits, by| bits << by), runs(from, theirs, |bits, by| bits >> by)]
    }

    #[inline(always)]
    pub fn moves((mine, theirs): Board) -> u64 {
        let [up, down] = both_ways(mine, theirs);
        let ends: [u64; 4] = from_fn(|axis| up[axis] << STEPS[axis] | down[axis] >> STEPS[axis]);
        ends.into_iter().fold(0, |all, it| all | it) & !(mine | theirs)
    }

    #[inline(always)]
    pub fn after((mine, theirs): Board, disc: u64) -> Board {
        let [up, down] = both_ways(disc, theirs);
        let closed = |run: u64, end: u64| run & u64::from(end & mine != 0).wrapping_neg();
        let flips: [u64; 4] = from_fn(|axis| {
            closed(up[axis], up[axis] << STEPS[axis])
                | closed(down[axis], down[axis] >> STEPS[axis])
        });
        let flips = flips.into_iter().fold(0, |all, it| all | it);
        (theirs ^ flips, mine | flips | disc)
    }

    pub fn first_wins(random: &mut Random) -> bool {
        let (mut board, mut is_first, mut passes) = (START, true, 0);
        while passes < 2 {
            (board, passes) = match moves(board) {
                0 => ((board.1, board.0), passes + 1),
                moves => (after(board, random.one_of(moves)), 0),
            };
            is_first = !is_first;
        }
        let (first, second) = if is_first { board } else { (board.1, board.0) };
        first.count_ones() > second.count_ones()
    }
}

/// For two players. A card is a bit, 13 to a suit, and the stock is a set to draw from at random.
mod crazy_eights {
    use super::Random;

    const SUIT: u64 = (1 << 13) - 1;
    const ACES: u64 = 1 | 1 << 13 | 1 << 26 | 1 << 39;
    const EIGHTS: u64 = ACES << 7;
    /// The move that is no card.
    const DRAW: u64 = 1 << 52;

    fn suit(card: u64) -> u64 {
        SUIT << (card.trailing_zeros() / 13 * 13)
    }

    fn rank(card: u64) -> u64 {
        ACES << (card.trailing_zeros() % 13)
    }

    pub fn first_wins(random: &mut Random) -> bool {
        let ([first, second], _) = play(random);
        first.count_ones() < second.count_ones()
    }

    /// The hands at the end, and the number of decisions.
    #[inline(always)]
    pub fn play(random: &mut Random) -> ([u64; 2], u32) {
        let (mut stock, mut hands) = (DRAW - 1, [0; 2]);
        for dealt in 0..10 {
            let card = random.one_of(stock);
            (stock, hands[dealt / 5]) = (stock ^ card, hands[dealt / 5] | card);
        }
        let top = random.one_of(stock & !EIGHTS);
        let (mut fitting, mut mover, mut passes, mut decisions) =
            (suit(top) | rank(top) | EIGHTS, 0, 0, 0);
        stock ^= top;
        loop {
            let moves = hands[mover] & fitting | if stock == 0 { 0 } else { DRAW };
            decisions += u32::from(moves != 0);
            match if moves == 0 { 0 } else { random.one_of(moves) } {
                0 => passes += 1,
                DRAW => {
                    let card = random.one_of(stock);
                    (stock, hands[mover]) = (stock ^ card, hands[mover] | card);
                    continue;
                }
                card => {
                    let is_wild = card & EIGHTS != 0;
                    let wanted = if is_wild { random.one_of(ACES) } else { card };
                    (fitting, passes) = (suit(wanted) | rank(card) | EIGHTS, 0);
                    (hands[mover], decisions) =
                        (hands[mover] ^ card, decisions + u32::from(is_wild));
                }
            }
            if hands[mover] == 0 || passes == 2 {
                return (hands, decisions);
            }
            mover ^= 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn each(moves: u64) -> impl Iterator<Item = u64> {
        (0..moves.count_ones()).map(move |rank| nth_bit(moves, rank.into()))
    }

    #[test]
    fn connect_four_has_the_known_counts() {
        fn count(board: Board, depth: u32) -> u64 {
            let next = |disc| count((board.1, board.0 | disc), depth - 1);
            match depth {
                0 => 1,
                _ if connect_four::has_four(board.1) => 0,
                _ => each(connect_four::moves(board)).map(next).sum(),
            }
        }
        assert_eq!(count((0, 0), 8), 5_673_234);
    }

    #[test]
    fn othello_has_the_known_counts() {
        fn count(board: Board, depth: u32) -> u64 {
            let next = |disc| count(othello::after(board, disc), depth - 1);
            if depth == 0 { 1 } else { each(othello::moves(board)).map(next).sum() }
        }
        assert_eq!(count(othello::START, 8), 390_216);
    }

    #[test]
    fn crazy_eights_lasts_as_long_as_the_bundled_game() {
        let (mut random, games) = (Random(1), 50_000);
        let decisions: u32 = (0..games).map(|_| crazy_eights::play(&mut random).1).sum();
        // By `ruleplay playtest crazy-eights --games 3000000`.
        assert!((f64::from(decisions) / f64::from(games) - 86.28).abs() < 0.3);
    }
}
