//! Where play stands: the declared variables, recent rolls and choices, and the pending question.
//!
//! With secrets, the place in the rules could itself give one away. So there a roll or a choice
//! stays as it was last seen, and a question is known by its prompt, to the mover alone.

use std::collections::{BTreeSet, HashMap};

use ruleplay_bgl_ir::kinds::Type;
use ruleplay_bgl_ir::liveness::Liveness;
use ruleplay_bgl_ir::state::Phase;
use ruleplay_bgl_ir::{BlockId, Instruction, Place, PlaceId, Program, Rules, bits, limits};
use ruleplay_core::{Feature, Section, Viewer};

use super::attributes::Places;
use super::coding::{Codes, Coding, Subject};
use super::observer::{Block, Observer, decision_blocks};
use crate::moves;

pub(super) struct Decisions {
    declared: (Block, Places),
    latest: (Block, Vec<(PlaceId, Coding)>),
    /// The members so far of a set that is being chosen.
    picked: Option<(Block, Coding)>,
    questions: Block,
    /// By block, then by arm: its feature among the questions.
    question_of: Vec<Vec<Option<usize>>>,
    is_empty: bool,
}

impl Decisions {
    pub fn new(
        rules: &Rules,
        liveness: &Liveness,
        codes: &Codes,
        sections: &mut Vec<Section>,
    ) -> Decisions {
        let (blocks, earlier_sections) = (decision_blocks(rules), sections.len());
        let mut features = Vec::new();
        let declared = Places::new(rules, codes, (None, "", 1), &mut features);
        let declared = (Block::of(sections, "variables", features, Vec::new()), declared);
        let mut features = Vec::new();
        let codings = awaited_outcomes(rules, liveness, &blocks).into_iter().filter_map(|id| {
            let Place { name, ty, .. } = &rules.program.places[id];
            let subject = Subject { name: name.as_ref()?, ty: *ty, may_be_hidden: false, most: 1 };
            Some((id, Coding::new(rules, codes, subject, &mut features)))
        });
        let codings = codings.collect();
        let latest = (Block::of(sections, "latest", features, Vec::new()), codings);

        let (mut features, mut known) = (Vec::new(), HashMap::new());
        let mut question_of = vec![Vec::new(); rules.program.blocks.len()];
        let has_secrets = rules.facts.hidden_information;
        for &block in blocks.iter().filter(|_| has_secrets || blocks.len() > 1) {
            let decision = rules.program.decision(block);
            for arm in &decision.arms {
                let (source, start) = (&rules.source, decision.span.start);
                let name = match has_secrets {
                    true => rules.script.prompts.get(&arm.then).cloned(),
                    false => Some(format!("line {}:{}", source.line(start), source.column(start))),
                };
                question_of[block].push(name.map(|name| {
                    *known.entry(name).or_insert_with_key(|name| {
                        features.push(Feature::flag(name));
                        features.len() - 1
                    })
                }));
            }
        }
        let questions = Block::of(sections, "question", features, Vec::new());
        let sets = blocks.iter().filter_map(|block| rules.script.picks.get(block));
        let picked = sets.map(|it| it.member_type(&rules.world)).reduce(Type::join).map(|ty| {
            let (world, mut features) = (&rules.world, Vec::new());
            let most = limits::NUMBERS.max(world.cards.len()).max(world.token_limit());
            let subject = Subject { name: "picked", ty, may_be_hidden: false, most };
            let coding = Coding::new(rules, codes, subject, &mut features);
            (Block::of(sections, "picked", features, Vec::new()), coding)
        });
        let is_empty = sections.len() == earlier_sections;
        Decisions { declared, latest, picked, questions, question_of, is_empty }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.is_empty
    }

    #[inline(never)]
    pub fn write(&self, observer: Observer, liveness: &Liveness, numbers: &mut [f32]) {
        let Observer { rules, memory, codes, knowledge, seat, .. } = observer;
        let pending = (memory.phase() == Phase::Deciding).then(|| memory.block());
        self.declared.1.add(observer, 0, (self.declared.0, 0), numbers);
        for &(variable, ref coding) in &self.latest.1 {
            let value = match knowledge {
                Some(knowledge) => knowledge.latest(Viewer::Seat(seat), variable),
                None => (pending.filter(|&block| liveness.is_live(variable, block)))
                    .map(|_| observer.shown(memory.variable(rules, variable))),
            };
            if let Some((feature, amount)) = value.and_then(|value| coding.of(codes, value)) {
                numbers[self.latest.0.at(feature, 0)] = amount;
            }
        }

        let is_mover = || memory.mover(rules) == seat;
        let Some(block) = pending.filter(|_| knowledge.is_none() || is_mover()) else { return };
        if let Some((section, coding)) = &self.picked {
            let members = moves::picked(rules, memory).into_iter();
            for (feature, amount) in members.filter_map(|it| coding.of(codes, observer.shown(it.0)))
            {
                numbers[section.at(feature, 0)] += amount;
            }
        }
        for (question, offers) in self.question_of[block].iter().zip(&rules.layout.offers[block]) {
            if let Some(question) = question
                && bits::count(memory.plane(offers.members)) > 0
            {
                numbers[self.questions.at(*question, 0)] = 1.0;
            }
        }
    }
}

/// The working variables that a roll or a choice goes into, and that some decision waits with.
pub(crate) fn awaited_outcomes(
    rules: &Rules,
    liveness: &Liveness,
    blocks: &[BlockId],
) -> Vec<PlaceId> {
    let instructions = rules.program.blocks.iter().flat_map(|block| &block.instructions);
    let rolled = instructions.filter_map(Instruction::as_roll);
    let arms = blocks.iter().flat_map(|&block| rules.program.blocks[block].exit.arms());
    let chosen = arms.filter_map(|arm| arm.offer.variable());
    let is_awaited = |&variable: &PlaceId| {
        variable != Program::ME
            && !rules.program.places[variable].is_declared()
            && blocks.iter().any(|&block| liveness.is_live(variable, block))
    };
    rolled.chain(chosen).collect::<BTreeSet<_>>().into_iter().filter(is_awaited).collect()
}
