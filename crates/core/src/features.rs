//! What a game tells a learner of a position or a move: amounts under hashed names.
//!
//! A name outlives an edit of the rules, so what was learned under it does too.

/// The name of a feature, hashed. Trained bots store these, so the hash is fixed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub u32);

impl Key {
    /// By FNV-1a.
    pub const fn of(name: &str) -> Key {
        let (bytes, mut hash, mut at) = (name.as_bytes(), 0x811c_9dc5_u32, 0);
        while at < bytes.len() {
            hash = (hash ^ bytes[at] as u32).wrapping_mul(0x0100_0193);
            at += 1;
        }
        Key(hash)
    }

    /// The key of both together, in this order.
    #[inline]
    #[must_use]
    pub const fn and(self, other: Key) -> Key {
        Key((self.0.rotate_left(13) ^ other.0).wrapping_mul(0x9e37_79b1))
    }

    #[inline]
    #[must_use]
    pub const fn at(self, index: usize) -> Key {
        self.and(Key(index as u32))
    }

    #[inline]
    #[must_use]
    pub const fn is(self, number: i32) -> Key {
        self.and(Key(number as u32))
    }
}

/// A run of features that a learner adds up on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    pub length: u32,
    /// Whether they are all of one thing, and so say more together than each does alone.
    pub is_group: bool,
    pub memo: Memo,
}

/// Where the reader keeps the sum of a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memo {
    Nowhere,
    New(u16),
    /// The part's features were left out.
    Known(u16),
}

/// The features of one position or one move.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    pub items: &'a [(Key, f32)],
    pub parts: &'a [Part],
}

/// A list of [`Input`]s that is being written.
#[derive(Clone, Debug, Default)]
pub struct Features {
    items: Vec<(Key, f32)>,
    parts: Vec<Part>,
    /// Where each input's items and parts end.
    ends: Vec<(u32, u32)>,
    /// The items that are in a part.
    closed: usize,
    /// By memo: the content of the part that it is the sum of. Empty if none are kept.
    contents: Vec<u64>,
    /// Room for the writer.
    pub scratch: Vec<u32>,
}

impl Features {
    pub const MEMOS: usize = 512;
    /// Numbers up to this have a flag each. Beyond it there are four to each doubling.
    const EXACT: u32 = 8;
    /// An amount beyond this grows only by its doublings, so that no number swamps the rest.
    pub const LARGE: u32 = 1_024;

    /// One that leaves out the parts that it has lately been given. Its reader must take every
    /// input, in order, and keep their sums.
    pub fn with_memos() -> Features {
        Features { contents: vec![0; Features::MEMOS], ..Features::default() }
    }

    pub fn forget_memos(&mut self) {
        self.contents.fill(0);
    }

    #[inline]
    pub fn clear(&mut self) {
        self.items.clear();
        self.parts.clear();
        self.ends.clear();
        self.closed = 0;
    }

    #[inline]
    pub fn flag(&mut self, key: Key) {
        self.items.push((key, 1.0));
    }

    #[inline]
    pub fn amount(&mut self, key: Key, amount: i32) {
        let size = amount.unsigned_abs();
        if size > Features::LARGE {
            let doublings = (size / Features::LARGE).ilog2() + 1;
            self.items
                .push((key, (amount.signum() * (Features::LARGE + 64 * doublings) as i32) as f32));
        } else if size > 0 {
            self.items.push((key, amount as f32));
        }
    }

    /// An amount, and flags for how large it is, since twice as much is seldom twice as good.
    #[inline]
    pub fn number(&mut self, key: Key, number: i32) {
        self.amount(key, number);
        let size = number.unsigned_abs();
        if size > Features::EXACT {
            let step = 1 << (size.ilog2() - 2);
            let (below, beyond) = (size & !(step - 1), (size & (step - 1)) as f32 / step as f32);
            let mark = |size: u32| key.is((size as i32).wrapping_mul(number.signum()));
            self.items.push((mark(below), 1.0 - beyond));
            if beyond > 0.0 {
                self.items.push((mark(below + step), beyond));
            }
        } else if !(0..=1).contains(&number) {
            self.flag(key.is(number));
        }
    }

