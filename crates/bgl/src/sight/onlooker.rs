//! Follows the interpreter through one move, and notes what each viewer learns.

use ruleplay_core::{Move, Seat};

use super::events::{Happening, Outcome, Topic, Witnessed};
use super::secrets::{Drawn, Origin, Outsider, Secret, Table};
use super::shown::Veiled;
use super::{Audience, Knowledge, viewers};
use crate::interpret::{Deed, Witness};
use crate::ir::{BlockId, ColumnId, Expr, Instruction, Offer, Op, Program, VariableId};
use crate::layout::header;
use crate::script::{Cue, Exposure};
use crate::state::{Memory, Phase};
use crate::value::{Class, Value};
use crate::{Rules, limits};

pub(super) struct Onlooker<'a> {
    pub rules: &'a Rules,
    knowledge: &'a mut Knowledge,
    /// The operands of the `SAY` or `REVEAL` under way.
    operands: Vec<(Value, Option<u32>)>,
    /// A roll or choice on its way into an attribute, which decides who sees it.
    pending: Option<Pending>,
    /// Whether the instruction under way is the one that stores it.
    is_storing: bool,
}

struct Pending {
    variable: VariableId,
    seat: Seat,
    is_roll: bool,
    value: Veiled,
    /// Worked out only if the rules have a `SECRET`.
    origin: Option<Origin>,
}

