//! Holds each card against the others from its source, at its price.

use serde::Serialize;

use crate::deviate_among;
use crate::experiment::Estimate;

/// The least that a card must be off by, as a part of how much endings differ: 5 points of a chance to win.
pub(super) const LEAST_FLAW: f64 = 0.1;
/// And as a multiple of how much its peers differ.
const OUTLYING: f64 = 2.5;
/// But a price should even cards out, so among those that have one, this many times the least is enough.
const GROSS: f64 = 4.0;
/// Fewer cannot show which is the odd one; nor can fewer show what a price is worth.
const FEWEST: usize = 3;
const FEWEST_FOR_A_LINE: usize = 4;
/// A weak card is taken less often than the first of these, and a strong one more often than the second.
const TAKEN: [f64; 2] = [0.15, 0.5];
/// So few cards differ in kind, and how much they do says little. If they have prices to even them out,
/// it is enough that one is hardly ever or nearly always taken, or that it is preferred to dearer ones.
const FEW: usize = 15;
const NEVER_OR_ALWAYS: [f64; 2] = [0.03, 0.9];
/// The part of the choices between the two that it must win, and the fewest that count.
const PREFERRED: (f64, f64) = (0.75, 30.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    TooStrong,
    TooWeak,
}

pub(super) struct Peer {
    pub effect: Estimate,
    pub price: Option<f64>,
    pub when_taken: Option<Estimate>,
    /// Its effect on the margin of the score, scaled to compare with that on the result.
    pub on_margin: Option<f64>,
    /// By peer: how often it was taken rather than that one.
    pub preferred: Vec<f64>,
    /// When it is offered.
    pub taken: Option<f64>,
    pub is_the_prize: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Standing {
    /// The effect of a usual card at its price.
    pub expected: f64,
    /// Its own, less that.
    pub excess: Estimate,
    /// The excess from which it is a flaw.
    pub tolerance: f64,
    pub verdict: Option<Verdict>,
    /// If that rests on its being preferred to dearer cards: how often it is.
    pub preferred: Option<f64>,
}

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut all = Vec::from_iter(values);
    all.sort_by(f64::total_cmp);
    Some((all.get(all.len() / 2)? + all[(all.len() - 1) / 2]) / 2.0)
}

/// Siegel's repeated median, which holds while most of the points are sound.
fn slope(points: &[(f64, f64)]) -> f64 {
    let from = |a: &(f64, f64)| {
        median(points.iter().filter(|b| b.0 != a.0).map(|b| (b.1 - a.1) / (b.0 - a.0)))
    };
    median(points.iter().filter_map(from)).unwrap_or(0.0)
}

/// What a usual card is worth, by its price.
struct Line {
    base: f64,
    slope: f64,
    /// How far the cards are from it, as a deviation.
    scatter: f64,
}

impl Line {
    fn through(peers: &[Peer], worth: fn(&Peer) -> Option<f64>) -> Option<Line> {
        // The prize is in a class of its own, and would tilt the line. Among very few, every point is needed.
        let usual =
            peers.iter().filter(|it| !it.is_the_prize || peers.len() <= FEWEST_FOR_A_LINE + 1);
        let points: Vec<_> =
            usual.map(|it| Some((it.price.unwrap_or(0.0), worth(it)?))).collect::<Option<_>>()?;
        // Dearer cards should do no less, unless their price is lost to one that is always better.
        let has_a_must =
            peers.iter().any(|it| !it.is_the_prize && it.taken > Some(NEVER_OR_ALWAYS[1]));
        let slope = slope(&points).max(if has_a_must { f64::MIN } else { 0.0 });
        let base = median(points.iter().map(|(price, worth)| worth - slope * price))?;
        let scatter = 1.4826 * median(points.iter().map(|it| (it.1 - base - slope * it.0).abs()))?;
        Some(Line { base, slope, scatter })
    }
}

/// How often a card is taken rather than one that costs as much or more, if it is preferred to each.
fn preference(peers: &[Peer], card: usize) -> Option<f64> {
    let own = &peers[card];
    let rivals = peers
        .iter()
        .enumerate()
        .filter(|(at, it)| *at != card && !it.is_the_prize && it.price >= own.price);
    let contests = rivals
        .map(|(at, it)| (it.price, own.preferred[at], own.preferred[at] + it.preferred[card]));
    let contests = Vec::from_iter(contests.filter(|it| it.2 >= PREFERRED.1));
    let is_preferred = contests.len() >= 2
        && contests.iter().any(|it| it.0 > own.price)
        && contests.iter().all(|it| it.1 >= PREFERRED.0 * it.2);
    is_preferred.then(|| {
        contests.iter().map(|it| it.1).sum::<f64>() / contests.iter().map(|it| it.2).sum::<f64>()
    })
}

