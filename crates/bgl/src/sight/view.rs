//! All that one viewer may see of a position, as plain data.

use ruleplay_core::{Outcome, Seat, SeatSet, Status, Viewer};

use super::events::Topic;
use super::secrets::Table;
use super::shown::Veiled;
use super::{Audience, Knowledge, Shown};
use crate::Rules;
use crate::game::named_moves;
use crate::interpret::Slot;
use crate::ir::{Builtin, Offer};
use crate::kinds::Type;
use crate::script::Exposure;
use crate::state::Memory;
use crate::value::{Class, Value};

/// Its indices are those of the rules' `World`, which holds no secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    pub viewer: Viewer,
    pub status: Status,
    pub outcome: Option<Outcome>,
    pub in_game: SeatSet,
    pub variables: Vec<Entry>,
    /// By seat.
    pub players: Vec<Vec<Entry>>,
    /// By field. The holes of a grid are empty.
    pub fields: Vec<FieldView>,
    pub decks: Vec<DeckView>,
    pub latest: Vec<Latest>,
    /// The legal moves, if the viewer is to choose or is the referee.
    pub offers: Vec<Offered>,
}

/// A declared variable or attribute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    pub value: Shown,
    pub can_change: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FieldView {
    /// By arrival, so the top one is last.
    pub tokens: Vec<TokenView>,
    pub attributes: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TokenView {
    /// It lasts as long as the token.
    pub id: u32,
    pub kind: usize,
    pub owner: Option<Seat>,
    pub attributes: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeckView {
    /// From the top down. `None` is a card whose face the viewer does not see.
    pub cards: Vec<Option<CardView>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CardView {
    /// It lasts as long as this viewer sees the card.
    pub id: u32,
    /// The first of the cards that have this face.
    pub face: usize,
    pub attributes: Vec<Entry>,
}

/// The last value that the viewer saw of a roll or a choice.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Latest {
    /// What it was stored in.
    pub name: Option<String>,
    pub seat: Seat,
    pub is_roll: bool,
    /// `Err` is a `CHOOSE` string.
    pub value: Result<Shown, String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offered {
    /// The name that plays it.
    pub name: String,
    pub prompt: Option<String>,
    pub target: Target,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// `depth` is its index in [`DeckView::cards`].
    Card { deck: usize, depth: usize },
    /// Anything else that a `SELECT` offers.
    Value(Shown),
    /// A `CHOOSE` string, as written.
    Label(String),
}

impl Knowledge {
    pub(crate) fn view(
        &self,
        rules: &Rules,
        memory: &Memory,
        viewer: Viewer,
        (status, outcome): (Status, Option<Outcome>),
    ) -> View {
        let (world, looker) = (&rules.world, Looker { rules, memory, knowledge: self, viewer });
        let chooses =
            matches!(status, Status::Playing(seat) if Audience::only(Some(seat)).includes(viewer));
        View {
            viewer,
            status,
            outcome,
            in_game: memory.in_game(),
            variables: looker.variables(),
            players: (0..world.players).map(|it| looker.attributes(Class::Player, it)).collect(),
            fields: (0..world.fields.len()).map(|field| looker.field(field)).collect(),
            decks: (0..world.decks.len()).map(|deck| looker.deck(deck)).collect(),
            latest: looker.latest(),
            offers: if chooses { looker.offers() } else { Vec::new() },
        }
    }
}

struct Looker<'a> {
    rules: &'a Rules,
    memory: &'a Memory,
    knowledge: &'a Knowledge,
    viewer: Viewer,
}

impl Looker<'_> {
    fn veiled(&self, value: Value, names: Option<u32>) -> Veiled {
        Veiled::new(self.rules, self.memory, &self.knowledge.tokens, value, names)
    }

    /// Nothing, if it is not declared.
    fn shown(&self, slot: Slot, ty: Type) -> Option<Shown> {
        let Looker { rules, memory, knowledge, viewer } = *self;
        let table = Table { rules, memory, tokens: &knowledge.tokens };
        let audience = match table.exposure(slot) {
            Exposure::Working => return None,
            Exposure::Open => Audience::Everyone,
            Exposure::Secret => table.confidant(slot),
        };
        let audience = audience.meet(knowledge.followers(rules, memory, slot));
        Some(self.veiled(table.value(slot), ty.names).secret_of(audience).to(viewer))
    }

    fn variables(&self) -> Vec<Entry> {
        let entries = self.rules.script.variables.keys().filter_map(|&id| {
            let variable = &self.rules.program.variables[id];
            let value = self.shown(Slot::Variable(id), variable.ty)?;
            Some(Entry { name: variable.name.clone()?, value, can_change: true })
        });
        entries.collect()
    }

    fn attributes(&self, class: Class, index: usize) -> Vec<Entry> {
        let columns = self.rules.program.columns.iter().enumerate();
        let entries = columns.filter(|(_, it)| it.class == class).filter_map(|(id, column)| {
            let value = self.shown(Slot::Column(id, index), column.ty)?;
            Some(Entry { name: column.name.clone()?, value, can_change: column.assigned })
        });
        entries.collect()
    }

    fn field(&self, field: usize) -> FieldView {
        let (rules, memory) = (self.rules, self.memory);
        if !rules.world.real_fields.contains(field) {
            return FieldView::default();
        }
        let slots = memory.tokens_on(rules, field).zip(self.knowledge.tokens.on(field));
        let tokens = slots.map(|(slot, &id)| TokenView {
            id,
            kind: memory.kind_of_token(rules, slot),
            owner: rules
                .world
                .index(Class::Player, memory.builtin(rules, Builtin::TokenOwner, slot)),
            attributes: self.attributes(Class::Token, slot),
        });
        FieldView { tokens: tokens.collect(), attributes: self.attributes(Class::Field, field) }
    }

    fn deck(&self, deck: usize) -> DeckView {
        let ids = &self.knowledge.sight(self.viewer).cards;
        let cards = self.memory.cards_in(self.rules, deck).map(|card| {
            let (id, face) = (ids.of(card)?, self.rules.first_copies[card]);
            Some(CardView { id, face, attributes: self.attributes(Class::Card, card) })
        });
        DeckView { cards: cards.collect() }
    }

    fn latest(&self) -> Vec<Latest> {
        let program = &self.rules.program;
        let latest =
            self.knowledge.sight(self.viewer).latest.iter().map(|(topic, outcome)| Latest {
                name: match *topic {
                    // An action's own `die` is `die~2`.
                    Topic::Variable(variable) => (program.variables[variable].name.as_ref())
                        .and_then(|name| name.split('~').next().map(str::to_owned)),
                    Topic::Column(column) => program.columns[column].name.clone(),
                    Topic::Nowhere => None,
                },
                seat: outcome.seat,
                is_roll: outcome.is_roll,
                value: outcome.to(self.viewer).map_err(str::to_owned),
            });
        latest.collect()
    }

    fn offers(&self) -> Vec<Offered> {
        let (rules, memory, block) = (self.rules, self.memory, self.memory.block());
        let mut depths = vec![0; rules.world.cards.len()];
        for deck in 0..rules.world.decks.len() {
            memory.cards_in(rules, deck).enumerate().for_each(|(depth, card)| depths[card] = depth);
        }
        let offers = named_moves(rules, memory).into_iter().map(|named| {
            let position = memory.arm_of(rules, block, named.mv).expect("the move is legal");
            let arm = &rules.decision(block).arms[position];
            let target = match &arm.offer {
                Offer::Label { text, .. } => Target::Label(text.clone()),
                Offer::Members { range, .. } => {
                    let member = memory.offered(&rules.layout.offers[block][position], named.mv);
                    match rules.world.index(Class::Card, member) {
                        Some(card) => {
                            Target::Card { deck: memory.deck_of(rules, card), depth: depths[card] }
                        }
                        None => {
                            let names = range.member_type(&rules.world).names;
                            Target::Value(self.veiled(member, names).to(self.viewer))
                        }
                    }
                }
            };
            Offered {
                name: named.name,
                prompt: rules.script.prompts.get(&arm.then).cloned(),
                target,
            }
        });
        offers.collect()
    }
}
