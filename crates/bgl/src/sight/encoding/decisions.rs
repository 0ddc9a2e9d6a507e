//! Where play stands: the declared variables, recent rolls and choices, and the pending question.
//!
//! With secrets, the place in the rules could itself give one away. So there a roll or a choice
//! stays as it was last seen, and a question is known by its prompt, to the mover alone.

use std::collections::{BTreeSet, HashMap};

use ruleplay_core::{Feature, Section, Viewer};

use super::coding::{Codes, Coding, Subject};
use super::{Block, Observer, decision_blocks};
use crate::interpret::Slot;
use crate::ir::{BlockId, Instruction, Offer, Program, VariableId};
use crate::script::Exposure;
use crate::sight::Shown;
use crate::sight::events::Topic;
use crate::state::Phase;
use crate::{Rules, bits};

pub(super) struct Decisions {
    declared: (Block, Vec<(VariableId, Coding)>),
    latest: (Block, Vec<(VariableId, Coding)>),
    questions: Block,
    /// By block, then by arm: its feature among the questions.
    question_of: Vec<Vec<Option<usize>>>,
    is_empty: bool,
}

impl Decisions {
    pub fn new(rules: &Rules, codes: &Codes, sections: &mut Vec<Section>) -> Decisions {
        let (blocks, earlier_sections) = (decision_blocks(rules), sections.len());
        let mut section = |name, variables: Vec<VariableId>| {
            let mut features = Vec::new();
            let coding = |id: VariableId| {
                let variable = &rules.program.variables[id];
                let may_be_hidden = rules.script.variable(id) == Exposure::Secret;
                let (name, ty) = (variable.name.as_ref()?, variable.ty);
                let subject = Subject { name, ty, may_be_hidden, most: 1 };
                Some((id, Coding::new(rules, codes, subject, &mut features)))
            };
            let codings = variables.into_iter().filter_map(coding).collect();
            (Block::of(sections, name, features, Vec::new()), codings)
        };
        let declared = rules.script.variables.iter().filter(|it| *it.1 != Exposure::Working);
        let declared = section("variables", declared.map(|(&id, _)| id).collect());
        let latest = section("latest", awaited_outcomes(rules, &blocks));

        let (mut features, mut known) = (Vec::new(), HashMap::new());
        let mut question_of = vec![Vec::new(); rules.program.blocks.len()];
        let has_secrets = rules.facts.hidden_information;
        for &block in blocks.iter().filter(|_| has_secrets || blocks.len() > 1) {
            let decision = rules.decision(block);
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
        let is_empty = sections.len() == earlier_sections;
        Decisions { declared, latest, questions, question_of, is_empty }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.is_empty
    }

    #[inline(never)]
    pub fn write(&self, observer: Observer, numbers: &mut [f32]) {
        let Observer { rules, memory, codes, knowledge, seat } = observer;
        let pending = (memory.phase() == Phase::Deciding).then(|| memory.block());
        let mut put = |block: Block, coding: &Coding, value| {
            if let Some((feature, amount)) = coding.of(codes, value) {
                numbers[block.at(feature, 0)] = amount;
            }
        };
        let held = |variable| observer.shown(memory.variable(rules, variable));
        for &(variable, ref coding) in &self.declared.1 {
            let (value, exposure) =
                (memory.variable(rules, variable), rules.script.variable(variable));
            put(self.declared.0, coding, observer.held(Slot::Variable(variable), value, exposure));
        }
        for &(variable, ref coding) in &self.latest.1 {
            let viewer = Viewer::Seat(seat);
            let value = match knowledge {
                Some(knowledge) => (knowledge.sight(viewer).latest.get(&Topic::Variable(variable)))
                    .and_then(|outcome| Some(outcome.value.as_ref().ok()?.to(viewer))),
                None => (pending.filter(|&block| rules.liveness().is_live(variable, block)))
                    .map(|_| held(variable)),
            };
            put(self.latest.0, coding, value.unwrap_or(Shown::Missing));
        }

        let is_mover = || memory.mover(rules) == seat;
        let Some(block) = pending.filter(|_| knowledge.is_none() || is_mover()) else { return };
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
fn awaited_outcomes(rules: &Rules, blocks: &[BlockId]) -> Vec<VariableId> {
    let instructions = rules.program.blocks.iter().flat_map(|block| &block.instructions);
    let rolled = instructions.filter_map(|instruction| match instruction {
        Instruction::Roll { into, .. } => Some(*into),
        _ => None,
    });
    let arms = blocks.iter().flat_map(|&block| &rules.decision(block).arms);
    let chosen = arms.filter_map(|arm| match arm.offer {
        Offer::Members { into, .. } => Some(into),
        Offer::Label { .. } => None,
    });
    let is_awaited = |&variable: &VariableId| {
        variable != Program::ME
            && rules.script.variable(variable) == Exposure::Working
            && blocks.iter().any(|&block| rules.liveness().is_live(variable, block))
    };
    rolled.chain(chosen).collect::<BTreeSet<_>>().into_iter().filter(is_awaited).collect()
}
