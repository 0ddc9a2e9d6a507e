//! The one shape of vector that the networks are made of.
//!
//! Every sum has a fixed order and none is fused, so all processors get the very same numbers.

use ruleplay_core::Rng;

pub const WIDTH: usize = 64;
const LANES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub struct Row(pub [f32; WIDTH]);

impl Row {
    pub const ZERO: Row = Row([0.0; WIDTH]);

    /// Evenly spread, with this standard deviation.
    pub fn random(spread: f32, rng: &mut Rng) -> Row {
        Row(std::array::from_fn(|_| (2.0 * fraction(rng) - 1.0) * 3_f32.sqrt() * spread))
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Row) {
        for at in 0..WIDTH {
            self.0[at] += other.0[at];
        }
    }

    #[inline(always)]
    pub fn add_times(&mut self, other: &Row, factor: f32) {
        for at in 0..WIDTH {
            self.0[at] += other.0[at] * factor;
        }
    }

    /// Goes this part of the way to another.
    #[inline(always)]
    pub fn approach(&mut self, goal: &Row, part: f32) {
        for at in 0..WIDTH {
            self.0[at] += (goal.0[at] - self.0[at]) * part;
        }
    }

    #[inline(always)]
    pub fn dot(&self, other: &Row) -> f32 {
        let mut sums = [0.0; LANES];
        for (own, other) in self.0.as_chunks::<LANES>().0.iter().zip(other.0.as_chunks::<LANES>().0)
        {
            for lane in 0..LANES {
                sums[lane] += own[lane] * other[lane];
            }
        }
        let [a, b, c, d, e, f, g, h] = sums;
        ((a + e) + (c + g)) + ((b + f) + (d + h))
    }

    /// The activation: what is below zero becomes zero.
    #[inline(always)]
    pub fn rectified(&self) -> Row {
        self.where_active(self)
    }

    /// Zero wherever `gate` is not above zero.
    #[inline(always)]
    pub fn where_active(&self, gate: &Row) -> Row {
        let mut kept = Row::ZERO;
        for at in 0..WIDTH {
            kept.0[at] = if gate.0[at] > 0.0 { self.0[at] } else { 0.0 };
        }
        kept
    }

    /// The places that are above zero, and how many there are.
    #[inline(always)]
    pub fn active(&self) -> ([u8; WIDTH], usize) {
        let (mut places, mut count) = ([0; WIDTH], 0);
        for at in 0..WIDTH {
            places[count % WIDTH] = at as u8;
            count += usize::from(self.0[at] > 0.0);
        }
        (places, count)
    }
}

/// From 0 up to 1.
#[inline]
pub fn fraction(rng: &mut Rng) -> f32 {
    (rng.next_u32() >> 8) as f32 / (1 << 24) as f32
}

/// Within 0.1% for `x` up to 0. A library's could differ between machines.
#[inline]
pub fn exponential(x: f32) -> f32 {
    let power = x.max(-60.0) * std::f32::consts::LOG2_E + 127.0;
    let (whole, rest) = (power as u32, power - (power as u32) as f32);
    f32::from_bits(whole << 23) * (1.0 + rest * (0.695_976 + rest * (0.224_940 + rest * 0.079_083)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_exponential_is_close() {
        for x in (0..500).map(|it| -it as f32 / 10.0) {
            assert!((super::exponential(x) / x.exp() - 1.0).abs() < 1e-3, "{x}");
        }
    }
}
