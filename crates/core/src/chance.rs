//! Chance as events with outcomes, for tools that must branch on it.
//!
//! A game draws from an [`Rng`], so any step of any game can be given a *scripted* one, whose first
//! events come out as it is told. A roll is one event, and a shuffle one for each place but the last.

use crate::Rng;

/// Every way in which chance can make `step` go, each with its probability, or `None` if that takes
/// more than `most` tries. `step` is a move or a setup, played on a copy.
pub fn branches<T>(most: usize, mut step: impl FnMut(&mut Rng) -> T) -> Option<Vec<(T, f64)>> {
    let (mut waiting, mut found, mut tries) = (vec![(Vec::new(), 1.0)], Vec::new(), 1);
    while let Some((taken, probability)) = waiting.pop() {
        let mut chance = Rng::scripted(&taken);
        let result = step(&mut chance);
        let Some(event) = chance.pending() else {
            found.push((result, probability));
            continue;
        };
        for (outcome, odds) in event.outcomes() {
            tries = Some(tries + 1).filter(|&tries| tries <= most)?;
            waiting.push(([&taken[..], &[outcome]].concat(), probability * odds));
        }
    }
    found.reverse();
    Some(found)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Dice;

    #[test]
    fn two_dice_are_one_event_with_the_odds_of_their_totals() {
        let rolls = branches(100, |chance| chance.roll(Dice { count: 2, low: 1, high: 6 }));
        let in_36 = rolls.unwrap().into_iter().map(|(total, odds)| (total, (odds * 36.0).round()));
        assert!(in_36.eq((2..=12).map(|total: i64| (total, (6 - (total - 7).abs()) as f64))));
    }

    #[test]
    fn the_rarest_totals_of_many_dice_keep_their_odds() {
        let dice = Dice { count: 100, low: 0, high: 1 };
        assert_eq!([0, 100].map(|total| dice.odds(total)), [Some(0.5_f64.powi(100)); 2]);
        assert!((dice.outcomes().map(|it| it.1).sum::<f64>() - 1.0).abs() < 1e-12);
    }

    #[test]
    fn a_shuffle_gives_each_order_once() {
        let shuffled = |chance: &mut Rng| {
            let mut cards = [1, 2, 3];
            chance.shuffle(&mut cards);
            cards
        };
        let mut orders = branches(100, shuffled).unwrap();
        assert!(orders.iter().all(|it| (it.1 - 1.0 / 6.0).abs() < 1e-12));
        orders.sort_by_key(|it| it.0);
        orders.dedup_by_key(|it| it.0);
        assert_eq!(orders.len(), 6);
    }

    #[test]
    fn chance_that_may_go_on_for_ever_is_given_up() {
        let until_a_six = |chance: &mut Rng| while chance.between(1, 6) != 6 {};
        assert!(branches(1_000, until_a_six).is_none());
        assert!(branches(1_000, Rng::next_u32).is_none());
    }
}
