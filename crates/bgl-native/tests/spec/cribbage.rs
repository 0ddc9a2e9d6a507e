//! The bundled cribbage against a scorer that shares nothing with its rules.

use ruleplay_bgl::Settings;
use ruleplay_core::{Inspect, Rng};

use crate::both_engines::Both;
use crate::bundled::text;

const RANKS: &str = "Ace Two Three Four Five Six Seven Eight Nine Ten Jack Queen King";
const JACK: usize = 11;

#[derive(Clone, PartialEq)]
struct Card {
    suit: String,
    rank: usize,
}

fn card(name: &str) -> Card {
    let [_, suit, rank] = name.split('.').collect::<Vec<_>>()[..] else { panic!("{name}") };
    Card { suit: suit.into(), rank: 1 + RANKS.split(' ').position(|it| it == rank).unwrap() }
}

fn pips(cards: &[Card]) -> usize {
    cards.iter().map(|card| card.rank.min(10)).sum()
}

fn is_run(cards: &[Card]) -> bool {
    let mut ranks: Vec<_> = cards.iter().map(|card| card.rank).collect();
    ranks.sort_unstable();
    ranks.len() >= 3 && ranks.windows(2).all(|pair| pair[1] == pair[0] + 1)
}

fn pegged(pile: &[Card]) -> usize {
    let alike = pile.iter().rev().take_while(|it| it.rank == pile[pile.len() - 1].rank).count();
    let run = (0..pile.len()).map(|from| &pile[from..]).find(|cards| is_run(cards));
    2 * usize::from([15, 31].contains(&pips(pile)))
        + [0, 0, 2, 6, 12][alike]
        + run.map_or(0, <[_]>::len)
}

fn shown(hand: &[Card], starter: &Card, is_crib: bool) -> usize {
    let five = [hand, std::slice::from_ref(starter)].concat();
    let subset =
        |bits: usize| (0..5).filter(|at| bits >> at & 1 == 1).map(|at| five[at].clone()).collect();
    let sets: Vec<Vec<Card>> = (1..32).map(subset).collect();
    let is_pair = |set: &[Card]| set.len() == 2 && set[0].rank == set[1].rank;
    let twos = sets.iter().map(|set| usize::from(pips(set) == 15) + usize::from(is_pair(set)));
    let runs = || sets.iter().filter(|set| is_run(set)).map(Vec::len);
    let longest = runs().max();
    let is_flush = |cards: &[Card]| cards.iter().all(|card| card.suit == cards[0].suit);
    let flush = if is_flush(&five) { 5 } else { 4 * usize::from(!is_crib && is_flush(hand)) };
    let nob = hand.iter().filter(|card| card.rank == JACK && card.suit == starter.suit).count();
    2 * twos.sum::<usize>() + runs().filter(|&it| Some(it) == longest).sum::<usize>() + flush + nob
}

/// Plays the first deal at random, and returns what each player should have scored.
fn first_deal(table: &mut Both, choices: &mut Rng) -> [usize; 2] {
    let mut play = |table: &mut Both| {
        let (seat, legal) = (table.mover() - 1, table.legal());
        let legal: Vec<_> = legal.split(' ').collect();
        let name = legal[choices.between(0, legal.len() as i32 - 1) as usize];
        table.play(name);
        (seat, card(name))
    };
    let crib: Vec<_> = (0..4).map(|_| play(table).1).collect();
    let top = &table.ask(Inspect::position)["decks"]["starter"]["cards"][0];
    let starter = card(top["name"].as_str().unwrap());
    let plays: Vec<_> = (0..8).map(|_| play(table)).collect();

    let mut scores = [2 * usize::from(starter.rank == JACK) + shown(&crib, &starter, true), 0];
    let (mut pile, mut due) = (Vec::new(), 1);
    for (at, (seat, played)) in plays.iter().enumerate() {
        assert_eq!(*seat, due, "play {at}");
        pile.push(played.clone());
        scores[due] += pegged(&pile);
        let can_play = |seat: &usize, count: usize| {
            plays[at + 1..].iter().any(|(by, it)| by == seat && count + it.rank.min(10) <= 31)
        };
        if ![0, 1].iter().any(|seat| can_play(seat, pips(&pile))) {
            scores[due] += usize::from(pips(&pile) < 31);
            pile.clear();
        }
        due = if can_play(&(1 - due), pips(&pile)) { 1 - due } else { due };
    }
    for (seat, score) in scores.iter_mut().enumerate() {
        let hand: Vec<_> = plays.iter().filter(|it| it.0 == seat).map(|it| it.1.clone()).collect();
        *score += shown(&hand, &starter, false);
    }
    scores
}

#[test]
fn the_scorer_knows_the_best_hand() {
    let hand = ["P.Clubs.Five", "P.Hearts.Five", "P.Diamonds.Five", "P.Spades.Jack"].map(card);
    assert_eq!(shown(&hand, &card("P.Spades.Five"), false), 29);
}

#[test]
fn random_deals_score_as_they_should() {
    // Thinner packs make flushes, long runs and four of a kind common.
    for put_aside in ["", "this.suit > Diamonds", "this.rank > Five AND this.rank != Jack"] {
        let thinning = match put_aside {
            "" => String::new(),
            test => format!("FOR EACH CARD AS c WHERE {test} {{ MOVE CARD c TO aside }}"),
        };
        let rules = format!("PRIVATE DECK aside SETUP {{ {thinning} }} RULES {{");
        let mut table =
            Both::of(&text("cribbage").replace("RULES {", &rules), &Settings::default());
        for seed in 0..100 {
            let expected = first_deal(table.restart(seed), &mut Rng::choices(seed));
            let players = &table.ask(Inspect::position)["players"];
            assert_eq!(
                ["p1", "p2"].map(|seat| players[seat]["attributes"]["score"].clone()),
                expected,
                "{put_aside} {seed}"
            );
        }
    }
}