/// `None` where they are too few to tell. `tested` is the number of cards in all groups.
pub(super) fn standings(peers: &[Peer], deviation: f64, tested: usize) -> Option<Vec<Standing>> {
    let points = Vec::from_iter(peers.iter().map(|it| (it.price.unwrap_or(0.0), it.effect.value)));
    let prices_differ = points.iter().any(|it| it.0 != points[0].0);
    (peers.len() >= if prices_differ { FEWEST_FOR_A_LINE } else { FEWEST }).then_some(())?;
    let Line { base, slope, scatter } = Line::through(peers, |it| Some(it.effect.value))?;
    let margin_line = Line::through(peers, |it| it.on_margin);
    let noise = median(peers.iter().map(|it| it.effect.error))?;
    let spread = (scatter * scatter - noise * noise).max(0.0).sqrt();
    let standing = |(at, peer): (usize, &Peer)| {
        let (price, effect) = points[at];
        let others = || points.iter().enumerate().filter(|it| it.0 != at).map(|it| it.1.0);
        let (least, most) = (others().fold(f64::MAX, f64::min), others().fold(f64::MIN, f64::max));
        // The line is less sure beyond the prices that it was drawn through.
        let beyond =
            ((least - price).max(price - most).max(0.0) / (most - least).max(1.0)).min(1.0);
        let most = if prices_differ { GROSS * LEAST_FLAW * deviation } else { f64::MAX };
        let tolerance = (OUTLYING * spread).clamp(LEAST_FLAW * deviation, most) * (1.0 + beyond);
        let expected = base + slope * price;
        let error = peer.effect.error.hypot(1.25 * noise / (peers.len() as f64).sqrt());
        let excess = Estimate { value: effect - expected, error };
        let (least, deviate, size) =
            (LEAST_FLAW * deviation, deviate_among(tested), excess.value.abs());
        let is_strong = excess.value > 0.0;
        let is_taken = |[seldom, often]: [f64; 2]| {
            peer.taken.map(|it| if is_strong { it > often } else { it < seldom })
        };
        // Where one card decides most games, what the others do shows better in the score.
        let on_margin = margin_line
            .as_ref()
            .zip(peer.on_margin)
            .map(|(line, own)| own - line.base - line.slope * price);
        let greatest = size.max(on_margin.unwrap_or(0.0) * excess.value.signum());
        let is_extreme =
            peers.len() <= FEW && prices_differ && is_taken(NEVER_OR_ALWAYS) == Some(true);
        // A bot that passes over a card that is so far ahead has only failed to see it.
        let stands_out = (size > tolerance && is_taken(TAKEN) != Some(false))
            || (is_strong && size > 2.0 * tolerance)
            || (is_extreme && greatest > least * (1.0 + beyond));
        let is_flaw = stands_out
            && size - deviate * error > least / 2.0
            && excess.value.signum() * effect > least / 2.0;
        let pays = peer.when_taken.is_some_and(|it| it.value - deviate * it.error > least / 5.0);
        let preferred = preference(peers, at).filter(|_| pays && peers.len() <= FEW && !is_flaw);
        let verdict = match is_flaw {
            _ if peer.is_the_prize => None,
            true => Some(if is_strong { Verdict::TooStrong } else { Verdict::TooWeak }),
            false => preferred.map(|_| Verdict::TooStrong),
        };
        Standing { expected, excess, tolerance, verdict, preferred }
    };
    Some(peers.iter().enumerate().map(standing).collect())
}

#[cfg(test)]
mod tests {
    use super::Verdict::{TooStrong, TooWeak};
    use super::*;

    fn verdicts(cards: &[(f64, f64)], error: f64) -> Vec<Option<Verdict>> {
        let peer = |&(price, value): &(f64, f64)| Peer {
            effect: Estimate { value, error },
            price: Some(price),
            taken: None,
            when_taken: None,
            on_margin: None,
            preferred: vec![0.0; cards.len()],
            is_the_prize: false,
        };
        let peers = Vec::from_iter(cards.iter().map(peer));
        standings(&peers, 0.5, peers.len()).unwrap().iter().map(|it| it.verdict).collect()
    }

    #[test]
    fn a_card_is_judged_at_its_price_and_only_on_enough_games() {
        let fair = [(2.0, -0.1), (3.0, -0.05), (4.0, 0.0), (6.0, 0.1), (8.0, 0.2)];
        assert_eq!(verdicts(&fair, 0.005), [None; 5]);
        let flawed = [&fair[..], &[(3.0, 0.1), (6.0, -0.1)]].concat();
        assert_eq!(verdicts(&flawed, 0.005)[4..], [None, Some(TooStrong), Some(TooWeak)]);
        assert_eq!(verdicts(&flawed, 0.08), [None; 7]);
        let scattered = [
            (2.0, -0.2),
            (2.0, 0.0),
            (3.0, -0.15),
            (3.0, 0.1),
            (4.0, -0.1),
            (4.0, 0.1),
            (3.0, 0.3),
        ];
        assert_eq!(verdicts(&scattered, 0.005)[3..], [None, None, None, Some(TooStrong)]);
    }
}
