//! A compiled game: what the front end gives, and the optimiser and the game take.

use std::collections::HashMap;
use std::ops::{Deref, RangeInclusive};

use ruleplay_core::{Diagnostic, Facts, Source};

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
    player_range: RangeInclusive<usize>,
    options: Vec<(String, i32)>,
    before_setup: State,
    start: State,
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
        let start = start::play_ahead(&module, before_setup.clone()).clone();
        Ok(Rules {
            module,
            facts,
            script,
            looks,
            first_copies,
            player_range,
            options,
            before_setup,
            start,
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
