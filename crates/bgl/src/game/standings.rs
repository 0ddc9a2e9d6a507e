//! Places and results, read off a finished game.

use std::cmp::Ordering;

use ruleplay_bgl_ir::layout::header;
use ruleplay_bgl_ir::state::Memory;
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{Access, AttributeId, Ending, Rules};
use ruleplay_core::{Outcome, Results, Scoring, Seat, SeatSet};

pub(super) struct Standings<'a> {
    pub rules: &'a Rules,
    pub memory: &'a Memory,
    pub ending: &'a Ending,
}

/// The documented code.
pub(super) fn reason(ending: &Ending) -> &'static str {
    match ending {
        Ending::LastPlayer(reason) => reason,
        Ending::Draw => "end_game",
        Ending::Stuck => "stuck",
        Ending::Rank { highest: true, .. } => "highest",
        Ending::Rank { highest: false, .. } => "lowest",
        Ending::Winners { .. } => "winners",
    }
}

impl Standings<'_> {
    #[inline]
    pub fn results(&self) -> Results {
        let (remaining, won) = (self.memory.in_game(), self.left_by_winning());
        let winners = |winners| Results { winners, drawers: SeatSet::default() };
        if let Ending::Winners { wins, .. } = self.ending {
            let passed = remaining.iter().filter(|&seat| self.key(*wins, seat) == 1);
            return winners(SeatSet(passed.fold(won.0, |set, seat| set | 1 << seat)));
        }
        let contenders = if won.is_empty() { remaining } else { won };
        let first = if contenders.len() == 1 { contenders } else { self.best_of(contenders) };
        let has_beaten_nobody = self.rules.world.players == 1 && won.is_empty();
        let is_one_team = || {
            let &Ending::Rank { team: Some(team), .. } = self.ending else { return false };
            let mut teams = first.iter().map(|seat| self.key(team, seat));
            won.is_empty() && teams.next().is_some_and(|one| teams.all(|it| it == one))
        };
        if (first.len() > 1 && !is_one_team()) || has_beaten_nobody {
            Results { winners: SeatSet::default(), drawers: first }
        } else {
            winners(first)
        }
    }

    /// One comparison for each seat after the first, since this ends every playout.
    fn best_of(&self, contenders: SeatSet) -> SeatSet {
        let mut seats = contenders.iter();
        let Some(mut leader) = seats.next() else { return contenders };
        let mut best = 1 << leader;
        for seat in seats {
            match self.compare(seat, leader) {
                Ordering::Less => (leader, best) = (seat, 1 << seat),
                Ordering::Equal => best |= 1 << seat,
                Ordering::Greater => {}
            }
        }
        SeatSet(best)
    }

    #[inline]
    pub fn scores(&self, scores: &mut [i64]) -> Option<Scoring> {
        let (score, highest) = self.ending.score()?;
        let seats = self.memory.in_game();
        seats.iter().for_each(|seat| scores[seat] = self.key(score, seat).into());
        Some(Scoring { seats, is_highest_best: highest })
    }

    pub fn outcome(&self) -> Outcome {
        let seats = || 0..self.rules.world.players;
        let place =
            |seat| 1 + seats().filter(|&other| self.compare(other, seat).is_lt()).count() as u32;
        let mut scores = vec![0; seats().len()];
        let scores = self.scores(&mut scores).map(|scoring| {
            seats().map(|seat| scoring.seats.contains(seat).then(|| scores[seat])).collect()
        });
        Outcome {
            results: self.results(),
            places: seats().map(place).collect(),
            scores,
            reason: reason(self.ending),
        }
    }

    fn left_by_winning(&self) -> SeatSet {
        SeatSet(self.memory.get(header::WON, 0).0)
    }

    fn key(&self, attribute: AttributeId, seat: Seat) -> i32 {
        let Some(Access::Place(place)) = self.rules.program.access(attribute, Class::Player) else {
            unreachable!("an ending stores its keys in the players")
        };
        self.memory.load(self.rules, place, seat).0 as i32
    }

    /// `Less` if `a` has the better place.
    fn compare(&self, a: Seat, b: Seat) -> Ordering {
        // Winners rank above those who remain, the earliest best; losers below, the earliest worst.
        let tier = |seat| {
            let left_at = self.memory.count(header::LEFT_AT, seat) as i32;
            if self.left_by_winning().contains(seat) { -left_at } else { left_at }
        };
        if (tier(a), tier(b)) != (0, 0) {
            return tier(a).cmp(&tier(b));
        }
        let (keys, highest) = match self.ending {
            Ending::Rank { keys, highest, .. } => (keys.as_slice(), *highest),
            Ending::Winners { wins, .. } => (std::slice::from_ref(wins), true),
            _ => return Ordering::Equal,
        };
        let keys_of = |seat| keys.iter().map(move |&key| self.key(key, seat));
        if highest { keys_of(b).cmp(keys_of(a)) } else { keys_of(a).cmp(keys_of(b)) }
    }
}
