//! A chance event, and the odds of its outcomes.

/// A chance event: the total of so many dice, each with the faces from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dice {
    pub count: u32,
    pub low: i64,
    pub high: i64,
}

impl Dice {
    /// The dice times the totals, up to which the odds are worked out.
    const MOST_WORK: i128 = 1 << 20;

    pub fn totals(self) -> std::ops::RangeInclusive<i64> {
        i64::from(self.count) * self.low..=i64::from(self.count) * self.high
    }

    fn faces(self) -> i64 {
        self.high - self.low + 1
    }

    /// Whether the odds of its totals are quick to work out. Any more dice are an event each.
    pub fn is_one_event(self) -> bool {
        let dice = i128::from(self.count);
        dice <= 1 || dice * dice * i128::from(self.faces()) <= Dice::MOST_WORK
    }

    /// Each total with its probability, for dice that [are one event](Dice::is_one_event).
    pub fn outcomes(self) -> impl Iterator<Item = (i64, f64)> {
        let (of_several, of_face) = (self.odds_of_several(), 1.0 / self.faces() as f64);
        let odds = move |at| if self.count == 1 { of_face } else { of_several[at] };
        self.totals().enumerate().map(move |(at, total)| (total, odds(at)))
    }

    /// The probability of one of its totals, if it is one event.
    pub fn odds(self, total: i64) -> Option<f64> {
        match self.count {
            1 => Some(1.0 / self.faces() as f64),
            _ if !self.is_one_event() => None,
            _ => Some(self.odds_of_several()[(total - self.totals().start()) as usize]),
        }
    }

    /// From the lowest total up.
    fn odds_of_several(self) -> Vec<f64> {
        let (faces, mut odds) = (self.faces() as usize, vec![1.0]);
        for _ in (0..self.count).filter(|_| self.count > 1) {
            // The odds are the same from both ends, and a running sum loses the smallest.
            let (length, mut window) = (odds.len() + faces - 1, 0.0);
            let of = |at: Option<usize>| at.and_then(|at| odds.get(at)).copied().unwrap_or(0.0);
            let mut next = vec![0.0; length];
            for at in 0..length.div_ceil(2) {
                window += of(Some(at)) - of(at.checked_sub(faces));
                (next[at], next[length - 1 - at]) = (window / faces as f64, window / faces as f64);
            }
            odds = next;
        }
        odds
    }
}

/// The outcomes that a scripted generator was given, and the first event beyond them.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Script {
    pub taken: Vec<i64>,
    pub used: usize,
    pub pending: Option<Dice>,
}

impl Script {
    pub fn add_roll(&mut self, dice: Dice, total: i64) {
        if dice.totals().start() == dice.totals().end() {
            return;
        } else if dice.is_one_event() {
            return self.taken.push(total);
        }
        // Only the total shows, so the first dice take all that they can.
        let mut left = total - dice.totals().start();
        for _ in 0..dice.count {
            self.taken.push(left.min(dice.faces() - 1));
            left -= left.min(dice.faces() - 1);
        }
    }

    pub fn add_shuffle(&mut self, before: &[u32], after: &[u32]) {
        let mut items = before.to_vec();
        for last in (1..items.len()).rev() {
            let from =
                items.iter().position(|&it| it == after[last]).expect("it has the same items");
            items.swap(last, from);
            self.taken.push(from as i64);
        }
    }

    /// `None` once it has run out, or has one that the event cannot give.
    pub fn outcome(&mut self, event: Dice) -> Option<i64> {
        let totals = event.totals();
        if totals.start() == totals.end() {
            return Some(*totals.start());
        }
        let Some(&outcome) = self.taken.get(self.used).filter(|it| totals.contains(it)) else {
            self.pending.get_or_insert(event);
            return None;
        };
        self.used += 1;
        Some(outcome)
    }
}
