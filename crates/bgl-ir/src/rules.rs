//! A compiled game: what the front end gives, and the optimiser and the game take.

use std::collections::HashMap;
use std::ops::{Deref, RangeInclusive};

use ruleplay_core::{Counters, Diagnostic, Facts, Rng, Source};

use crate::interpret::{Executor, Tracer};
use crate::looks::Looks;
use crate::module::Module;
use crate::program::{InitialValue, Program};
use crate::script::Script;
use crate::start;
use crate::state::{Memory, State};
use crate::value::Class;
use crate::world::World;

/// Rules that are lowered and typed, but not yet laid out.
pub struct Checked {
    pub world: World,
    pub program: Program,
    pub initial_values: Vec<InitialValue>,
    pub script: Script,
    pub player_range: RangeInclusive<usize>,
    /// Each option with the value that it has here, as declared.
    pub options: Vec<(String, i32)>,
    /// Whether a deck or a `SECRET` hides anything.
    pub has_secrets: bool,
}

/// A [`Module`] with the states that its games start from, and what the text says besides.
pub struct Rules {
    module: Module,
    pub facts: Facts,
    pub script: Script,
    pub looks: Looks,
    /// By card: the first that nothing tells it from.
    pub first_copies: Vec<usize>,
    /// By card.
    pub has_copies: Vec<bool>,
    player_range: RangeInclusive<usize>,
    options: Vec<(String, i32)>,
    before_setup: State,
    start: State,
    /// The blocks from `before_setup` to `start`.
    head_start: usize,
}

impl Deref for Rules {
    type Target = Module;

    #[inline]
    fn deref(&self) -> &Module {
        &self.module
    }
}

impl Rules {
    pub fn new(source: Source, checked: Checked, looks: Looks) -> Result<Rules, Diagnostic> {
        let Checked { world, program, initial_values, script, player_range, options, has_secrets } =
            checked;
        let (module, before_setup) = start::load(source, world, program, &initial_values)?;
        let Module { world, program, layout, .. } = &module;
        let mut instructions =
            program.reachable(0).into_iter().flat_map(|at| &program.blocks[at].instructions);
        let facts = Facts {
            name: world.name.clone(),
            players: world.players,
            chance: instructions.any(|it| it.effects(program).draws),
            hidden_information: has_secrets,
            move_bound: layout.move_bound,
        };
        let first_copies = first_copies(&module, &before_setup.memory);
        let mut has_copies = vec![false; first_copies.len()];
        for (card, &first) in
            first_copies.iter().enumerate().filter(|&(card, &first)| card != first)
        {
            (has_copies[card], has_copies[first]) = (true, true);
        }
        let (start, head_start) = start::play_ahead(&module, before_setup.clone());
        Ok(Rules {
            module,
            facts,
            script,
            looks,
            first_copies,
            has_copies,
            player_range,
            options,
            before_setup,
            start: start.clone(),
            head_start,
        })
    }

    pub fn player_range(&self) -> RangeInclusive<usize> {
        self.player_range.clone()
    }

    /// Each option with the value that it has here, as declared.
    pub fn options(&self) -> &[(String, i32)] {
        &self.options
    }

    /// The state that every game goes on from.
    #[inline]
    pub fn start(&self) -> &State {
        &self.start
    }

    /// Tells a tracer of all that leads up to [`Rules::start`], and returns the steps that it took.
    pub fn trace_head_start(&self, tracer: impl Tracer) -> u64 {
        let (mut state, mut unused_chance) = (self.before_setup.clone(), Rng::chance(0));
        let mut executor = Executor::traced(self, &mut state, &mut unused_chance, u64::MAX, tracer);
        (0..self.head_start).try_fold(0, |block, _| executor.block(block).ok().flatten());
        u64::MAX - executor.fuel()
    }

    pub fn counters(&self) -> Counters {
        let (world, passages) = (&self.world, self.script.passages.len());
        Counters::new(passages, world.fields.len(), world.faces().names.len())
    }

    /// The declared values, before any action.
    pub fn before_setup(&self) -> &State {
        &self.before_setup
    }
}

/// For each card, the first one that has its name and all its constant attributes.
fn first_copies(module: &Module, memory: &Memory) -> Vec<usize> {
    let constant =
        || module.program.places.of(Some(Class::Card)).filter(|(_, it)| !it.is_mutable());
    let mut first = HashMap::new();
    let cards = module.world.cards.iter().enumerate().map(|(index, card)| {
        let values: Vec<_> = constant().map(|(id, _)| memory.load(module, id, index)).collect();
        *first.entry((card.kind, &card.each, values)).or_insert(index)
    });
    cards.collect()
}
