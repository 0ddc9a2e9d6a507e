//! Players who leave a game. They lose, and a bot plays their seats out, so that the rules never
//! meet a gap and the others get the game that they sat down to.

use ruleplay_core::scene::Scene;
use ruleplay_core::{Outcome, Results, Seat, SeatSet, Status};

use crate::AnyMatch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forfeit {
    Resign,
    Timeout,
}

impl Forfeit {
    pub const ALL: [Forfeit; 2] = [Forfeit::Resign, Forfeit::Timeout];

    /// The documented code.
    pub fn as_str(self) -> &'static str {
        match self {
            Forfeit::Resign => "resign",
            Forfeit::Timeout => "timeout",
        }
    }

    pub fn sentence(self, seat: Seat) -> String {
        let deed = if self == Forfeit::Resign { "resigned" } else { "ran out of time" };
        format!("Player {} {deed}", seat + 1)
    }
}

/// In the order in which they came.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Forfeits(pub Vec<(Seat, Forfeit)>);

/// How a game with forfeits has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ruling {
    pub results: Results,
    /// A documented code.
    pub reason: &'static str,
    verdict: String,
}

impl Ruling {
    /// Of a game that nobody will finish.
    pub fn called_off(players: usize, by: Seat) -> Ruling {
        let results = Results { drawers: SeatSet::all(players), ..Results::default() };
        Ruling {
            results,
            reason: "abandoned",
            verdict: format!("No result. Player {} ended the game", by + 1),
        }
    }

    /// Puts it in place of what the rules say of this position.
    pub fn announce(&self, scene: &mut Scene) {
        scene.end(&self.verdict);
        scene.withdraw_moves();
    }
}

impl Forfeits {
    pub fn of(&self, seat: Seat) -> Option<Forfeit> {
        self.0.iter().find(|it| it.0 == seat).map(|it| it.1)
    }

    /// `None` while the game goes on, and where the rules' own result stands. `people` are the
    /// seats that are not bots'.
    pub fn ruling(&self, play: &dyn AnyMatch, people: SeatSet) -> Option<Ruling> {
        let (&(_, last), players) = (self.0.last()?, play.facts().players);
        let gone: u64 = self.0.iter().map(|it| SeatSet::only(it.0).0).sum();
        let without = |seats: SeatSet| SeatSet(seats.0 & !gone);
        let rest = without(SeatSet::all(players));
        let best = |seats: SeatSet| match seats.len() {
            1 => Results { winners: seats, ..Results::default() },
            _ => Results { drawers: seats, ..Results::default() },
        };
        let (results, reason) = match (play.status(), play.outcome()) {
            (_, Some(Outcome { results, reason, .. }))
                if reason == "winners" || !without(results.winners).is_empty() =>
            {
                (Results { winners: without(results.winners), ..Results::default() }, reason)
            }
            (_, Some(Outcome { places, reason, .. })) => {
                let first = rest.iter().map(|seat| places[seat]).min();
                let firsts = rest.iter().filter(|&seat| Some(places[seat]) == first);
                (best(SeatSet(firsts.map(|seat| SeatSet::only(seat).0).sum())), reason)
            }
            (Status::Playing(_), _) if play.is_cooperative() => {
                without(people).is_empty().then_some((Results::default(), last.as_str()))?
            }
            (Status::Playing(_), _) if rest.len() <= 1 || without(people).is_empty() => {
                (best(rest), last.as_str())
            }
            _ => return None,
        };
        let outcome = Outcome { results, places: vec![1; players], scores: None, reason };
        let who: Vec<_> = self.0.iter().map(|&(seat, how)| how.sentence(seat)).collect();
        Some(Ruling {
            results,
            reason,
            verdict: format!("{}. {}", outcome.headline(), who.join(". ")),
        })
    }
}