    /// Features that follow from `content` alone, a hash. Parts do not nest.
    #[inline]
    pub fn part(&mut self, content: u64, write: impl FnOnce(&mut Features)) {
        self.enclose(Some(content), false, write);
    }

    /// The features of one thing among several of its kind, such as one slot of a hand.
    #[inline]
    pub fn group(&mut self, content: Option<u64>, write: impl FnOnce(&mut Features)) {
        self.enclose(content, true, write);
    }

    #[inline]
    fn enclose(&mut self, content: Option<u64>, is_group: bool, write: impl FnOnce(&mut Features)) {
        self.close_loose();
        let memo = match content.filter(|_| !self.contents.is_empty()) {
            None => Memo::Nowhere,
            Some(content) => {
                let at = (content >> 32) as usize % Features::MEMOS;
                let is_known =
                    std::mem::replace(&mut self.contents[at], content | 1) == content | 1;
                if is_known { Memo::Known(at as u16) } else { Memo::New(at as u16) }
            }
        };
        if !matches!(memo, Memo::Known(_)) {
            write(self);
        }
        self.close(is_group, memo);
    }

    #[inline]
    fn close(&mut self, is_group: bool, memo: Memo) {
        let length = self.items.len() - std::mem::replace(&mut self.closed, self.items.len());
        self.parts.push(Part { length: length as u32, is_group, memo });
    }

    #[inline]
    fn close_loose(&mut self) {
        if self.items.len() > self.closed {
            self.close(false, Memo::Nowhere);
        }
    }

    #[inline]
    pub fn end_input(&mut self) {
        self.close_loose();
        self.ends.push((self.items.len() as u32, self.parts.len() as u32));
    }

    /// Adds a whole input, which was written without memos.
    pub fn push(&mut self, input: Input) {
        self.items.extend_from_slice(input.items);
        self.parts.extend_from_slice(input.parts);
        self.closed = self.items.len();
        self.end_input();
    }

    /// How many inputs have ended.
    #[inline]
    pub fn inputs(&self) -> usize {
        self.ends.len()
    }

    /// Their items and parts together: a measure of the work that they take.
    #[inline]
    pub fn size(&self) -> usize {
        self.items.len() + self.parts.len()
    }

    #[inline]
    pub fn input(&self, index: usize) -> Input<'_> {
        let (start, end) =
            (index.checked_sub(1).map_or((0, 0), |it| self.ends[it]), self.ends[index]);
        Input {
            items: &self.items[start.0 as usize..end.0 as usize],
            parts: &self.parts[start.1 as usize..end.1 as usize],
        }
    }
}

/// Folds one more word into the content of a part.
#[inline]
pub fn digest(content: u64, word: u64) -> u64 {
    let product = u128::from(content ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: Key = Key::of("score");

    fn of_number(number: i32) -> Vec<(Key, f32)> {
        let mut features = Features::default();
        features.number(KEY, number);
        features.items
    }

    #[test]
    fn a_large_number_lies_between_two_flags() {
        assert_eq!(of_number(0), []);
        assert_eq!(of_number(3), [(KEY, 3.0), (KEY.is(3), 1.0)]);
        assert_eq!(of_number(-17), [(KEY, -17.0), (KEY.is(-16), 0.75), (KEY.is(-20), 0.25)]);
        assert_eq!([i32::MAX, i32::MIN].map(|it| of_number(it)[0].1), [2_368.0, -2_432.0]);
    }

    #[test]
    fn a_part_that_was_given_before_is_left_out() {
        let mut features = Features::with_memos();
        for content in [7, 7, 8] {
            features.part(digest(0, content), |it| it.flag(KEY));
            features.end_input();
        }
        assert_eq!([0, 1, 2].map(|at| features.input(at).items.len()), [1, 0, 1]);
    }
}
