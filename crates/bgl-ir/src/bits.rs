//! Sets of small numbers as words, laid out as states and compiled code hold them.

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bits(pub Vec<u64>);

impl Bits {
    pub fn empty(size: usize) -> Bits {
        Bits(vec![0; words_for(size)])
    }

    pub fn of(size: usize, members: impl IntoIterator<Item = usize>) -> Bits {
        let mut bits = Bits::empty(size);
        members.into_iter().for_each(|member| bits.insert(member));
        bits
    }

    pub fn insert(&mut self, member: usize) {
        insert(&mut self.0, member);
    }

    pub fn contains(&self, member: usize) -> bool {
        contains(&self.0, member)
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub fn len(&self) -> usize {
        count(&self.0)
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        members(&self.0)
    }

    #[must_use]
    pub fn combine(&self, other: &Bits, operation: impl Fn(u64, u64) -> u64) -> Bits {
        Bits(self.0.iter().zip(&other.0).map(|(&a, &b)| operation(a, b)).collect())
    }
}

/// At least one, so that no set is a special case.
pub fn words_for(size: usize) -> usize {
    size.div_ceil(64).max(1)
}

#[inline]
pub fn insert(words: &mut [u64], member: usize) {
    words[member / 64] |= 1 << (member % 64);
}

#[inline]
pub fn remove(words: &mut [u64], member: usize) {
    words[member / 64] &= !(1 << (member % 64));
}

#[inline]
pub fn contains(words: &[u64], member: usize) -> bool {
    words.get(member / 64).is_some_and(|word| word >> (member % 64) & 1 == 1)
}

#[inline]
pub fn count(words: &[u64]) -> usize {
    words.iter().map(|word| word.count_ones() as usize).sum()
}

/// In ascending order.
#[inline]
pub fn members(words: &[u64]) -> impl Iterator<Item = usize> {
    words
        .iter()
        .enumerate()
        .flat_map(|(index, &word)| of_word(word).map(move |bit| index * 64 + bit))
}

#[inline]
pub fn of_word(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}