impl<'a> Onlooker<'a> {
    pub fn new(rules: &'a Rules, knowledge: &'a mut Knowledge) -> Onlooker<'a> {
        knowledge.events.clear();
        let traffic = &mut knowledge.traffic;
        traffic.passages.clear();
        traffic.fields.clear();
        traffic.gains.clear();
        Onlooker { rules, knowledge, operands: Vec::new(), pending: None, is_storing: false }
    }

    /// Makes a move, and returns the block that it leads to.
    pub fn choose(&mut self, memory: &mut Memory, mv: Move) -> BlockId {
        let (rules, block, seat) = (self.rules, memory.block(), memory.mover(self.rules));
        let decision = rules.decision(block);
        let Some(arm) = memory.arm_of(rules, block, mv).map(|arm| &decision.arms[arm]) else {
            self.tell(Happening::TimedOut(seat));
            return decision.timeout;
        };
        match &arm.offer {
            Offer::Label { text, .. } => {
                let value = Err(text.clone());
                self.announce(Topic::Nowhere, Outcome { seat, is_roll: false, value });
            }
            Offer::Members { range, into } => {
                let origin = self.outsider(memory, *into).map(|mut it| it.candidates(range));
                memory.choose(rules, block, mv);
                let field = rules.world.index(Class::Field, memory.variable(rules, *into));
                self.knowledge.traffic.fields.extend(field.map(|field| field as u32));
                self.draw(memory, *into, false, range.member_type(&rules.world).names, origin);
            }
        }
        arm.then
    }

    pub fn finish(self, memory: &Memory, steps: u64) {
        self.knowledge.traffic.steps = steps;
        // Native code goes through buried tokens one by one, and leaves moving them to the runtime.
        self.knowledge.traffic.is_slow = memory.count(header::BURIED, 0) > 0;
        if memory.phase() == Phase::Deciding {
            let what = Happening::Turn(memory.mover(self.rules));
            self.knowledge.events.push(Witnessed { audience: Audience::Everyone, what });
        }
    }

    fn table<'m>(&'m self, memory: &'m Memory) -> Table<'m> {
        Table { rules: self.rules, memory, tokens: &self.knowledge.tokens }
    }

    fn veiled(&self, memory: &Memory, value: Value, names: Option<u32>) -> Veiled {
        Veiled::new(self.rules, memory, &self.knowledge.tokens, value, names)
    }

    fn tell(&mut self, what: Happening) {
        self.tell_to(Audience::Everyone, what);
    }

    fn tell_to(&mut self, audience: Audience, what: Happening) {
        if self.knowledge.events.len() < limits::EVENTS {
            self.knowledge.events.push(Witnessed { audience, what });
        }
    }

    /// Only if what goes into this variable may end up in a `SECRET`.
    fn outsider<'m>(&'m self, memory: &'m Memory, into: VariableId) -> Option<Outsider<'m>> {
        let (program, script) = (&self.rules.program, &self.rules.script);
        let may_be_secret = match program.variables[into].name {
            Some(_) => script.variable(into) == Exposure::Secret,
            None => script.columns.keys().any(|&it| script.column_has(it, Exposure::Secret)),
        };
        may_be_secret.then(|| Outsider::new(self.table(memory), &self.knowledge.secrets))
    }

    /// A roll or a choice has just gone into `variable`.
    fn draw(
        &mut self,
        memory: &Memory,
        variable: VariableId,
        is_roll: bool,
        names: Option<u32>,
        origin: Option<Origin>,
    ) {
        let (rules, seat) = (self.rules, memory.mover(self.rules));
        let value = self.veiled(memory, memory.variable(rules, variable), names);
        let pending = Pending { variable, seat, is_roll, value, origin };
        if rules.program.variables[variable].name.is_none() {
            self.pending = Some(pending);
        } else {
            let is_secret = rules.script.variable(variable) == Exposure::Secret;
            let secret = is_secret.then_some((Secret::Variable(variable), Audience::only(None)));
            self.settle(pending, Topic::Variable(variable), secret);
        }
    }

    fn settle(&mut self, pending: Pending, topic: Topic, secret: Option<(Secret, Audience)>) {
        let Pending { seat, is_roll, mut value, origin, .. } = pending;
        if let Some(((secret, confidant), from)) = secret.zip(origin) {
            // Whoever chooses knows what they chose.
            let known_to = confidant.and(Audience::only((!is_roll).then_some(seat)));
            value = value.secret_of(known_to);
            self.knowledge.secrets.0.insert(secret, Drawn { from, known_to });
        }
        self.announce(topic, Outcome { seat, is_roll, value: Ok(value) });
    }

    fn announce(&mut self, topic: Topic, outcome: Outcome) {
        for (viewer, sight) in self.knowledge.each_sight() {
            if !outcome.value.as_ref().is_ok_and(|it| it.to(viewer) == super::Shown::Hidden) {
                sight.latest.insert(topic, outcome.clone());
            }
        }
        self.tell(Happening::Outcome(outcome));
    }

    fn stored(&mut self, memory: &Memory, column: ColumnId, index: usize) {
        let rules = self.rules;
        let is_secret = rules.exposure(memory, column, index) == Exposure::Secret;
        let secret = is_secret.then(|| self.table(memory).secret(column, index));
        if let Some(pending) = self.pending.take_if(|_| self.is_storing) {
            let confidant = rules.confidant(memory, rules.program.columns[column].class, index);
            self.settle(pending, Topic::Column(column), secret.map(|it| (it, confidant)));
        } else if let Some(secret) = secret {
            self.knowledge.secrets.0.remove(&secret);
        }
    }

    /// For those who do not see the deck, any of its cards could now be any other.
    fn mix(&mut self, memory: &Memory, deck: usize) {
        let (rules, audience) = (self.rules, self.rules.audience_of_deck(deck));
        for (viewer, sight) in self.knowledge.each_sight() {
            if !audience.includes(viewer) {
                sight.pools.merge(memory.cards_in(rules, deck));
            }
        }
    }

    fn move_cards(&mut self, memory: &Memory, cards: &[usize], from: usize, to: usize) {
        let (rules, audience) = (self.rules, self.rules.audience_of_deck(to));
        for (viewer, sight) in self.knowledge.each_sight() {
            for &card in cards {
                sight.cards.note(card, audience.includes(viewer));
                if audience.includes(viewer) {
                    sight.pools.single_out(card);
                }
            }
        }
        let [giver, taker] = [from, to].map(|deck| rules.world.decks[deck].owner);
        if let Some(seat) = taker.filter(|_| giver != taker) {
            let gains = cards.iter().map(|&card| (seat, rules.choices().of_card(card) as u32));
            self.knowledge.traffic.gains.extend(gains);
        }
        if !cards.is_empty() {
            let veiled = |&card| Veiled::card(rules, memory, card).also_for(audience);
            self.tell(Happening::CardsMoved {
                cards: cards.iter().map(veiled).collect(),
                from,
                to,
            });
        }
    }

    fn reveal(&mut self, memory: &Memory, subject: Value, audience: Audience) {
        let rules = self.rules;
        let (deck, place, cards) = match rules.world.classify(subject) {
            Some((Class::Deck, deck)) => (deck, None, memory.cards_in(rules, deck).collect()),
            Some((Class::Card, card)) => {
                let deck = memory.deck_of(rules, card);
                (deck, Some(memory.depth_of(rules, card) + 1), vec![card])
            }
            Some((class, index)) => return self.reveal_secrets(memory, class, index, audience),
            None => return,
        };
        for (viewer, sight) in viewers(rules.world.players).zip(&mut self.knowledge.sights) {
            if audience.includes(viewer) {
                cards.iter().for_each(|&card| sight.pools.single_out(card));
            }
        }
        let faces = cards.iter().map(|&card| rules.first_copies[card]).collect();
        self.tell_to(audience, Happening::RevealedCards { deck, place, faces });
    }

    fn reveal_secrets(&mut self, memory: &Memory, class: Class, index: usize, audience: Audience) {
        let (rules, mut secrets) = (self.rules, Vec::new());
        for (id, column) in rules.program.columns.iter().enumerate() {
            if column.class == class && rules.exposure(memory, id, index) == Exposure::Secret {
                let value = memory.column(rules, id, index);
                secrets.push((id, self.veiled(memory, value, column.ty.names)));
                let secret = self.table(memory).secret(id, index);
                if let Some(drawn) = self.knowledge.secrets.0.get_mut(&secret) {
                    drawn.known_to = drawn.known_to.and(audience);
                }
            }
        }
        if !secrets.is_empty() {
            let holder = self.veiled(memory, rules.world.element(class, index), None);
            let holder = holder.to(ruleplay_core::Viewer::Spectator);
            self.tell_to(audience, Happening::RevealedSecrets { holder, secrets });
        }
    }

    fn cue(&mut self, cue: &Cue, memory: &Memory) {
        let mut operands = std::mem::take(&mut self.operands).into_iter();
        let mut operand = || operands.next().expect("a cue follows its operands");
        match cue {
            Cue::Passage(passage) => self.knowledge.traffic.passages.push(*passage),
            Cue::Say(parts) => {
                let parts = parts.iter().map(|part| match part {
                    Some(text) => Err(text.clone()),
                    None => {
                        let (value, names) = operand();
                        Ok(self.veiled(memory, value, names))
                    }
                });
                self.tell(Happening::Said(parts.collect()));
            }
            Cue::Reveal { to_one } => {
                let (subject, _) = operand();
                let seat = to_one.then(|| operand().0.since(Value::FIRST_PLAYER));
                let audience = if *to_one { Audience::only(seat) } else { Audience::Everyone };
                self.reveal(memory, subject, audience);
            }
        }
    }
}

