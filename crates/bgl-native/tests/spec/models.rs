//! Both engines keep tokens and cards with the same code, so agreeing with each other proves
//! little there. Here they must agree with plain lists.

use ruleplay_core::{Inspect, Rng};
use serde_json::{Value, json};

use crate::both_engines::Both;

const PLACES: usize = 3;

/// Each of the `Hook`s holds a token. The rules act on one inside a loop over all tokens, and
/// then note what every reference leads to.
const TOKEN_RULES: (&str, &str) = (
    "2 made = 0 visited = 0 TRACK Place 3 TRACK Hook 4 { held = null }
     TOKEN A LIMIT 999 { id = 0 friend = null } TOKEN B LIMIT 999 { id = 0 friend = null }
     DEFINE idOf(t) = (IF t.id > 0 THEN t.id ELSE 0)
     ACTION act {
       SELECT NUMBER AS h IN 1 TO 4  SELECT NUMBER AS p IN 1 TO 3  old = Hook[h].held
       CHOOSE {
         \"a\" { SPAWN A AS Hook[h].held TO Place[p] }  \"b\" { SPAWN B AS Hook[h].held TO Place[p] }
         \"move\" { IF idOf(old) > 0 MOVE TOKEN old TO Place[p] }  \"destroy\" { IF idOf(old) > 0 DESTROY old }
         \"give\" { IF idOf(old) > 0 old.owner = me.next }  \"grab\" { Hook[h].held = Place[p].token }
       }
       IF Hook[h].held.id == 0 { made += 1  Hook[h].held.id = made  Hook[h].held.friend = old }
       FOR EACH Hook AS k { k.sees = idOf(k.held) }
       FOR EACH TOKEN AS t { t.sees = idOf(t.friend) }
     }",
    "visited = 0  DO act  FOR EACH TOKEN AS t { visited = t.id  DO act }",
);

#[derive(Clone, Copy)]
struct Token {
    id: usize,
    kind: &'static str,
    owner: &'static str,
    friend: usize,
}

#[derive(Default)]
struct Tokens {
    places: [Vec<Token>; PLACES],
    hooks: [usize; 4],
    made: usize,
}

impl Tokens {
    fn all(&mut self) -> impl Iterator<Item = &mut Token> {
        self.places.iter_mut().flatten()
    }

    fn if_in_play(&self, id: usize) -> usize {
        if self.places.iter().flatten().any(|token| token.id == id) { id } else { 0 }
    }

    fn act(&mut self, action: &str, hook: usize, place: usize) {
        let id = self.hooks[hook];
        match action {
            "a" | "b" => {
                self.made += 1;
                self.hooks[hook] = self.made;
                let kind = if action == "a" { "A" } else { "B" };
                self.places[place].push(Token { id: self.made, kind, owner: "p1", friend: id });
            }
            "give" => {
                self.all().filter(|token| token.id == id).for_each(|token| token.owner = "p2")
            }
            "grab" => self.hooks[hook] = self.places[place].last().map_or(0, |token| token.id),
            _ => {
                let taken = self.all().find(|token| token.id == id).copied();
                self.places.iter_mut().for_each(|tokens| tokens.retain(|token| token.id != id));
                self.places[place].extend(taken.filter(|_| action == "move"));
            }
        }
    }

    fn assert_shown(&self, position: &Value) {
        for (place, tokens) in self.places.iter().enumerate() {
            let shown =
                position["fields"][format!("Place.{}", place + 1)]["tokens"].as_array().unwrap();
            let shown = shown.iter().map(|it| {
                json!([it["attributes"]["id"], it["kind"], it["owner"], it["attributes"]["sees"]])
            });
            let expected = tokens
                .iter()
                .map(|it| json!([it.id, it.kind, it.owner, self.if_in_play(it.friend)]));
            assert_eq!(Vec::from_iter(shown), Vec::from_iter(expected));
        }
        for (hook, &id) in self.hooks.iter().enumerate() {
            assert_eq!(
                position["fields"][format!("Hook.{}", hook + 1)]["attributes"]["sees"],
                self.if_in_play(id)
            );
        }
    }
}

#[test]
fn stacked_tokens_and_references_to_them() {
    let mut table = Both::new(TOKEN_RULES.0, TOKEN_RULES.1);
    for seed in 0..30 {
        let (mut rng, mut model) = (Rng::choices(seed), Tokens::default());
        let (mut visited, mut to_visit) = (0, Vec::new());
        table.restart(0);
        for _ in 0..60 {
            let actions = ["a", "b", "move", "move", "destroy", "destroy", "give", "grab", "grab"];
            let [action, hook, place] =
                [actions.len(), 4, PLACES].map(|n| rng.below(n as u32) as usize);
            model.act(actions[action], hook, place);
            let position = table
                .play(&format!("{} {} {}", hook + 1, place + 1, actions[action]))
                .ask(Inspect::position);
            model.assert_shown(&position);
            if visited == 0 {
                to_visit = model.all().map(|token| token.id).collect();
            }
            to_visit.retain(|&id| model.if_in_play(id) != 0);
            visited = if to_visit.is_empty() { 0 } else { to_visit.remove(0) };
            assert_eq!(position["variables"]["visited"], visited);
        }
    }
}

#[test]
fn cards_in_decks() {
    let head = "2 CARD C { v = EACH 1 TO 70 } PUBLIC DECK d0 { C } PUBLIC DECK d1 PUBLIC DECK d2";
    let rules = "SELECT DECK AS from  SELECT DECK AS to  SELECT NUMBER AS n IN 1 TO 70
        CHOOSE { \"deal\" { DEAL n FROM from TO to } \"move\" { MOVE CARD FIRST(CARD WHERE this.v == n) TO to } \"shuffle\" { SHUFFLE from } }";
    let mut table = Both::new(head, rules);
    let (mut rng, mut chance) = (Rng::choices(1), Rng::chance(0));
    let mut decks: [Vec<usize>; 3] = [(1..=70).collect(), Vec::new(), Vec::new()];
    for _ in 0..300 {
        let [action, from, to, n] = [3, 3, 3, 70].map(|bound| rng.below(bound) as usize);
        let (action, n) = (["deal", "move", "shuffle"][action], n + 1);
        match action {
            "deal" => (0..n).for_each(|_| {
                let top = decks[from].pop();
                decks[to].extend(top);
            }),
            "move" => {
                decks.iter_mut().for_each(|deck| deck.retain(|&card| card != n));
                decks[to].push(n);
            }
            _ => chance.shuffle(&mut decks[from]),
        }
        let position = table.play(&format!("d{from} d{to} {n} {action}")).ask(Inspect::position);
        for (index, deck) in decks.iter().enumerate() {
            let shown = position["decks"][format!("d{index}")]["cards"].as_array().unwrap();
            let shown =
                shown.iter().rev().map(|card| card["attributes"]["v"].as_u64().unwrap() as usize);
            assert_eq!(&Vec::from_iter(shown), deck, "{action}");
        }
    }
}
