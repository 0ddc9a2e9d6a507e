//! Floods that go field by field. They take time by what they find, where shifting takes it by the
//! size of the board.

use ruleplay_bgl::bits;
use ruleplay_bgl::optimise::Relation;

pub(crate) struct Graph {
    /// The words of one set of its fields.
    pub words: usize,
    fields: usize,
    forwards: Steps,
    backwards: Steps,
}

/// Where one step leads from each field. Each has as many steps as any other, so that the loop
/// over them is always predicted; the spare ones lead to the field itself.
struct Steps {
    each: usize,
    targets: Vec<u16>,
}

impl Steps {
    fn new(relation: &Relation) -> Steps {
        let each = relation.rows.iter().map(bits::Bits::len).max().unwrap_or(0);
        let rows = relation.rows.iter().enumerate();
        let targets =
            rows.flat_map(|(from, row)| row.iter().chain(std::iter::repeat(from)).take(each));
        Steps { each, targets: targets.map(|to| to as u16).collect() }
    }

    #[inline]
    fn from(&self, field: usize) -> impl Iterator<Item = usize> {
        self.targets[field * self.each..][..self.each].iter().map(|&to| to.into())
    }
}

impl Graph {
    pub fn new(steps: &Relation) -> Graph {
        let (fields, forwards, backwards) =
            (steps.size, Steps::new(steps), Steps::new(&steps.inverse()));
        Graph { words: bits::words_for(fields), fields, forwards, backwards }
    }

    /// `sets` is the seeds, which grow, the set to stay within, and a goal at which to stop.
    pub fn flood(&self, sets: &mut [u64], room: &mut Vec<u32>) {
        let (reached, rest) = sets.split_at_mut(self.words);
        let (within, goal) = rest.split_at(self.words);
        let mut queue = self.queue(room);
        bits::members(reached).for_each(|seed| queue.push_if(seed, true));
        self.spread(reached, within, queue, |field| bits::contains(goal, field));
    }

    /// The result, and the seeds and the bounds that it came from.
    pub fn remembered_words(&self) -> usize {
        3 * self.words
    }

    /// Brings a remembered flood up to `sets`, the seeds and the set to stay within. If neither
    /// has lost a member, all that was reached still is, and only their new members can add to it.
    pub fn regrow(&self, sets: &[u64], remembered: &mut [u64], room: &mut Vec<u32>) {
        let (reached, old) = remembered.split_at_mut(self.words);
        if old.iter().zip(sets).fold(0, |lost, (old, new)| lost | (old & !new)) != 0 {
            reached.fill(0);
            old.fill(0);
        }
        let ((seeds, within), (old_seeds, old_within)) =
            (sets.split_at(self.words), old.split_at_mut(self.words));
        // Finding the changed words first spares a mispredicted branch for each word.
        let added =
            |word: usize| (seeds[word] ^ old_seeds[word]) | (within[word] ^ old_within[word]);
        let changed =
            (0..self.words).fold(0, |changed, word| changed | u64::from(added(word) != 0) << word);
        let mut queue = self.queue(room);
        for word in bits::of_word(changed) {
            let added = (seeds[word] ^ old_seeds[word]) | (within[word] ^ old_within[word]);
            (old_seeds[word], old_within[word]) = (seeds[word], within[word]);
            for bit in bits::of_word(added & !reached[word]) {
                let (field, is_joined) =
                    (word * 64 + bit, |joined, from| joined | bits::contains(reached, from));
                let is_joined =
                    self.backwards.from(field).fold(bits::contains(seeds, field), is_joined);
                reached[word] |= u64::from(is_joined) << bit;
                queue.push_if(field, is_joined);
            }
        }
        self.spread(reached, within, queue, |_| false);
    }

    fn queue<'a>(&self, room: &'a mut Vec<u32>) -> Queue<'a> {
        if room.len() <= self.fields {
            room.resize(self.fields + 1, 0);
        }
        Queue { fields: room, end: 0 }
    }

    #[inline]
    fn spread(
        &self,
        reached: &mut [u64],
        within: &[u64],
        mut queue: Queue,
        is_goal: impl Fn(usize) -> bool,
    ) {
        let mut next = 0;
        while next < queue.end && !is_goal(queue.fields[next] as usize) {
            for near in self.forwards.from(queue.fields[next] as usize) {
                let (word, bit) = (near / 64, 1 << (near % 64));
                let found = within[word] & !reached[word] & bit;
                reached[word] |= found;
                queue.push_if(near, found != 0);
            }
            next += 1;
        }
    }
}

/// Each field joins at most once, so there is always room for one more.
struct Queue<'a> {
    fields: &'a mut [u32],
    end: usize,
}

impl Queue<'_> {
    /// Without a branch: whether a field joins is as good as random.
    #[inline]
    fn push_if(&mut self, field: usize, joins: bool) {
        self.fields[self.end] = field as u32;
        self.end += usize::from(joins);
    }
}