impl Witness for Onlooker<'_> {
    fn reach(&mut self, block: BlockId, done: usize, memory: &Memory) {
        let rules = self.rules;
        // What was being stored went into a built-in, such as a token's `field`.
        if let Some(pending) = self.pending.take_if(|_| self.is_storing) {
            self.settle(pending, Topic::Nowhere, None);
        }
        let cues = &rules.script.cues[block];
        let here = cues[cues.partition_point(|&(at, _)| at < done)..].iter();
        here.take_while(|&&(at, _)| at == done).for_each(|(_, cue)| self.cue(cue, memory));

        self.is_storing = self.pending.as_ref().is_some_and(|pending| {
            let reads =
                |value: &Expr| value.contains(&|it| it.op == Op::Variable(pending.variable));
            match rules.program.blocks[block].instructions.get(done) {
                Some(Instruction::Store { value, .. })
                | Some(Instruction::Set { variable: Program::ME, value }) => reads(value),
                _ => false,
            }
        });
    }

    fn see(&mut self, deed: Deed, memory: &Memory) {
        let rules = self.rules;
        match deed {
            Deed::Evaluated(value, expr) => self.operands.push((value, expr.ty.names)),
            Deed::Set(variable) => {
                drop(self.knowledge.secrets.0.remove(&Secret::Variable(variable)))
            }
            Deed::Stored { column, index } => self.stored(memory, column, index),
            Deed::Rolled { dice, bounds, into } => {
                let bounds = self.outsider(memory, into).map(|mut it| it.bounds(bounds));
                let origin = bounds.map(|(low, high)| Origin::Roll { dice, low, high });
                self.draw(memory, into, true, rules.program.variables[into].ty.names, origin);
            }
            Deed::Retired { won } => {
                self.tell(Happening::Out { seat: memory.mover(self.rules), won })
            }
            Deed::Spawns { kind, field } => {
                self.knowledge.tokens.spawn(field);
                self.knowledge.traffic.fields.push(field as u32);
                self.tell(Happening::Spawned { owner: memory.mover(self.rules), kind, field });
            }
            Deed::Destroys { slot } => {
                let id = self.knowledge.tokens.lift(rules, memory, slot);
                self.knowledge.secrets.0.retain(|&secret, _| {
                    !matches!(secret, Secret::Attribute(column, holder)
                        if holder == id && rules.program.columns[column].class == Class::Token)
                });
                let (kind, field) =
                    (memory.kind_of_token(rules, slot), memory.field_of(rules, slot));
                self.tell(Happening::Destroyed { kind, field });
            }
            Deed::MovesToken { slot, field } => {
                let id = self.knowledge.tokens.lift(rules, memory, slot);
                self.knowledge.tokens.put(id, field);
                self.knowledge.traffic.fields.push(field as u32);
                let (kind, from) =
                    (memory.kind_of_token(rules, slot), memory.field_of(rules, slot));
                self.tell(Happening::TokenMoved { kind, from, to: field });
            }
            Deed::MovesCard { card, deck } => {
                let from = memory.deck_of(rules, card);
                self.mix(memory, from);
                self.move_cards(memory, &[card], from, deck);
            }
            Deed::Deals { count, from, to } if from != to => {
                let dealt = memory.cards_in(rules, from).take(count.max(0) as usize);
                self.move_cards(memory, &dealt.collect::<Vec<_>>(), from, to);
            }
            Deed::Deals { .. } => {}
            Deed::Shuffles { deck } => {
                self.mix(memory, deck);
                self.tell(Happening::Shuffled(deck));
            }
        }
    }
}
