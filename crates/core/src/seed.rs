//! Where all of a game's chance comes from.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::Rng;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Seed {
    /// For runs that are to be fast and easy to repeat. A few draws give it away.
    Number(u64),
    /// For games that people play. No draw tells anything of another.
    Key([u8; 32]),
}

impl Seed {
    /// The game's rolls and shuffles.
    #[inline]
    pub fn chance(self) -> Rng {
        self.stream(0)
    }

    /// The choices of its random seats.
    #[inline]
    pub fn choices(self) -> Rng {
        self.stream(1)
    }

    /// One of its independent streams. Numbers 0 and 1 are taken, above.
    #[inline]
    pub fn stream(self, number: u64) -> Rng {
        match self {
            Seed::Number(seed) => Rng::stream(seed, number),
            Seed::Key(key) => Rng::keyed(key, number),
        }
    }
}

impl Default for Seed {
    fn default() -> Seed {
        Seed::Number(0)
    }
}

impl From<u64> for Seed {
    #[inline]
    fn from(number: u64) -> Seed {
        Seed::Number(number)
    }
}

impl FromStr for Seed {
    type Err = String;

    fn from_str(text: &str) -> Result<Seed, String> {
        if text.len() == 64 && text.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            let byte = |at: usize| u8::from_str_radix(&text[2 * at..][..2], 16);
            return Ok(Seed::Key(std::array::from_fn(|at| byte(at).expect("they are digits"))));
        }
        text.parse().map(Seed::Number).map_err(|_| {
            let most = u64::MAX;
            format!("a seed is a whole number up to {most}, or a key of 64 hexadecimal digits")
        })
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Seed::Number(number) => number.fmt(f),
            Seed::Key(key) => key.iter().try_for_each(|byte| write!(f, "{byte:02x}")),
        }
    }
}

/// A key stays out of logs and panics.
impl fmt::Debug for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Seed::Number(number) => number.fmt(f),
            Seed::Key(_) => f.write_str("Key(..)"),
        }
    }
}

/// A number as a number, and a key as its digits.
impl Serialize for Seed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Seed::Number(number) => serializer.serialize_u64(number),
            Seed::Key(_) => serializer.collect_str(self),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: &str = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f";

    /// The first values are RFC 8439's, appendix A.1. The others come from OpenSSL's ChaCha20 and
    /// a Python model of the method in the docs.
    #[test]
    fn the_streams_of_a_key_never_change() {
        let mut rng = Seed::Key([0; 32]).chance();
        assert_eq!([rng.next_u32(), rng.next_u32()], [0xade0_b876, 0x903d_f1a0]);
        let key: Seed = KEY.parse().unwrap();
        let mut rng = key.chance();
        assert_eq!([rng.next_u32(), rng.next_u32()], [2100034873, 1780073945]);
        assert_eq!([(); 6].map(|()| rng.between(1, 6)), [3, 2, 3, 5, 2, 4]);
        let mut cards = [0, 1, 2, 3, 4, 5, 6, 7];
        rng.shuffle(&mut cards);
        assert_eq!(cards, [5, 6, 0, 3, 1, 2, 4, 7]);
        assert_eq!(key.choices().next_u32(), 49390639);
    }

    #[test]
    fn every_bit_of_a_key_counts() {
        let first_draws = |key| {
            let mut rng = Seed::Key(key).chance();
            [rng.next_u32(), rng.next_u32()]
        };
        let with_bit = |bit: usize| std::array::from_fn(|at| u8::from(at == bit / 8) << (bit % 8));
        let all = std::collections::BTreeSet::from_iter((0..=256).map(with_bit).map(first_draws));
        assert_eq!(all.len(), 257);
    }

    #[test]
    fn a_seed_reads_back_and_a_key_stays_out_of_logs() {
        for text in ["0", "18446744073709551615", KEY] {
            assert_eq!(text.parse::<Seed>().unwrap().to_string(), text);
        }
        assert_eq!(KEY.to_uppercase().parse::<Seed>(), KEY.parse());
        for text in ["", "-1", "18446744073709551616", &KEY[1..], &KEY.replace("1f", "é")] {
            assert!(text.parse::<Seed>().is_err(), "{text}");
        }
        let key: Seed = KEY.parse().unwrap();
        assert_eq!(format!("{key:?} {:?}", key.chance()), "Key(..) Rng(keyed)");
    }
}
