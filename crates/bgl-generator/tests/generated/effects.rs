//! The interpreter reads, writes, draws, tells and faults only as the IR's account of effects says.

use std::collections::HashMap;

use ruleplay_bgl::{Rules, Settings, State, compile};
use ruleplay_bgl_ir::interpret::{Evaluator, Executor, TraceEvent, Tracer};
use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::layout::Members;
use ruleplay_bgl_ir::state::{Memory, Phase, Scratch};
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{Action, BlockId, Builtin, Expr, Instruction, Operand, Storage};
use ruleplay_core::{Rng, Source};

const BLOCKS_PER_PROGRAM: usize = 400;

/// All that one part of the state holds.
fn contents(rules: &Rules, memory: &Memory, storage: Storage) -> Vec<u64> {
    let cells = |array, count| (0..count).map(move |at| memory.get(array, at).0);
    match storage {
        Storage::Place(id) => {
            let slots = 0..rules.program.places[id].slots(&rules.world);
            slots.map(|at| memory.load(rules, id, at).0).collect()
        }
        Storage::Loop(of) => match rules.layout.loops[of] {
            Members::Set { left, .. } => memory.plane(left).to_vec(),
            Members::List { bounds, .. } => cells(bounds, 2).collect(),
        },
        Storage::Players => vec![memory.in_game().0],
        Storage::Tokens => {
            let mut tokens = Vec::new();
            memory.each_token(rules, |slot| {
                tokens.push(memory.kind_of_token(rules, slot) as u64);
                let builtins = [Builtin::TokenField, Builtin::TokenOwner];
                tokens.extend(builtins.map(|it| memory.builtin(rules, it, slot).0));
            });
            tokens
        }
        Storage::Cards => {
            let counts = cells(rules.layout.cards.counts, rules.world.decks.len());
            counts.chain(memory.all_cards(rules).map(|card| card as u64)).collect()
        }
        Storage::Faces => Vec::new(),
    }
}

/// Notes whether anything was done that players are told of.
struct Told(bool);

impl Tracer for Told {
    fn trace(&mut self, event: TraceEvent, _: &Memory) {
        use TraceEvent::*;
        self.0 |= !matches!(
            event,
            Evaluated(..) | Assigned(_) | Yielded { .. } | Gathered(_) | Runs { .. }
        );
    }
}

struct Audit<'a> {
    rules: &'a Rules,
    state: State,
    chance: Rng,
    /// By an expression and the contents of all that it is said to read: what it gave.
    values: HashMap<(*const Expr, Vec<Vec<u64>>), Option<Value>>,
    repeats: usize,
    /// By level: the position before a look ahead.
    supposed: HashMap<usize, Memory>,
}

impl Audit<'_> {
    fn operand(&mut self, operand: Operand<&Expr, &ruleplay_bgl_ir::Range>) {
        let Operand::Value(expr) = operand else { return };
        let (rules, memory, mut read) = (self.rules, &self.state.memory, Vec::new());
        expr.each_read(&rules.program, &mut |it| read.push(contents(rules, memory, it)));
        let value =
            Evaluator::new(rules, memory, &mut Scratch::default(), u64::MAX).value(expr).ok();
        assert!(value.is_some() || expr.can_fault(), "{expr:?} faulted");
        if let Some(earlier) = self.values.insert((expr, read), value) {
            assert_eq!(earlier, value, "{expr:?} reads more");
            self.repeats += 1;
        }
    }

    /// Returns whether the game goes on.
    fn instruction(&mut self, block: BlockId, instruction: &Instruction) -> bool {
        let (rules, program) = (self.rules, &self.rules.program);
        instruction.each_operand(|operand| self.operand(operand));
        let (before, chance, mut told) =
            (self.state.memory.clone(), self.chance.clone(), Told(false));
        // Taking back changes nothing of what there was before the look ahead.
        let before = match *instruction {
            Instruction::Perform { action: Action::Suppose { level }, .. } => {
                self.supposed.insert(level, before.clone());
                before
            }
            Instruction::Perform { action: Action::TakeBack { level }, .. } => {
                self.supposed[&level].clone()
            }
            _ => before,
        };
        let done = Executor::traced(rules, &mut self.state, &mut self.chance, u64::MAX, &mut told)
            .instruction(block, instruction);
        let (effects, writes) = (instruction.effects(program), instruction.writes(program));
        assert!(done.is_ok() || instruction.can_fault(program), "{instruction:?} faulted");
        assert!(effects.draws || chance == self.chance, "{instruction:?} drew");
        assert!(effects.tells || !told.0, "{instruction:?} told");
        let takes_back =
            matches!(instruction, Instruction::Perform { action: Action::TakeBack { .. }, .. });
        let is_restored = |storage| match storage {
            Storage::Place(id) => takes_back && program.places[id].class.is_none(),
            other => takes_back && matches!(other, Storage::Loop(_)),
        };
        let follows_tokens = |storage| {
            matches!(storage, Storage::Place(id) if writes.contains(&Storage::Tokens)
                && (program.places[id].class == Some(Class::Token) || program.places[id].ty.may_be(Kinds::TOKEN)))
        };
        for storage in program
            .storages()
            .filter(|&it| !writes.contains(&it) && !follows_tokens(it) && !is_restored(it))
        {
            let [old, new] = [&before, &self.state.memory].map(|it| contents(rules, it, storage));
            assert_eq!(old, new, "{instruction:?} wrote {storage:?}");
        }
        done.is_ok()
    }

    /// Returns the next block, after a random move if one is due.
    fn block(&mut self, id: BlockId) -> Option<BlockId> {
        let (rules, block) = (self.rules, &self.rules.program.blocks[id]);
        block.instructions.iter().all(|it| self.instruction(id, it)).then_some(())?;
        block.exit.each_operand(|operand| self.operand(operand));
        let next =
            Executor::new(rules, &mut self.state, &mut self.chance, u64::MAX).exit(id, &block.exit);
        next.ok()?.or_else(|| {
            let memory = Some(&mut self.state.memory).filter(|it| it.phase() == Phase::Deciding)?;
            let moves: Vec<_> = memory.moves(rules, id).collect();
            let arm =
                memory.choose(rules, id, moves[self.chance.below(moves.len() as u32) as usize])?;
            Some(rules.program.decision(id).arms[arm].then)
        })
    }
}

#[test]
fn every_effect_is_accounted_for() {
    let mut repeats = 0;
    for seed in 0..150 {
        println!("program {seed}");
        let source = Source::new("generated", ruleplay_bgl_generator::program(seed));
        let rules = &compile(source, &Settings::default()).rules.unwrap();
        let (mut state, values) = (rules.before_setup().clone(), HashMap::new());
        state.make_room(rules);
        let mut audit = Audit {
            rules,
            state,
            chance: Rng::chance(seed),
            values,
            repeats: 0,
            supposed: HashMap::new(),
        };
        (0..BLOCKS_PER_PROGRAM).try_fold(0, |block, _| audit.block(block));
        repeats += audit.repeats;
    }
    assert!(repeats > 5_000, "only {repeats} expressions met the same inputs again");
}
