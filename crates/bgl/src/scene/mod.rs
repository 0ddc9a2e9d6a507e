//! The scene of a view: boards from the fields, and panels from the players, decks and variables.

mod boards;
mod cards;
mod facts;
mod kit;
mod layout;
mod plan;
mod usage;

use std::collections::{HashMap, HashSet};

use ruleplay_bgl_ir::Rules;
use ruleplay_bgl_ir::kinds::Type;
use ruleplay_core::scene::{Button, Die, Fact, Handle, Panel, Scene};
use ruleplay_core::{Seat, Status};

use crate::sight::{Entry, Offered, Shown, Target, View};
use crate::titles::{counted, spaced};

pub(crate) use self::kit::kit;
pub(crate) use self::plan::Plan;

/// A caption of up to this many characters is a symbol, which can stand for its thing.
const LONGEST_SYMBOL: usize = 2;

/// What a move can choose that lies on the table.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Thing {
    Player(Seat),
    Field(usize),
    Token(u32),
    Deck(usize),
    Card { deck: usize, depth: usize },
}

struct Stage<'a> {
    rules: &'a Rules,
    plan: &'a Plan,
    view: &'a View,
    offers: HashMap<Thing, &'a str>,
    picked: HashSet<Thing>,
    /// By field: the decks that lie on it.
    decks_on: HashMap<usize, Vec<usize>>,
    scene: Scene,
}

pub(crate) fn scene(rules: &Rules, plan: &Plan, view: &View) -> Scene {
    let mut stage = Stage::new(rules, plan, view);
    let maps = plan.maps.iter().filter(|map| stage.is_worth_drawing(map));
    stage.scene.boards = maps.map(|map| stage.board(map)).collect();
    let seats = (0..rules.world.players).map(|seat| stage.seat_panel(seat));
    stage.scene.panels = std::iter::once(stage.table_panel()).chain(seats).collect();
    let on_table: HashSet<_> = stage.scene.handles().flat_map(|it| &it.moves).collect();
    let others = view.offers.iter().filter(|offer| !on_table.contains(&offer.name));
    let buttons = others.map(|offer| stage.button(offer)).collect();
    let (prompt, large_cards) = (stage.prompt(), stage.has_cards_with_words());
    Scene { buttons, prompt, large_cards, explanation: view.explanation.clone(), ..stage.scene }
}

fn thing(target: &Target) -> Option<Thing> {
    Some(match *target {
        Target::Card { deck, depth } => Thing::Card { deck, depth },
        Target::Value(Shown::Player(seat)) => Thing::Player(seat),
        Target::Value(Shown::Field(field)) => Thing::Field(field),
        Target::Value(Shown::Deck(deck)) => Thing::Deck(deck),
        Target::Value(Shown::Token { id, .. }) => Thing::Token(id),
        _ => return None,
    })
}

fn is_symbol(caption: &str) -> bool {
    caption.chars().nth(LONGEST_SYMBOL).is_none()
}

/// `a Pawn (strength 2, speed 1)`
fn described(name: String, facts: &[Fact]) -> String {
    let facts: Vec<_> =
        facts.iter().map(|fact| format!("{} {}", fact.name, fact.text).trim().to_owned()).collect();
    if facts.is_empty() { name } else { format!("{name} ({})", facts.join(", ")) }
}

