//! A compiled game, and the way to one from its text.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use ruleplay_core::{Diagnostic, Facts, Source};

use crate::front::{self, Checked, Report};
use crate::ir::{Instruction, Program};
use crate::layout::Layout;
use crate::liveness::Liveness;
use crate::scene::{self, Looks, Map};
use crate::script::Script;
use crate::sight::Flow;
use crate::state::{Memory, State};
use crate::world::World;
use crate::{game, limits, start, with_large_stack};

/// What is chosen before play.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// The fewest that the game allows, if not given.
    pub players: Option<usize>,
    pub options: Vec<(String, i32)>,
}

pub struct Compiled {
    /// `None` if there are errors.
    pub rules: Option<Arc<Rules>>,
    /// In the order of the text.
    pub diagnostics: Vec<Diagnostic>,
}

pub struct Rules {
    pub source: Source,
    pub world: World,
    pub program: Program,
    pub layout: Layout,
    /// The columns that nothing assigns.
    pub tables: Memory,
    /// No other rules in this process have it.
    pub(crate) identity: u64,
    pub(crate) facts: Facts,
    /// By card: the first that nothing tells it from.
    pub(crate) first_copies: Vec<usize>,
    pub(crate) script: Script,
    pub(crate) looks: Looks,
    player_range: RangeInclusive<usize>,
    options: Vec<(String, i32)>,
    before_setup: Option<State>,
    start: Option<State>,
    choices: OnceLock<game::Choices>,
    liveness: OnceLock<Liveness>,
    maps: OnceLock<Vec<Map>>,
    flow: OnceLock<Flow>,
}

pub fn compile(source: Source, settings: &Settings) -> Compiled {
    with_large_stack(|| {
        let (mut parsed, mut report) =
            (ruleplay_bgl_syntax::parse(source.text()), Report::default());
        let mut diagnostics = std::mem::take(&mut parsed.diagnostics);
        let checked = front::check(&source, &parsed, settings, &mut report);
        let players = &parsed.game.players;
        let player_range = players.fewest.value as usize..=players.most.value as usize;
        let is_sound = !report.has_errors() && !diagnostics.iter().any(Diagnostic::is_error);
        let rules =
            is_sound.then(|| Rules::new(source, checked, Looks::of(&parsed.game), player_range));
        let rules = rules.and_then(|rules| rules.map_err(|error| diagnostics.push(error)).ok());
        rules.iter().for_each(|rules| start::warn_if_doomed(rules, &mut report));
        diagnostics.extend(report.finish());
        diagnostics.sort_by_key(|diagnostic| diagnostic.span);
        Compiled { rules: rules.map(Arc::new), diagnostics }
    })
}

impl Rules {
    fn new(
        source: Source,
        checked: Checked,
        looks: Looks,
        player_range: RangeInclusive<usize>,
    ) -> Result<Rules, Diagnostic> {
        let Checked { world, program, script, initial_values, options, has_secrets } = checked;
        let layout = Layout::new(&world, &program);
        if layout.size + layout.tables_size > limits::STATE_BYTES {
            let (needed, most) =
                ((layout.size + layout.tables_size).div_ceil(1 << 20), limits::STATE_BYTES >> 20);
            let message =
                format!("one position would take {needed} MB, and the limit is {most} MB");
            return Err(
                Diagnostic::error(None, message).hint("use fewer fields, tokens or attributes")
            );
        }
        let blocks = program.reachable(0).into_iter();
        let facts = Facts {
            name: world.name.clone(),
            players: world.players,
            chance: blocks
                .flat_map(|at| &program.blocks[at].instructions)
                .any(Instruction::draws_on_chance),
            hidden_information: has_secrets,
            move_bound: layout.move_bound,
        };
        let (tables, liveness) = (Memory::zeroed(layout.tables_size), OnceLock::new());
        static MADE: AtomicU64 = AtomicU64::new(0);
        let mut rules = Rules {
            identity: MADE.fetch_add(1, Ordering::Relaxed),
            source,
            world,
            program,
            layout,
            tables,
            facts,
            first_copies: Vec::new(),
            player_range,
            options,
            script,
            before_setup: None,
            start: None,
            choices: OnceLock::new(),
            liveness,
            looks,
            maps: OnceLock::new(),
            flow: OnceLock::new(),
        };
        let before_setup = start::prepare(&mut rules, &initial_values)?.clone();
        rules.start = Some(start::play_ahead(&rules, before_setup.clone()).clone());
        rules.before_setup = Some(before_setup);
        rules.first_copies = game::first_copies(&rules);
        Ok(rules)
    }

    pub fn player_range(&self) -> RangeInclusive<usize> {
        self.player_range.clone()
    }

    /// Each option with the value that it has here, as declared.
    pub fn options(&self) -> &[(String, i32)] {
        &self.options
    }

    /// A note for each condition that native code tests member by member, with the reason.
    pub fn slow_conditions(&self) -> Vec<Diagnostic> {
        with_large_stack(|| crate::optimise::optimise(self).notes)
    }

    /// The state that every game goes on from.
    #[inline]
    pub fn start(&self) -> &State {
        self.start.as_ref().expect("only the compiler sees rules with no start")
    }

    pub(crate) fn before_setup(&self) -> &State {
        self.before_setup.as_ref().expect("only the compiler sees rules with no start")
    }

    pub(crate) fn choices(&self) -> &game::Choices {
        self.choices.get_or_init(|| game::Choices::new(self))
    }

    pub(crate) fn maps(&self) -> &[Map] {
        self.maps.get_or_init(|| scene::lay_out(self))
    }

    pub(crate) fn flow(&self) -> &Flow {
        self.flow.get_or_init(|| Flow::new(self))
    }

    pub(crate) fn liveness(&self) -> &Liveness {
        self.liveness.get_or_init(|| Liveness::new(&self.program))
    }
}
