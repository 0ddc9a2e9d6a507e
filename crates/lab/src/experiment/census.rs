//! Finds out how players come by each card, and where each choice is made.

use ruleplay_core::{Deal, Guess, Move, Profile, Seat, Step};

use super::run::{Run, Table};
use super::sums::Key;

/// An own card that was not chosen, and the line at which it was not.
struct Left {
    seat: Seat,
    card: usize,
    line: u32,
}

impl<G: Guess + Profile> Table<'_, G> {
    pub fn take_census(&mut self, index: u64) {
        let (mut run, chance, mut left) = (self.start(index), self.first_chance(index), Vec::new());
        self.note_deals(Step { state: &run.state, mv: None, chance: &chance });
        let ending = self.play_out(&mut run, |table, run, seat| {
            let (line, mv) = (table.line(run), table.choose_freely(run));
            let is_due = |it: &mut Left| it.seat == seat && (run.is_new_turn || it.line == line);
            for Left { card, line, .. } in left.extract_if(.., is_due) {
                table.notes.add(Key::Gone(line), table.game.holder(&run.state, card) != Some(seat));
            }
            table.note_offers(run, (seat, line, mv), &mut left);
            table.note_deals(run.step(mv));
            mv
        });
        self.note_results(&run, &ending);
    }

    fn note_deals(&mut self, step: Step<G::State>) {
        let note = &mut |deal: Deal| self.notes.add(Key::Dealt(deal.pool[0], deal.deck), 1);
        self.game.deals(step, note);
    }

    fn note_offers(
        &mut self,
        run: &Run<G>,
        (seat, line, chosen): (Seat, u32, Move),
        left: &mut Vec<Left>,
    ) {
        let (game, state) = (self.game, &run.state);
        let taken = game.choice_of(state, chosen);
        let mut offers =
            Vec::from_iter(self.moves.iter().map(|&mv| (game.choice_of(state, mv), mv)));
        offers.sort_unstable();
        offers.dedup_by_key(|it| it.0);
        for &(choice, mv) in offers.iter().filter(|_| offers.len() > 1) {
            let Some(choice) = choice else { continue };
            self.notes.add(Key::Offered(choice, line), taken == Some(choice));
            let Some(card) = game.card_of(state, mv).map(|it| it.card) else { continue };
            let is_own = game.holder(state, card) == Some(seat);
            self.notes.add(Key::Foreign(choice, line), !is_own);
            left.extend((is_own && taken != Some(choice)).then_some(Left { seat, card, line }));
            if !self.notes.has(&Key::Points(choice, line)) {
                let points = self.points_of(run.step(mv), seat);
                self.notes.add(Key::Points(choice, line), points as f64);
            }
        }
    }

    fn points_of(&self, step: Step<G::State>, seat: Seat) -> i64 {
        let score = |state: &mut G::State| {
            let mut amounts = Vec::new();
            self.game.amounts(state, seat, &mut amounts);
            self.batch.score.map_or(0, |it| amounts[it])
        };
        let mut state = step.state.clone();
        let before = score(&mut state);
        step.mv
            .into_iter()
            .for_each(|mv| self.game.apply(&mut state, mv, &mut step.chance.clone()));
        score(&mut state) - before
    }
}