impl<'a> Stage<'a> {
    fn new(rules: &'a Rules, plan: &'a Plan, view: &'a View) -> Stage<'a> {
        let offers =
            view.offers.iter().filter_map(|it| Some((thing(&it.target)?, it.name.as_str())));
        let scene = Scene::new(&rules.looks.title, rules.world.players);
        let picked = view.picked.iter().filter_map(thing).collect();
        let mut decks_on = HashMap::<_, Vec<_>>::new();
        for (index, deck) in rules.world.decks.iter().enumerate() {
            deck.field.into_iter().for_each(|field| decks_on.entry(field).or_default().push(index));
        }
        let mut stage =
            Stage { rules, plan, view, offers: offers.collect(), picked, decks_on, scene };
        stage.dress_players();
        stage
    }

    fn dress_players(&mut self) {
        for (seat, player) in self.scene.players.iter_mut().enumerate() {
            let Some(look) = self.rules.looks.players.get(&seat) else { continue };
            player.colour = look.colour.unwrap_or(player.colour);
            if let Some(symbol) = look.caption.as_ref().filter(|caption| is_symbol(caption)) {
                player.mark.clone_from(symbol);
            }
        }
    }

    fn handle(&self, thing: Thing, id: String, label: String) -> Handle {
        Handle::new(id, label).offering(self.offers.get(&thing).map(|&name| name.to_owned()))
    }

    fn table_panel(&self) -> Panel {
        let dice = self.dice();
        let is_die = |entry: &Entry| {
            let number = |die: &Die| Shown::Number { number: die.value, names: None };
            dice.iter().any(|die| die.name == entry.name && number(die) == entry.value)
        };
        let mut facts =
            self.grouped_facts(self.view.variables.iter().filter(|entry| !is_die(entry)));
        facts.extend(self.named_rolls());
        let handle = Handle::new("table", "The table");
        Panel { handle, facts, dice, piles: self.piles(None), ..Panel::default() }
    }

    /// A roll that is stored on tokens is written on them, and is no die of the table's.
    fn dice(&self) -> Vec<Die> {
        let tokens = self.view.fields.iter().flat_map(|field| &field.tokens);
        let on_tokens: HashSet<_> =
            tokens.flat_map(|token| &token.attributes).map(|entry| &entry.name).collect();
        let rolls = self.view.latest.iter().filter(|latest| latest.is_roll);
        let dice = rolls.filter_map(|roll| match (&roll.name, &roll.value) {
            (Some(name), Ok(Shown::Number { number, names: None }))
                if !on_tokens.contains(name) =>
            {
                Some(Die { name: name.clone(), value: *number })
            }
            _ => None,
        });
        dice.collect()
    }

    /// The faces that dice with names show, unless a variable of the table shows them already.
    fn named_rolls(&self) -> impl Iterator<Item = Fact> {
        self.view.latest.iter().filter_map(|roll| match (&roll.name, &roll.value) {
            (Some(name), &Ok(face @ Shown::Number { names: Some(_), .. }))
                if roll.is_roll && self.view.variables.iter().all(|it| it.name != *name) =>
            {
                Some(self.fact(name, face))
            }
            _ => None,
        })
    }

    fn seat_panel(&self, seat: Seat) -> Panel {
        let mut facts = self.grouped_facts(&self.view.players[seat]);
        if !self.rules.world.token_kinds.is_empty() {
            let tokens = self.view.fields.iter().flat_map(|field| &field.tokens);
            let count = tokens.filter(|token| token.owner == Some(seat)).count();
            facts.push(Fact::new("pieces", count));
        }
        let caption = self.rules.looks.players.get(&seat).and_then(|look| look.caption.clone());
        let is_out =
            matches!(self.view.status, Status::Playing(_)) && !self.view.in_game.contains(seat);
        let notes =
            caption.filter(|it| !is_symbol(it)).into_iter().chain(is_out.then(|| "out".into()));
        let name = self.scene.players[seat].name.clone();
        Panel {
            handle: self.handle(Thing::Player(seat), format!("player-{seat}"), name),
            title: notes.collect::<Vec<_>>().join(", "),
            seat: Some(seat),
            facts,
            piles: self.piles(Some(seat)),
            ..Panel::default()
        }
    }

    fn button(&self, offer: &Offered) -> Button {
        let button = match &offer.target {
            Target::Label(text) if !text.trim().is_empty() => Button::new(text, &offer.name),
            &Target::Value(value) => {
                let (Fact { text, colour, .. }, name) =
                    (self.fact("", value), value.text(self.rules));
                let text = if text == name { text } else { format!("{text} {name}") };
                let number = if let Shown::Number { number, names: None } = value {
                    Some(number)
                } else {
                    None
                };
                Button { colour, number, ..Button::new(&text, &offer.name) }
            }
            _ => Button::new(&offer.name, &offer.name),
        };
        let has_rivals = self.view.offers.iter().any(|other| other.prompt != offer.prompt);
        let is_label = matches!(offer.target, Target::Label(_));
        Button { group: offer.prompt.clone().filter(|_| has_rivals && !is_label), ..button }
    }

    /// The rules' own prompts, or else what kind of thing there is to choose.
    fn prompt(&self) -> Option<String> {
        let ask = |offer: &Offered| {
            let world = &self.rules.world;
            let kind = match offer.target {
                _ if offer.prompt.is_some() => return None,
                Target::Label(_) => return None,
                Target::Card { .. } => "card",
                Target::Value(Shown::Token { kind, .. }) => &world.token_kinds[kind].name,
                Target::Value(Shown::Player(_)) => "player",
                Target::Value(Shown::Field(_)) => "field",
                Target::Value(Shown::Deck(_)) => "deck",
                Target::Value(Shown::Direction(_)) => "direction",
                Target::Value(Shown::Number { names: Some(list), .. })
                    if list != Type::YES_OR_NO =>
                {
                    &world.name_lists[list as usize].name
                }
                Target::Value(_) => "number",
            };
            Some(counted(1, &spaced(kind)))
        };
        let distinct = |of: &dyn Fn(&Offered) -> Option<String>| -> Vec<String> {
            let mut seen = HashSet::new();
            self.view.offers.iter().filter_map(of).filter(|it| seen.insert(it.clone())).collect()
        };
        let mut prompts = distinct(&|offer| offer.prompt.clone());
        prompts.extend(match &distinct(&ask)[..] {
            [] => None,
            [only] => Some(format!("choose {only}")),
            [first @ .., last] => Some(format!("choose {} or {last}", first.join(", "))),
        });
        let so_far = match self.view.picked.iter().map(|it| self.name_of(it)).collect::<Vec<_>>() {
            names if names.is_empty() => String::new(),
            names => format!(" (so far: {})", names.join(", ")),
        };
        Some(format!("{}{so_far}", prompts.join(", or ")).trim().to_owned())
            .filter(|it| !it.is_empty())
    }

    fn name_of(&self, target: &Target) -> String {
        match *target {
            Target::Card { deck, depth } => {
                let seen = self.view.decks[deck].cards[depth].as_ref();
                seen.map_or(Shown::CardOf(deck), |card| Shown::Card(card.face)).text(self.rules)
            }
            Target::Value(value) => value.text(self.rules),
            Target::Label(ref text) => text.clone(),
        }
    }
}
