//! The generator behind all chance. Its output is a stored format: a seed must repeat its game in
//! every later release.

use std::fmt;

use rand_chacha::ChaCha20Rng;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng as _, SeedableRng};

use crate::dice::{Dice, Script};

/// PCG32 on one fixed stream, or ChaCha20 for a [`Seed::Key`](crate::Seed::Key).
#[derive(Clone, PartialEq, Eq)]
#[repr(C)]
pub struct Rng {
    /// PCG32's state. It is the first word, so that compiled games can step it in place.
    state: u64,
    source: Option<Box<Source>>,
}

/// What draws in place of PCG32.
#[derive(Clone, PartialEq, Eq)]
#[allow(clippy::large_enum_variant, reason = "it is boxed as a whole")]
enum Source {
    Cipher(ChaCha20Rng),
    Script(Script),
}

impl Rng {
    /// One step is `state * MULTIPLIER + INCREMENT`.
    pub const MULTIPLIER: u64 = 6_364_136_223_846_793_005;
    pub const INCREMENT: u64 = 1_442_695_040_888_963_407;

    /// The rolls and shuffles of the game with this seed.
    #[inline]
    pub fn chance(seed: u64) -> Rng {
        Rng::stream(seed, 0)
    }

    /// The choices of the random seats in the game with this seed.
    #[inline]
    pub fn choices(seed: u64) -> Rng {
        Rng::stream(seed, 1)
    }

    /// One of a seed's independent streams. Numbers 0 and 1 are taken, above.
    #[inline]
    pub fn stream(seed: u64, number: u64) -> Rng {
        Rng { state: split_mix(seed, number), source: None }
    }

    pub(crate) fn keyed(key: [u8; 32], stream: u64) -> Rng {
        let mut cipher = ChaCha20Rng::from_seed(key);
        cipher.set_stream(stream);
        Rng { state: 0, source: Some(Box::new(Source::Cipher(cipher))) }
    }

    /// Its first events have these outcomes. Any later ones are random, so that the step ends.
    pub fn scripted(outcomes: &[i64]) -> Rng {
        let script = Script { taken: outcomes.to_vec(), used: 0, pending: None };
        Rng { source: Some(Box::new(Source::Script(script))), ..Rng::chance(0) }
    }

    /// The first event for which a scripted generator had no outcome.
    pub fn pending(&self) -> Option<Dice> {
        if let Source::Script(script) = self.source.as_deref()? { script.pending } else { None }
    }

    /// The outcomes that a scripted generator was given.
    pub fn script(&self) -> &[i64] {
        if let Some(Source::Script(script)) = self.source.as_deref() { &script.taken } else { &[] }
    }

    /// For a step that is played again from its results: a scripted generator notes the outcomes that
    /// give this total. Any other only moves on.
    pub fn note_roll(&mut self, dice: Dice, total: i64) {
        match self.source.as_deref_mut() {
            Some(Source::Script(script)) => script.add_roll(dice, total),
            _ => _ = self.next_u32(),
        }
    }

    /// The same, for a shuffle of items that are all different.
    pub fn note_shuffle(&mut self, before: &[u32], after: &[u32]) {
        match self.source.as_deref_mut() {
            Some(Source::Script(script)) => script.add_shuffle(before, after),
            _ => _ = self.next_u32(),
        }
    }

    /// All that there is to a [plain](Rng::is_plain) one, for [`Rng::resumed`].
    pub fn position(&self) -> u64 {
        self.state
    }

    pub fn resumed(position: u64) -> Rng {
        Rng { state: position, source: None }
    }

    /// Whether it is PCG32 alone, which compiled games can step.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.source.is_none()
    }

    /// A fast generator, seeded with the next two draws.
    pub fn fork(&mut self) -> Rng {
        Rng::chance(u64::from(self.next_u32()) | u64::from(self.next_u32()) << 32)
    }

    #[inline]
    pub fn next_u32(&mut self) -> u32 {
        self.below(0)
    }

    /// A number in `0..bound`, each with exactly the same chance. A `bound` of 0 stands for 2³².
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        match &mut self.source {
            None => lemire(bound, || step(&mut self.state)),
            Some(source) => source.below(&mut self.state, bound),
        }
    }

    /// The total of dice whose faces are 32-bit numbers.
    #[inline]
    pub fn roll(&mut self, dice: Dice) -> i64 {
        if let Some(Source::Script(script)) = self.source.as_deref_mut()
            && dice.is_one_event()
            && let Some(total) = script.outcome(dice)
        {
            return total;
        }
        (0..dice.count).map(|_| i64::from(self.between(dice.low as i32, dice.high as i32))).sum()
    }

    /// A number in `low..=high`.
    #[inline]
    pub fn between(&mut self, low: i32, high: i32) -> i32 {
        let span = high.wrapping_sub(low).wrapping_add(1);
        low.wrapping_add(self.below(span as u32) as i32)
    }

    /// From the last item down.
    #[inline]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        match &mut self.source {
            None => fisher_yates(items, |bound| lemire(bound, || step(&mut self.state))),
            Some(source) => fisher_yates(items, |bound| source.below(&mut self.state, bound)),
        }
    }
}

