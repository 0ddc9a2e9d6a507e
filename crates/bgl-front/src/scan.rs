//! What a whole text assigns and declares. A name's meaning depends on this, wherever it stands.

use std::collections::BTreeSet;

use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_syntax::ast::{self, ActionKind, Actor};
use ruleplay_core::Span;

use crate::resolve::{Namespace, Resolution};

pub(super) struct Uses<'a> {
    /// Each variable that is assigned, in the order of the text, with repeats.
    pub assigned: Vec<&'a ast::Name>,
    /// Those of them that follow an `AS`.
    chosen: Vec<&'a ast::Name>,
    /// The attributes that are declared or assigned, on any kind of element.
    pub attributes: BTreeSet<&'a str>,
    /// The places of the attributes that are plainly read of a field.
    pub of_fields: BTreeSet<Span>,
    /// Whether `FOR p` or `FOR EVERYONE` can make someone current out of turn.
    pub acts_out_of_turn: bool,
    pub has_secret_variables: bool,
}

impl<'a> Uses<'a> {
    pub fn of(
        game: &'a ast::Game,
        example: Option<&'a ast::Example>,
        names: &'a Resolution,
    ) -> Uses<'a> {
        let (mut assigned, mut chosen) = (Vec::new(), Vec::new());
        let mut acts_out_of_turn = false;
        let mut has_secret_variables = game.variables().any(|variable| variable.secret);
        let mut visit = |action: &'a ast::Action| {
            let summary = action.summary();
            let variables = || {
                summary
                    .targets
                    .iter()
                    .filter_map(|it| it.variable())
                    .filter(|it| names.local(it.span).is_none())
            };
            assigned.extend(variables());
            chosen
                .extend(variables().filter(|_| !matches!(action.kind, ActionKind::Assign { .. })));
            acts_out_of_turn |= summary.actor == Actor::Others;
            has_secret_variables |= matches!(action.kind, ActionKind::Together { .. });
        };
        game.walk(&mut visit);
        if let Some(example) = example {
            example.setup.iter().for_each(|it| it.walk_supposed_too(&mut visit));
            example.expectations().for_each(|it| it.walk_supposed(&mut visit));
        }
        assigned.sort_by_key(|name| name.span);
        chosen.sort_by_key(|name| name.span);
        let given = names
            .mentions
            .iter()
            .filter(|it| it.namespace == Namespace::Attribute && !it.is_read());
        Uses {
            assigned,
            chosen,
            attributes: given.map(|&it| names.name(it)).collect(),
            of_fields: names
                .mentions
                .iter()
                .filter(|it| it.holder == Some(Class::Field))
                .map(|it| it.span)
                .collect(),
            acts_out_of_turn,
            has_secret_variables,
        }
    }

    /// The names that follow more than one `AS`.
    pub fn chosen_twice(&self) -> Vec<&'a ast::Name> {
        let mut seen = BTreeSet::new();
        self.chosen.iter().copied().filter(|name| !seen.insert(&name.text)).collect()
    }

    pub fn chosen_within(&self, body: Span) -> &[&'a ast::Name] {
        let before = |offset| self.chosen.partition_point(|name| name.span.start < offset);
        &self.chosen[before(body.start)..before(body.end)]
    }
}
