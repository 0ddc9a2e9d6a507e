//! All that one viewer may see of a position, as plain data.

use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::state::Memory;
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{Builtin, Exposure, Offer, PlaceId, Rules, Slot};
use ruleplay_core::{Outcome, Seat, SeatSet, Status, Viewer};

use super::knowledge::Sight;
use super::lines::What;
use super::phrases::Phrases;
use super::position::Position;
use super::shown::{Masked, Shown};
use super::watching::Watching;
use crate::moves;

/// Its indices are those of the rules' `World`, which holds no secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    pub viewer: Viewer,
    pub status: Status,
    pub outcome: Option<Outcome>,
    /// Why the game ended, and the fields of the line or the chain that ended it.
    pub explanation: Option<String>,
    pub decisive: Vec<usize>,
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
    /// What the same viewers have picked so far, where a set is chosen.
    pub picked: Vec<Target>,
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

impl View {
    /// Each with its field.
    pub(crate) fn tokens(&self) -> impl Iterator<Item = (usize, &TokenView)> {
        let fields = self.fields.iter().enumerate();
        fields.flat_map(|(at, field)| field.tokens.iter().map(move |token| (at, token)))
    }

    /// Those whose faces the viewer sees.
    pub(crate) fn cards(&self) -> impl Iterator<Item = &CardView> {
        self.decks.iter().flat_map(|deck| &deck.cards).flatten()
    }
}

pub(super) fn of(
    watching: &Watching,
    (memory, knowledge): (&Memory, &Sight),
    viewer: Viewer,
    (status, outcome): (Status, Option<Outcome>),
) -> View {
    let builder = ViewBuilder { rules: &watching.rules, memory, knowledge, viewer };
    let mut view = View { status, outcome, ..aside(watching, (memory, knowledge), viewer) };
    if matches!(status, Status::Playing(seat) if Audience::only(Some(seat)).includes(viewer)) {
        (view.offers, view.picked) = (builder.offers(), builder.picked());
    }
    view
}

/// What lies on the table, whoever is to decide what.
pub(super) fn aside(
    Watching { rules, phrases, .. }: &Watching,
    (memory, knowledge): (&Memory, &Sight),
    viewer: Viewer,
) -> View {
    let (world, builder) = (&rules.world, ViewBuilder { rules, memory, knowledge, viewer });
    View {
        viewer,
        status: Status::Over,
        outcome: None,
        explanation: None,
        decisive: Vec::new(),
        in_game: memory.in_game(),
        variables: builder.entries(None, 0),
        players: (0..world.players).map(|it| builder.entries(Some(Class::Player), it)).collect(),
        fields: (0..world.fields.len()).map(|field| builder.field(field)).collect(),
        decks: (0..world.decks.len()).map(|deck| builder.deck(deck)).collect(),
        latest: builder.latest(phrases),
        offers: Vec::new(),
        picked: Vec::new(),
    }
}

/// What is printed on a card, and so the same in every position.
pub(super) fn printed(
    watching: &Watching,
    (memory, knowledge): (&Memory, &Sight),
    face: usize,
) -> Vec<Entry> {
    let builder =
        ViewBuilder { rules: &watching.rules, memory, knowledge, viewer: Viewer::Spectator };
    let mut entries = builder.entries(Some(Class::Card), face);
    entries.retain(|entry| !entry.can_change);
    entries
}

struct ViewBuilder<'a> {
    rules: &'a Rules,
    memory: &'a Memory,
    knowledge: &'a Sight,
    viewer: Viewer,
}

