//! The numbers that a search may change.

use std::ops::RangeInclusive;

use ruleplay_catalog::numbers::{Number, Numbers, Role, dotted};
use ruleplay_core::Diagnostic;

use crate::Version;

pub const MAX_DIALS: usize = 12;
/// More would need more trials than are made, where nobody asked for them.
const MOST_PICKED: usize = 4;
const MOST_VALUES: usize = 200;

/// A number, with the values that it may take. Without any, a range round its own is tried.
#[derive(Clone, Debug)]
pub struct Tune {
    pub name: String,
    pub values: Vec<i32>,
}

pub(super) struct Dial {
    pub name: String,
    /// Ascending.
    pub values: Vec<i32>,
    pub current: i32,
    /// Other engines have only settings.
    pub number: Option<Number>,
}

impl Dial {
    pub fn new(tune: &Tune, version: &Version, numbers: &Numbers) -> Result<Dial, Diagnostic> {
        let in_force = |name: &str| {
            let setting = version.opened.settings.iter().find(|it| it.0 == name);
            setting.and_then(|it| i32::try_from(it.1.as_i64()?).ok())
        };
        let (name, current, number) = match (numbers.find(&tune.name), in_force(&tune.name)) {
            (Ok(it), _) => (it.name(), in_force(it.name()).unwrap_or(it.value), Some(it.clone())),
            (Err(_), Some(value)) => (&*tune.name, value, None),
            (Err(unknown), None) => return Err(unknown),
        };
        let mut values = tune.values.clone();
        if values.is_empty() {
            let (usual, bounds) = (usual_range(current), number.as_ref().and_then(|it| it.bounds));
            let range = bounds.map_or(usual.clone(), |(least, most)| {
                least.max(*usual.start())..=most.min(*usual.end())
            });
            let step = 1 + range.end().abs_diff(*range.start()) as usize / MOST_VALUES;
            values.extend(range.step_by(step).chain([current]));
        }
        values.sort_unstable();
        values.dedup();
        Ok(Dial { name: name.to_owned(), values, current, number })
    }

    pub fn card(&self) -> Option<&str> {
        self.number.as_ref()?.card()
    }

    /// From 0 to 1, for its values and the current one.
    pub fn position(&self, value: i32) -> f64 {
        let ends = [
            self.values[0].min(self.current),
            self.values[self.values.len() - 1].max(self.current),
        ];
        let [low, high] = ends.map(f64::from);
        (f64::from(value) - low) / (high - low).max(1.0)
    }
}

fn usual_range(value: i32) -> RangeInclusive<i32> {
    let far = value.saturating_mul(3).saturating_add(4 * value.signum());
    if value == 0 { 0..=12 } else { far.min(0)..=far.max(0) }
}

/// One number for each flawed card, the worst first, and one for uneven seats.
pub(super) fn picked(
    numbers: &Numbers,
    (cards, prices): (&[&str], &[String]),
    has_uneven_seats: bool,
) -> Vec<Tune> {
    let of_card = |&card: &&str| {
        let own = || numbers.iter().filter(move |it| it.card() == Some(card));
        let is_price = |it: &&Number| {
            prices.iter().any(|price| it.name() == format!("{card}.{}", dotted(price)))
        };
        let greatest =
            |role: Role| own().filter(|it| it.role == role).max_by_key(|it| it.value.abs());
        let price = own().filter(is_price).max_by_key(|it| it.value);
        let points = own().find(|it| it.name() == format!("{card}.points"));
        price
            .or(points)
            .or(greatest(Role::Effect(card.into())))
            .or(greatest(Role::Printed(card.into())))
    };
    // An option that the setup uses may as well be the size of a hand, so its name must tell.
    let is_handicap = |it: &&Number| {
        let name = it.name().to_lowercase();
        it.is_option
            && ["start", "bonus", "handicap", "komi"].iter().any(|word| name.contains(word))
    };
    let of_seats =
        numbers.iter().filter(|it| it.role == Role::SeatSetup).min_by_key(|it| !it.is_option);
    let of_seats = of_seats.or(numbers.iter().find(is_handicap)).filter(|_| has_uneven_seats);
    let all = of_seats.into_iter().chain(cards.iter().filter_map(of_card)).take(MOST_PICKED);
    all.map(|it| Tune { name: it.name().to_owned(), values: Vec::new() }).collect()
}
