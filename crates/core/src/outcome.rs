//! Seats, and how a game ended for each.

/// A player's position at the table, from 0. People read seats from 1.
pub type Seat = usize;

/// The most players that a game can have: a [`SeatSet`] is one word.
pub const MAX_SEATS: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SeatSet(pub u64);

impl SeatSet {
    #[inline]
    pub fn only(seat: Seat) -> SeatSet {
        SeatSet(1 << seat)
    }

    /// Every seat of a game of `players`, which is at least 1.
    pub fn all(players: usize) -> SeatSet {
        SeatSet(u64::MAX >> (MAX_SEATS - players))
    }

    #[inline]
    pub fn contains(self, seat: Seat) -> bool {
        self.0 >> seat & 1 == 1
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Seat> {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let seat = (left != 0).then(|| left.trailing_zeros() as Seat)?;
            left &= left - 1;
            Some(seat)
        })
    }
}

/// Who won and who drew. Everyone else lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Results {
    pub winners: SeatSet,
    pub drawers: SeatSet,
}

impl Results {
    pub fn of(self, seat: Seat) -> SeatResult {
        if self.winners.contains(seat) {
            SeatResult::Win
        } else if self.drawers.contains(seat) {
            SeatResult::Draw
        } else {
            SeatResult::Loss
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SeatResult {
    Win,
    Draw,
    Loss,
}

impl SeatResult {
    pub fn as_str(self) -> &'static str {
        match self {
            SeatResult::Win => "win",
            SeatResult::Draw => "draw",
            SeatResult::Loss => "loss",
        }
    }
}

/// Whom an ending gave a score, and which way is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scoring {
    pub seats: SeatSet,
    pub is_highest_best: bool,
}

/// A team or a role. [`Game::side_name`](crate::Game::side_name) tells what it is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Side {
    /// `team` or `role`.
    pub kind: &'static str,
    pub number: i32,
}

/// The end of a game in full.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Outcome {
    pub results: Results,
    /// By seat, from 1. Those who share a place leave the next ones empty: 1, 1, 3.
    pub places: Vec<u32>,
    /// By seat, if the ending gave scores. A player who was out by then has none.
    pub scores: Option<Vec<Option<i64>>>,
    /// A documented code.
    pub reason: &'static str,
}

impl Outcome {
    /// The verdict, as it is put to those who played: `Player 2 wins`, `You lose`.
    pub fn headline(&self) -> String {
        match &*self.verdict() {
            "player 1 wins" if self.places.len() == 1 => "You win".to_owned(),
            "player 1 loses" => "You lose".to_owned(),
            verdict => verdict[..1].to_uppercase() + &verdict[1..],
        }
    }

    /// `player 2 wins`, `players 1 and 3 draw`
    pub fn verdict(&self) -> String {
        let who = |seats: SeatSet, verb: &str| {
            let numbers: Vec<_> = seats.iter().map(|seat| (seat + 1).to_string()).collect();
            match &numbers[..] {
                [one] => format!("player {one} {verb}s"),
                [first @ .., last] => format!("players {} and {last} {verb}", first.join(", ")),
                [] => String::new(),
            }
        };
        let (results, players) = (self.results, self.places.len());
        if !results.winners.is_empty() {
            who(results.winners, "win")
        } else if results.drawers.len() == players {
            "a draw".to_owned()
        } else if !results.drawers.is_empty() {
            who(results.drawers, "draw")
        } else if players == 1 {
            "player 1 loses".to_owned()
        } else {
            "everyone loses".to_owned()
        }
    }
}
