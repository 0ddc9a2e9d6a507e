//! Where play stands in the rules: the pending question, and the working variables that it waits with.
//!
//! With secrets, the place in the rules could itself give one away. So a seat knows a question only
//! by what it looks like, unless nothing hidden decided that play came there.

use std::collections::{BTreeMap, HashMap};

use ruleplay_bgl_ir::liveness::Liveness;
use ruleplay_bgl_ir::{Arm, BlockId, Domain, Offer, PlaceId, Program, Rules};
use ruleplay_core::{Features, Key};

use super::reader::Reader;
use super::values::Column;
use crate::encoding::{awaited_outcomes, decision_blocks};
use crate::moves;
use crate::sight::{Shown, Witness};

pub(super) struct Question {
    pub key: Key,
    /// By arm.
    pub arms: Vec<Key>,
    live: Vec<Column>,
}

pub(super) struct Questions {
    /// By block: as a seat knows it, and as the referee does.
    by_block: Vec<Option<[Question; 2]>>,
    /// The working variables that rolls and choices go into, unless everyone could work them out.
    outcomes: Vec<Column>,
}

/// What the mover sees of an arm.
fn look(rules: &Rules, arm: &Arm) -> Key {
    let offer = match &arm.offer {
        Offer::Label { text, .. } => Key::of(text),
        Offer::Members { range, .. } => Key(match range.domain {
            Domain::Players => 1,
            Domain::Fields(_) => 2,
            Domain::Tokens(_) => 3,
            Domain::Cards(_) => 4,
            Domain::Decks => 5,
            Domain::Directions => 6,
            Domain::Numbers(_) => 7,
        }),
    };
    Key::of(rules.script.prompts.get(&arm.then).map_or("", String::as_str)).and(offer)
}

impl Questions {
    pub fn new(rules: &Rules, liveness: &Liveness, witness: &Witness) -> Questions {
        let (program, blocks) = (&rules.program, decision_blocks(rules));
        let looks =
            |block: BlockId| program.decision(block).arms.iter().map(|arm| look(rules, arm));
        let working = program
            .places
            .of(None)
            .filter(|&(id, it)| id != Program::ME && !it.is_declared() && it.is_kept());
        let column = |id: PlaceId, nth: usize| {
            let place = &program.places[id];
            // An action's own `die` is `die~2`.
            let name = place.name.as_deref().and_then(|it| it.split('~').next());
            let column = Column::new(id, place, name.unwrap_or(""), true);
            Column { key: column.key.at(if name.is_some() { 0 } else { nth }), ..column }
        };
        let working: Vec<_> = working.map(|it| it.0).collect();
        let live = |keeps: &dyn Fn(PlaceId) -> bool| {
            let kept = working.iter().filter(|&&id| keeps(id));
            kept.enumerate().map(|(nth, &id)| column(id, nth)).collect()
        };
        let doubtful: Vec<_> =
            blocks.iter().copied().filter(|&it| !witness.is_evident(it)).collect();
        let (lookalikes, mut uses) = (lookalikes(&doubtful, looks), HashMap::new());
        let mut by_block = Vec::from_iter(program.blocks.iter().map(|_| None));
        for &block in &blocks {
            let name = looks(block).fold(Key::of("question"), Key::and);
            // Copies of one text that was written out are asked for the same reason.
            let texts: &mut Vec<_> = uses.entry(name).or_default();
            let start = program.decision(block).span.start;
            texts.extend((!texts.contains(&start)).then_some(start));
            let arms: Vec<_> = looks(block).map(|it| it.at(texts.len())).collect();
            let (key, is_live) = (name.at(texts.len()), |id| liveness.is_live(id, block));
            let seen = match lookalikes.get(&block) {
                None => Question {
                    key,
                    arms: arms.clone(),
                    live: live(&|id| is_live(id) && !witness.may_be_unknown(id)),
                },
                Some(&key) => {
                    let alike = || lookalikes.iter().filter(|it| *it.1 == key).map(|it| *it.0);
                    let is_known = |id| {
                        !witness.may_be_unknown(id) && alike().all(|it| liveness.is_live(id, it))
                    };
                    Question { key, arms: looks(block).collect(), live: live(&is_known) }
                }
            };
            by_block[block] = Some([seen, Question { key, arms, live: live(&is_live) }]);
        }
        let outcomes = awaited_outcomes(rules, liveness, &blocks).into_iter();
        let outcomes =
            outcomes.filter(|&id| witness.may_be_unknown(id) && program.places[id].name.is_some());
        Questions { by_block, outcomes: outcomes.map(|id| column(id, 0)).collect() }
    }
}

/// Gives one key to all blocks that may show the mover the same, by way of any arm.
fn lookalikes<I: Iterator<Item = Key>>(
    blocks: &[BlockId],
    looks: impl Fn(BlockId) -> I,
) -> BTreeMap<BlockId, Key> {
    let mut least: HashMap<_, _> =
        blocks.iter().flat_map(|&it| looks(it)).map(|it| (it, it)).collect();
    loop {
        let (mut keys, mut is_settled) = (BTreeMap::new(), true);
        for &block in blocks {
            let key = looks(block).map(|it| least[&it]).min().unwrap_or_default();
            looks(block).for_each(|it| is_settled &= least.insert(it, key) == Some(key));
            keys.insert(block, key);
        }
        if is_settled {
            return keys;
        }
    }
}

impl<'a> Reader<'a> {
    #[inline]
    pub fn question(&self) -> &'a Question {
        let known = self.book.questions.by_block[self.memory.block()].as_ref();
        &known.expect("a move is awaited")[usize::from(self.sees_all())]
    }

    /// Visits the working variables that the reader knows.
    #[inline]
    pub fn each_pending(&self, mut visit: impl FnMut(Key, Shown)) {
        self.question().live.iter().for_each(|column| visit(column.key, self.read(column, 0)));
        for column in self.book.questions.outcomes.iter().filter(|_| !self.sees_all()) {
            let value = match self.knowledge {
                Some(knowledge) => knowledge.latest(self.viewer, column.place),
                None => Some(self.read(column, 0)),
            };
            value.into_iter().for_each(|value| visit(column.key, value));
        }
    }

    pub fn write_question(&self, features: &mut Features) {
        const PICKED: Key = Key::of("picked");
        let question = self.question().key;
        features.flag(question);
        self.each_pending(|key, value| {
            self.write_value(key, value, features);
            if let Shown::Card(card) = value {
                self.write_leads_of_card(key, card, features);
                // What a seat remembers of a card does not tell which copy it is.
                if self.sees_all() {
                    self.write_copies(key, card, features);
                }
            }
        });
        if !self.rules.script.picks.is_empty() {
            for (member, names) in moves::picked(self.rules, self.memory) {
                match self.shown(member) {
                    Shown::Number { number, .. } => {
                        self.write_value(PICKED, Shown::Number { number, names }, features)
                    }
                    other => self.write_value(PICKED, other, features),
                }
            }
        }
    }

    pub fn write_last_choice(&self, witness: &Witness, features: &mut Features) {
        const LAST: Key = Key::of("last");
        let Some((seat, choice)) = self.knowledge.and_then(|it| it.last_choice(self.viewer)) else {
            return;
        };
        let key = LAST.at(self.relative(seat));
        match choice {
            Ok(value) => self.write_value(key, value, features),
            Err(label) => features.flag(key.and(Key::of(witness.label(label)))),
        }
    }
}
