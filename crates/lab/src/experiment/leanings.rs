//! Whole games by seats that seek some items and shun others.

use ruleplay_core::{Guess, Move, Profile, Seat};

use super::run::{Ending, Run, Table};
use super::sums::Key;

/// How much worse than its own choice the bot may think an item, and take it for being favoured.
const FAVOUR: f32 = 3.0;

#[derive(Clone, Default)]
struct Leaning {
    /// Each is taken once, at the first chance.
    wanted: Vec<usize>,
    favoured: Vec<usize>,
    banned: Vec<usize>,
    /// Each item that it has taken, and after how many decisions of the game.
    taken: Vec<(usize, u32)>,
}

impl<G: Guess + Profile> Table<'_, G> {
    fn lean(&mut self, run: &mut Run<G>, leaning: &mut Leaning) -> Move {
        let offered = self.items_on_offer(run);
        let among = |items: &[usize]| {
            Vec::from_iter(items.iter().copied().filter(|it| offered.contains(it)))
        };
        let [wanted, favoured, banned] =
            [&leaning.wanted, &leaning.favoured, &leaning.banned].map(|it| among(it));
        let takes_any = |table: &Self, run: &Run<G>, mv, items: &[usize]| {
            items.iter().any(|&item| table.takes(run, mv, item))
        };
        let mut chosen = self.choose(run, |table, run, mv| match wanted.is_empty() {
            true => !takes_any(table, run, mv, &banned),
            false => takes_any(table, run, mv, &wanted),
        });
        if !favoured.is_empty() && !takes_any(self, run, chosen, &favoured) {
            let moves =
                self.moves.iter().copied().filter(|&mv| takes_any(self, run, mv, &favoured));
            let best = moves.max_by(|&a, &b| self.rating(a).total_cmp(&self.rating(b)));
            chosen = best
                .filter(|&it| self.rating(it) + FAVOUR >= self.rating(chosen))
                .unwrap_or(chosen);
        }
        for item in offered.into_iter().filter(|&item| self.takes(run, chosen, item)) {
            leaning.wanted.retain(|&it| it != item);
            leaning.taken.push((item, run.played));
        }
        chosen
    }

    /// Returns the decisions that the game took, too.
    fn play_leaning(&mut self, index: u64, seats: &mut [Leaning]) -> (Ending, u32) {
        let mut run = self.start(index);
        let ending = self.play_out(&mut run, |table, run, seat| table.lean(run, &mut seats[seat]));
        (ending, run.played)
    }

    /// Each seat takes its turn at being the one that leans.
    fn play_alone(&mut self, index: u64, leaning: Leaning) -> (Ending, Seat, Leaning) {
        let seat = (index % self.players() as u64) as usize;
        let mut seats = vec![Leaning::default(); self.players()];
        seats[seat] = leaning;
        (self.play_leaning(index, &mut seats).0, seat, seats.swap_remove(seat))
    }

    pub fn try_wishes(&mut self, index: u64) {
        let mut items = Vec::from_iter(0..self.batch.items.len());
        self.lots(index).shuffle(&mut items);
        let (wanted, banned) = (items[..2].to_vec(), items[2..3].to_vec());
        let (ending, seat, leaning) =
            self.play_alone(index, Leaning { wanted, banned, ..Leaning::default() });
        let mut taken = Vec::from_iter(leaning.taken.iter().map(|it| it.0));
        taken.sort_unstable();
        taken.dedup();
        self.notes.add(Key::Wished, ending.finest(seat));
        for (at, &first) in taken.iter().enumerate() {
            for &second in &taken[at..] {
                self.notes.add(Key::With(first, second), ending.finest(seat));
            }
        }
    }

    pub fn try_pairs(&mut self, index: u64, pairs: &[[usize; 2]]) {
        for (at, &[a, b]) in pairs.iter().enumerate() {
            let ways = [
                (vec![], vec![a, b]),
                (vec![a], vec![b]),
                (vec![b], vec![a]),
                (vec![a, b], vec![]),
            ];
            let outcomes = ways.map(|(wanted, banned)| {
                let (ending, seat, _) =
                    self.play_alone(index, Leaning { wanted, banned, ..Leaning::default() });
                [self.worth(&ending, seat), ending.finest(seat)]
            });
            let gains = |measure: usize| {
                let [_, first, second, both] =
                    outcomes.map(|it| it[measure] - outcomes[0][measure]);
                [first, second, both, both - first - second].into_iter().enumerate()
            };
            gains(0).for_each(|(way, gain)| self.notes.add(Key::Pair(at, way), gain));
            gains(1).for_each(|(way, gain)| self.notes.add(Key::PairMargin(at, way), gain));
        }
    }

    /// The two strategies take every other seat, and change places with each deal.
    pub fn hold_meetings(&mut self, index: u64, strategies: &[Vec<usize>]) {
        for second in 1..strategies.len() {
            for first in 0..second {
                let side = |seat: usize| (seat + index as usize) % 2;
                let leaning = |seat| Leaning {
                    favoured: strategies[[first, second][side(seat)]].clone(),
                    ..Leaning::default()
                };
                let mut seats = Vec::from_iter((0..self.players()).map(leaning));
                let (ending, length) = self.play_leaning(index, &mut seats);
                let mut sums = [[0.0; 2]; 2];
                for (seat, leaning) in seats.iter().enumerate() {
                    let sum = &mut sums[side(seat)];
                    *sum = [sum[0] + self.worth(&ending, seat), sum[1] + 1.0];
                    self.note_takes([first, second][side(seat)], leaning, length);
                }
                let [own, other] = sums.map(|[worth, seats]| worth / seats);
                self.notes.add(Key::Edge(first, second), own - other);
            }
        }
    }

    fn note_takes(&mut self, strategy: usize, leaning: &Leaning, length: u32) {
        for item in 0..self.batch.items.len() {
            let times = leaning.taken.iter().filter(|it| it.0 == item).count();
            self.notes.add(Key::Takes(strategy, item), times as f64);
        }
        for &(item, played) in &leaning.taken {
            self.notes
                .add(Key::When(strategy, item), (f64::from(played) + 0.5) / f64::from(length));
        }
    }
}