impl ViewBuilder<'_> {
    fn masked(&self, value: Value, names: Option<u32>) -> Masked {
        Masked::new(self.rules, self.memory, &self.knowledge.tokens, value, names)
    }

    /// What is declared of an element's attributes or, with no class, of the variables.
    fn entries(&self, class: Option<Class>, index: usize) -> Vec<Entry> {
        let ViewBuilder { rules, memory, knowledge, viewer } = *self;
        let position = Position { rules, memory, tokens: &knowledge.tokens };
        let entries = rules.program.places.of(class).filter_map(|(id, place)| {
            let slot = Slot { place: id, index };
            let audience = match position.exposure(slot) {
                Exposure::Working => return None,
                Exposure::Open => Audience::EVERYONE,
                Exposure::Secret => position.keeper(slot),
            };
            let audience = audience.meet(knowledge.followers(rules, memory, slot));
            let value =
                self.masked(position.value(slot), place.ty.names).secret_of(audience).to(viewer);
            Some(Entry { name: place.name.clone()?, value, can_change: place.is_mutable() })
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
            attributes: self.entries(Some(Class::Token), slot),
        });
        FieldView { tokens: tokens.collect(), attributes: self.entries(Some(Class::Field), field) }
    }

    fn deck(&self, deck: usize) -> DeckView {
        let is_seen = self.rules.audience_of_deck(self.memory, deck).includes(self.viewer);
        let cards = self.memory.cards_in(self.rules, deck).map(|card| {
            let (id, face) =
                (self.knowledge.cards.of(card, self.viewer), self.rules.first_copies[card]);
            is_seen.then(|| CardView {
                id,
                face,
                attributes: self.entries(Some(Class::Card), card),
            })
        });
        DeckView { cards: cards.collect() }
    }

    fn latest(&self, phrases: &Phrases) -> Vec<Latest> {
        let place = |id: Option<PlaceId>| id.map(|id| &self.rules.program.places[id]);
        let mut outcomes: Vec<_> = self.knowledge.latest.seen_by(self.viewer).collect();
        // Variables come before attributes, and what has no place last.
        outcomes.sort_by_key(|it| place(it.0).map_or(2, |place| u8::from(place.class.is_some())));
        let latest = outcomes.into_iter().filter_map(|(id, outcome)| {
            let (What::Chose { seat, .. } | What::Rolled { seat, .. }) = outcome.what else {
                return None;
            };
            Some(Latest {
                // An action's own `die` is `die~2`.
                name: place(*id)
                    .and_then(|it| it.name.as_ref()?.split('~').next().map(str::to_owned)),
                seat,
                is_roll: matches!(outcome.what, What::Rolled { .. }),
                value: outcome.outcome(self.viewer).map_err(|label| phrases.text(label).to_owned()),
            })
        });
        latest.collect()
    }

    /// By card.
    fn depths(&self) -> Vec<usize> {
        let (rules, memory) = (self.rules, self.memory);
        let mut depths = vec![0; rules.world.cards.len()];
        for deck in 0..rules.world.decks.len() {
            memory.cards_in(rules, deck).enumerate().for_each(|(depth, card)| depths[card] = depth);
        }
        depths
    }

    fn target(&self, (member, names): (Value, Option<u32>), depths: &[usize]) -> Target {
        match self.rules.world.index(Class::Card, member) {
            Some(card) => {
                Target::Card { deck: self.memory.deck_of(self.rules, card), depth: depths[card] }
            }
            None => Target::Value(self.masked(member, names).to(self.viewer)),
        }
    }

    fn picked(&self) -> Vec<Target> {
        let (members, depths) = (moves::picked(self.rules, self.memory), self.depths());
        let mut picked: Vec<_> = members.into_iter().map(|it| self.target(it, &depths)).collect();
        // The order of the members could tell of cards that lie face down.
        picked.sort_by_key(|it| {
            if let Target::Card { deck, depth } = *it { (deck, depth) } else { (0, 0) }
        });
        picked
    }

    fn offers(&self) -> Vec<Offered> {
        let (rules, memory, block) = (self.rules, self.memory, self.memory.block());
        let depths = self.depths();
        let offers = moves::named(rules, memory).into_iter().map(|named| {
            let position = memory.arm_of(rules, block, named.mv).expect("the move is legal");
            let arm = &rules.program.decision(block).arms[position];
            let target = match &arm.offer {
                Offer::Label { text, .. } => Target::Label(text.clone()),
                Offer::Members { range, .. } => {
                    let member = memory.offered(&rules.layout.offers[block][position], named.mv);
                    self.target((member, range.member_type(&rules.world).names), &depths)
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
