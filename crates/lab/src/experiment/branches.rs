//! What an item causes.
//!
//! One that is chosen is tried both ways from the same position. One that is dealt is assigned by the
//! shuffle itself, with known odds, as in a randomised trial.

use std::collections::BTreeMap;

use ruleplay_core::{Deal, Guess, Move, Profile, Seat, Step};

use super::batch::Source;
use super::run::{Ending, Run, Table};
use super::sums::{Key, Stage};

/// A position of the main game, before its mover has thought.
struct Fork<G: Guess> {
    run: Run<G>,
    seat: Seat,
    item: usize,
    chosen: Move,
}

/// By item, seat and stage: how many more it was dealt than it could expect, and the variance of that.
type Luck = BTreeMap<(usize, Seat, Stage), [f64; 2]>;

impl<G: Guess + Profile> Table<'_, G> {
    pub fn branch(&mut self, index: u64, rates: &[f32]) {
        let (mut run, mut lots, chance) =
            (self.start(index), self.lots(index), self.first_chance(index));
        let (mut forks, mut cards_taken, mut luck) = (Vec::new(), Vec::new(), Luck::new());
        let has_deals = self.batch.items.iter().any(|it| it.source.line().is_none());
        if has_deals {
            self.note_luck(Step { state: &run.state, mv: None, chance: &chance }, 0, &mut luck);
        }
        let ending = self.play_out(&mut run, |table, run, seat| {
            let offered = table.items_on_offer(run);
            // Nothing that happens later has a say in which positions are tried.
            let is_drawn = |&item: &usize| (lots.next_u32() as f32) < rates[item] * u32::MAX as f32;
            let tried = offered.iter().copied().filter(is_drawn);
            let tried = Vec::from_iter(tried.map(|item| (item, run.clone())));
            let chosen = table.choose_freely(run);
            forks.extend(tried.into_iter().map(|(item, run)| Fork { run, seat, item, chosen }));
            table.note_choice(run, chosen, offered);
            let card = table.game.card_of(&run.state, chosen);
            cards_taken.extend(card.map(|it| (run.played, seat, it.card)));
            if has_deals {
                table.note_luck(run.step(chosen), run.played, &mut luck);
            }
            chosen
        });
        self.note_results(&run, &ending);
        for fork in forks {
            let [with, without] = self.both_ways(&fork, &ending, &cards_taken);
            let effect = self.worth(&with, fork.seat) - self.worth(&without, fork.seat);
            self.notes.add(
                Key::MarginEffect(fork.item),
                with.finest(fork.seat) - without.finest(fork.seat),
            );
            let wanted = self.takes(&fork.run, fork.chosen, fork.item).then_some(Stage::Wanted);
            for stage in [Stage::Any, self.stage(fork.run.played)].into_iter().chain(wanted) {
                self.notes.add(Key::Effect(fork.item, stage), effect);
            }
        }
        for ((item, seat, stage), [surplus, variance]) in luck {
            let amount = surplus * f64::from(self.worth(&ending, seat));
            for stage in [Stage::Any, stage] {
                self.notes.add_weighted(Key::Effect(item, stage), variance, amount);
            }
        }
    }

    fn note_choice(&mut self, run: &Run<G>, chosen: Move, offered: Vec<usize>) {
        let (taken, left): (Vec<_>, Vec<_>) =
            offered.into_iter().partition(|&it| self.takes(run, chosen, it));
        taken.iter().for_each(|&item| self.notes.add(Key::Taken(item), 1));
        left.iter().for_each(|&item| self.notes.add(Key::Taken(item), 0));
        let has_price = |item: &&usize| self.batch.items[**item].has_price;
        for &item in taken.iter().filter(has_price) {
            left.iter()
                .filter(has_price)
                .for_each(|&other| self.notes.add(Key::Preferred(item, other), 1));
        }
    }

    fn stage(&self, played: u32) -> Stage {
        if 2 * played < self.batch.length { Stage::Early } else { Stage::Late }
    }

    /// The main game stands for either branch that would only repeat it.
    fn both_ways(
        &mut self,
        fork: &Fork<G>,
        main: &Ending,
        cards_taken: &[(u32, Seat, usize)],
    ) -> [Ending; 2] {
        let &Fork { seat, item, chosen, .. } = fork;
        let (mut run, was_taken) = (fork.run.clone(), self.takes(&fork.run, chosen, item));
        self.look(&run);
        let taking = self.choose(&mut run, |table, run, mv| table.takes(run, mv, item));
        // A seat goes without that very card for good, but may come back to a pile.
        let banned = self.game.card_of(&run.state, taking).filter(|it| !it.heads_a_pile);
        let banned =
            banned.filter(|_| self.batch.items[item].source.is_acquired()).map(|it| it.card);
        let with = if was_taken {
            main.clone()
        } else {
            self.apply(&mut run, taking);
            self.play_out(&mut run, |table, run, _| table.choose_freely(run))
        };
        let is_banned = |it: &(u32, Seat, usize)| {
            it.0 > fork.run.played && it.1 == seat && Some(it.2) == banned
        };
        let without = if !was_taken && !cards_taken.iter().any(is_banned) {
            main.clone()
        } else {
            self.play_out(&mut fork.run.clone(), |table, run, mover| {
                table.choose(run, |table, run, mv| match banned {
                    _ if run.played == fork.run.played => !table.takes(run, mv, item),
                    Some(card) if mover == seat => {
                        table.game.card_of(&run.state, mv).is_none_or(|it| it.card != card)
                    }
                    _ => true,
                })
            })
        };
        [with, without]
    }

    fn note_luck(&self, step: Step<G::State>, played: u32, luck: &mut Luck) {
        self.game.deals(step, &mut |Deal { seat, deck, pool }| {
            let mut items = Vec::from_iter(pool.iter().flat_map(|&it| self.items_of(it)).copied());
            items.retain(|&item| self.batch.items[item].source == Source::Dealt(deck));
            items.sort_unstable();
            for copies in items.chunk_by(|a, b| a == b) {
                let (item, odds) = (copies[0], copies.len() as f64 / pool.len() as f64);
                let got = f64::from(self.items_of(pool[0]).contains(&item));
                let sums = luck.entry((item, seat, self.stage(played))).or_default();
                *sums = [sums[0] + got - odds, sums[1] + odds * (1.0 - odds)];
            }
        });
    }
}