impl fmt::Debug for Rng {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.source.as_deref() {
            None => write!(f, "Rng({})", self.state),
            Some(Source::Cipher(_)) => f.write_str("Rng(keyed)"),
            Some(Source::Script(script)) => write!(f, "Rng({:?})", script.taken),
        }
    }
}

#[inline]
fn step(state: &mut u64) -> u32 {
    let mut pcg = Pcg32::from_state(*state, Rng::INCREMENT >> 1);
    let drawn = pcg.next_u32();
    *state = pcg.state();
    drawn
}

impl Source {
    #[cold]
    #[inline(never)]
    fn below(&mut self, state: &mut u64, bound: u32) -> u32 {
        match self {
            Source::Cipher(cipher) => lemire(bound, || cipher.next_u32()),
            Source::Script(script) => {
                let die = Dice { count: 1, low: 0, high: bound.wrapping_sub(1).into() };
                script.outcome(die).map_or_else(|| lemire(bound, || step(state)), |it| it as u32)
            }
        }
    }
}

#[inline]
fn lemire(bound: u32, mut draw: impl FnMut() -> u32) -> u32 {
    if bound == 0 {
        return draw();
    }
    loop {
        let product = u64::from(draw()) * u64::from(bound);
        let low = product as u32;
        if low >= bound || low >= bound.wrapping_neg() % bound {
            return (product >> 32) as u32;
        }
    }
}

#[inline]
fn fisher_yates<T>(items: &mut [T], mut below: impl FnMut(u32) -> u32) {
    for last in (1..items.len()).rev() {
        items.swap(last, below(last as u32 + 1) as usize);
    }
}

/// The seed of game number `index` in a run. It has 53 bits, which every JSON reader keeps whole.
#[inline]
pub fn game_seed(run_seed: u64, index: u64) -> u64 {
    split_mix(run_seed, index) >> 11
}

/// Output number `index` of SplitMix64. The seed is mixed first, so near seeds share no outputs.
#[inline]
fn split_mix(seed: u64, index: u64) -> u64 {
    const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |mut z: u64| {
        z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    };
    mix(mix(seed).wrapping_add(index.wrapping_add(1).wrapping_mul(GOLDEN_GAMMA)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected values come from a separate Python model of the method in the docs.
    #[test]
    fn the_streams_never_change() {
        let mut rng = Rng::chance(1);
        assert_eq!([rng.next_u32(), rng.next_u32()], [3958558715, 2283188026]);
        assert_eq!([(); 6].map(|()| rng.between(1, 6)), [3, 6, 3, 2, 1, 6]);
        let mut cards = [0, 1, 2, 3, 4, 5, 6, 7];
        rng.shuffle(&mut cards);
        assert_eq!(cards, [1, 5, 7, 3, 4, 6, 0, 2]);
        assert_eq!(Rng::choices(1).next_u32(), 3342685420);
        assert_eq!(game_seed(1, 2), 3947710474051195);
    }

    #[test]
    fn noted_results_come_again_from_the_script() {
        let dice = [(1, 4, 4), (1, -2, 9), (3, 1, 6), (500, 1, 6)];
        let dice = dice.map(|(count, low, high)| Dice { count, low, high });
        let step = |rng: &mut Rng| {
            let mut cards = [5, 9, 2, 7, 3];
            rng.shuffle(&mut cards);
            (cards, dice.map(|it| rng.roll(it)))
        };
        for seed in 0..20 {
            let ((cards, totals), mut noted) = (step(&mut Rng::chance(seed)), Rng::scripted(&[]));
            noted.note_shuffle(&[5, 9, 2, 7, 3], &cards);
            dice.iter().zip(totals).for_each(|(&dice, total)| noted.note_roll(dice, total));
            let mut again = Rng::scripted(noted.script());
            assert_eq!((step(&mut again), again.pending()), ((cards, totals), None));
        }
    }

    #[test]
    fn a_large_bound_has_no_bias() {
        // Without rejection, multiples of 3 would come up half the time.
        let mut rng = Rng::chance(7);
        let multiples = (0..30_000).filter(|_| rng.below(3 << 30).is_multiple_of(3)).count();
        assert!((9_600..10_400).contains(&multiples), "{multiples}");
    }

    #[test]
    fn the_widest_range_takes_one_draw() {
        let (mut rng, mut twin) = (Rng::chance(3), Rng::chance(3));
        assert_eq!(rng.between(i32::MIN, i32::MAX), i32::MIN.wrapping_add(twin.next_u32() as i32));
        assert_eq!(rng, twin);
    }
}
