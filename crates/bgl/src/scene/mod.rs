//! The scene of a view: boards from the fields, and panels from the players, decks and variables.

mod boards;
mod cards;
mod layout;

use std::collections::{HashMap, HashSet};

use ruleplay_bgl_ir::Rules;
use ruleplay_bgl_ir::looks::Look;
use ruleplay_core::scene::{Button, Die, Fact, Handle, Panel, Scene};
use ruleplay_core::{Seat, Status};

use crate::sight::{Entry, Offered, Shown, Target, View};

pub(crate) use self::layout::{Map, lay_out};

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
    view: &'a View,
    offers: HashMap<Thing, &'a str>,
    scene: Scene,
}

pub(crate) fn scene(rules: &Rules, maps: &[Map], view: &View) -> Scene {
    let offers = view.offers.iter().filter_map(|it| Some((thing(&it.target)?, it.name.as_str())));
    let scene = Scene::new(&rules.world.name, rules.world.players);
    let mut stage = Stage { rules, view, offers: offers.collect(), scene };
    stage.dress_players();
    let boards = maps.iter().map(|map| stage.board(map)).collect();
    let seats = (0..rules.world.players).map(|seat| stage.seat_panel(seat));
    let panels = std::iter::once(stage.table_panel()).chain(seats).collect();
    let others = view.offers.iter().filter(|offer| thing(&offer.target).is_none());
    let buttons = others.map(|offer| stage.button(offer)).collect();
    let (prompt, large_cards) = (stage.prompt(), stage.has_cards_with_words());
    Scene { boards, panels, buttons, prompt, large_cards, ..stage.scene }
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
    let facts: Vec<_> = facts.iter().map(|fact| format!("{} {}", fact.name, fact.text)).collect();
    if facts.is_empty() { name } else { format!("{name} ({})", facts.join(", ")) }
}

impl Stage<'_> {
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

    fn look_of(&self, value: Shown) -> Option<&Look> {
        let Shown::Number { number, names: Some(list) } = value else { return None };
        self.rules.looks.names[list as usize].get((number as usize).checked_sub(1)?)
    }

    /// A named value goes by its caption, and has its colour.
    fn fact(&self, name: &str, value: Shown) -> Fact {
        let look = self.look_of(value).cloned().unwrap_or_default();
        let (text, colour) = match value {
            Shown::Hidden => ("?".to_owned(), None),
            Shown::Null => ("–".to_owned(), None),
            Shown::Player(seat) => (value.text(self.rules), Some(self.scene.players[seat].colour)),
            _ => (look.caption.unwrap_or_else(|| value.text(self.rules)), look.colour),
        };
        Fact { name: name.to_owned(), text, colour }
    }

    fn facts<'a>(&self, entries: impl IntoIterator<Item = &'a Entry>) -> Vec<Fact> {
        let present = entries.into_iter().filter(|entry| entry.value != Shown::Missing);
        present.map(|entry| self.fact(&entry.name, entry.value)).collect()
    }

    fn table_panel(&self) -> Panel {
        let dice = self.dice();
        let is_die = |entry: &Entry| {
            let number = |die: &Die| Shown::Number { number: die.value, names: None };
            dice.iter().any(|die| die.name == entry.name && number(die) == entry.value)
        };
        let facts = self.facts(self.view.variables.iter().filter(|entry| !is_die(entry)));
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
            (Some(name), Ok(Shown::Number { number, .. })) if !on_tokens.contains(name) => {
                Some(Die { name: name.clone(), value: *number })
            }
            _ => None,
        });
        dice.collect()
    }

    fn seat_panel(&self, seat: Seat) -> Panel {
        let mut facts = self.facts(&self.view.players[seat]);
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
        match &offer.target {
            Target::Label(text) if !text.trim().is_empty() => Button::new(text, &offer.name),
            &Target::Value(value) => {
                let (Fact { text, colour, .. }, name) =
                    (self.fact("", value), value.text(self.rules));
                let text = if text == name { text } else { format!("{text} {name}") };
                Button { colour, ..Button::new(&text, &offer.name) }
            }
            _ => Button::new(&offer.name, &offer.name),
        }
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
                Target::Value(Shown::Number { names: Some(list), .. }) => {
                    &world.name_lists[list as usize].name
                }
                Target::Value(_) => "number",
            };
            let article = if kind.starts_with(|c| "AEIOUaeio".contains(c)) { "an" } else { "a" };
            Some(format!("{article} {kind}"))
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
        (!prompts.is_empty()).then(|| prompts.join(", or "))
    }
}
