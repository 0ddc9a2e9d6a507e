//! Byte formats that keep stored states small.

/// A key up to this long is stored as it is, since packing would cost more time than it is worth.
const LONGEST_PLAIN_KEY: usize = 32;

/// Stores a long key as its difference from the key of the start: most of a large position never
/// changes. Different keys stay different, so packed keys can be hashed and compared.
///
/// The format is the key's length and then, for each word of eight bytes that differs, the number of
/// equal words before it, a mask of its bytes that differ, and their differences.
pub(super) struct Packer {
    start: Vec<u64>,
}

impl Packer {
    /// Gives none for a game whose keys are short.
    pub fn for_start(key: &[u8]) -> Option<Packer> {
        (key.len() > LONGEST_PLAIN_KEY).then(|| Packer { start: key.chunks(8).map(word).collect() })
    }

    pub fn pack(&self, key: &[u8], packed: &mut Vec<u8>) {
        packed.clear();
        put_number(packed, key.len());
        let (mut equal_words, (words, rest)) = (0, key.as_chunks());
        let words = words.iter().map(|&bytes| u64::from_le_bytes(bytes)).chain([word(rest)]);
        let bytes_left = (0..key.len()).step_by(8).map(|done| key.len() - done);
        for ((word, start), bytes_left) in words.zip(self.start_words()).zip(bytes_left) {
            let mut difference = (word ^ start) & u64::MAX >> (8 * (8 - bytes_left.min(8)));
            if difference == 0 {
                equal_words += 1;
                continue;
            }
            put_number(packed, std::mem::take(&mut equal_words));
            let mask = packed.len();
            packed.push(0);
            while difference != 0 {
                let byte = difference.trailing_zeros() / 8;
                packed[mask] |= 1 << byte;
                packed.push((difference >> (8 * byte)) as u8);
                difference &= !(0xff << (8 * byte));
            }
        }
    }

    pub fn unpack(&self, mut packed: &[u8], key: &mut Vec<u8>) {
        let length = take_number(&mut packed);
        key.clear();
        key.extend(self.start_words().take(length.div_ceil(8)).flat_map(u64::to_le_bytes));
        key.truncate(length);
        let mut at = 0;
        while !packed.is_empty() {
            at += 8 * take_number(&mut packed);
            let (mask, differences) = (packed[0], &packed[1..]);
            bits(mask).zip(differences).for_each(|(byte, difference)| key[at + byte] ^= difference);
            packed = &differences[mask.count_ones() as usize..];
            at += 8;
        }
    }

    fn start_words(&self) -> impl Iterator<Item = u64> {
        self.start.iter().copied().chain(std::iter::repeat(0))
    }
}

/// Up to eight bytes, filled up with zeros.
#[inline]
fn word(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))
}

fn bits(mut mask: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(bit)
    })
}

/// The most bytes that [`put_number`] writes.
pub(super) const LONGEST_NUMBER: usize = 10;

/// Appends a number in LEB128, which takes one byte below 128.
#[inline]
pub(super) fn put_number(bytes: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// Takes a number off the front.
#[inline]
pub(super) fn take_number(bytes: &mut &[u8]) -> usize {
    let (mut number, mut shift) = (0, 0);
    loop {
        let byte = bytes[0];
        *bytes = &bytes[1..];
        number |= usize::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return number;
        }
        shift += 7;
    }
}

/// Takes a number off the back of a run of numbers.
pub(super) fn take_last_number(bytes: &mut &[u8]) -> Option<usize> {
    let (_, earlier) = bytes.split_last()?;
    let start = earlier.iter().rposition(|&byte| byte < 0x80).map_or(0, |end| end + 1);
    let mut last;
    (*bytes, last) = bytes.split_at(start);
    Some(take_number(&mut last))
}

#[cfg(test)]
mod tests {
    use ruleplay_core::Rng;

    use super::*;

    #[test]
    fn keys_of_any_length_come_back_whole() {
        let mut rng = Rng::chance(1);
        let start: Vec<u8> = (0..150).map(|_| rng.below(256) as u8).collect();
        let packer = Packer::for_start(&start).unwrap();
        let (mut packed, mut unpacked) = (Vec::new(), Vec::new());
        for length in 0..300 {
            let mut key = start.clone();
            key.resize(length, 0);
            for _ in 0..rng.below(length as u32 + 1) {
                key[rng.below(length as u32) as usize] = rng.below(256) as u8;
            }
            packer.pack(&key, &mut packed);
            packer.unpack(&packed, &mut unpacked);
            assert_eq!(unpacked, key);
        }
    }

    #[test]
    fn one_changed_byte_costs_three() {
        let mut key = [7; 120];
        let packer = Packer::for_start(&key).unwrap();
        let mut packed = Vec::new();
        key[77] = 6;
        packer.pack(&key, &mut packed);
        assert_eq!(packed, [120, 9, 1 << 5, 7 ^ 6]);
    }

    #[test]
    fn numbers_are_read_from_either_end() {
        let numbers = [300, 0, 127, 128, usize::MAX, 5];
        let mut bytes = Vec::new();
        numbers.iter().for_each(|&number| put_number(&mut bytes, number));
        let (mut front, mut back) = (&bytes[..], &bytes[..]);
        assert_eq!(numbers.map(|_| take_number(&mut front)), numbers);
        let backwards: Vec<_> = std::iter::from_fn(|| take_last_number(&mut back)).collect();
        assert!(backwards.iter().rev().eq(&numbers));
    }
}
