//! Byte formats that keep stored states small.

/// A key up to this long is stored as it is, since packing would cost more time than it is worth.
const LONGEST_PLAIN_KEY: usize = 32;

/// Stores a long key as its difference from the key of the start: most of a large position never
/// changes. Different keys stay different, so packed keys can be hashed and compared.
///
/// The format is the key's length and then, for each block of eight words of eight bytes, a mask of
/// the words that differ. Each of those follows as a mask of its bytes that differ, and the bytes.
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
        let mut start = self.start_words();
        for block in key.chunks(64) {
            let word_mask = packed.len();
            packed.push(0);
            for (index, (bytes, start)) in block.chunks(8).zip(&mut start).enumerate() {
                let mut difference = word(bytes) ^ start;
                if difference == 0 {
                    continue;
                }
                packed[word_mask] |= 1 << index;
                let byte_mask = packed.len();
                packed.push(0);
                while difference != 0 {
                    let byte = difference.trailing_zeros() / 8;
                    packed[byte_mask] |= 1 << byte;
                    packed.push((difference >> (8 * byte)) as u8);
                    difference &= !(0xff << (8 * byte));
                }
            }
        }
    }

    pub fn unpack(&self, mut packed: &[u8], key: &mut Vec<u8>) {
        let length = take_number(&mut packed);
        key.clear();
        key.extend(self.start_words().take(length.div_ceil(8)).flat_map(u64::to_le_bytes));
        let mut packed = packed.iter().copied();
        let mut next = || packed.next().expect("a packed key holds all that its masks promise");
        for block in key.chunks_mut(64) {
            for word in bits(next()) {
                for byte in bits(next()) {
                    block[8 * word + byte] ^= next();
                }
            }
        }
        key.truncate(length);
    }

    fn start_words(&self) -> impl Iterator<Item = u64> {
        self.start.iter().copied().chain(std::iter::repeat(0))
    }
}

/// Up to eight bytes, filled up with zeros.
#[inline]
fn word(bytes: &[u8]) -> u64 {
    match bytes.try_into() {
        Ok(whole) => u64::from_le_bytes(whole),
        Err(_) => bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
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
    fn one_changed_byte_costs_two() {
        let mut key = [7; 120];
        let packer = Packer::for_start(&key).unwrap();
        let mut packed = Vec::new();
        key[77] = 6;
        packer.pack(&key, &mut packed);
        assert_eq!(packed, [120, 0, 1 << 1, 1 << 5, 7 ^ 6]);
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
