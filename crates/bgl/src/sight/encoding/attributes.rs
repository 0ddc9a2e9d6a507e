//! The declared attributes of one class that can change or are secret. The rest are just rules.

use ruleplay_core::{Feature, Section, Viewer};

use super::coding::{Codes, Coding, Subject};
use super::{Block, Observer};
use crate::Rules;
use crate::ir::{Column, ColumnId};
use crate::script::Exposure;
use crate::sight::Shown;
use crate::sight::secrets::{Secret, Table};
use crate::value::Class;

pub(super) struct Columns(Vec<(ColumnId, Coding)>);

impl Columns {
    /// Adds their features, each named after `prefix`. Up to `most` elements share a place.
    pub fn new(
        rules: &Rules,
        codes: &Codes,
        (class, prefix, most): (Class, &str, usize),
        features: &mut Vec<Feature>,
    ) -> Columns {
        let coding = |(id, column): (ColumnId, &Column)| {
            let name = &format!("{prefix}{}", column.name.as_ref()?);
            let may_be_hidden = rules.script.column_has(id, Exposure::Secret);
            let is_declared = may_be_hidden || rules.script.column_has(id, Exposure::Open);
            let subject = Subject { name, ty: column.ty, may_be_hidden, most };
            (column.class == class && is_declared && (may_be_hidden || codes.varies[id]))
                .then(|| (id, Coding::new(rules, codes, subject, features)))
        };
        Columns(rules.program.columns.iter().enumerate().filter_map(coding).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds those of element `index` at a place of a block.
    #[inline(never)]
    pub fn add(
        &self,
        observer: Observer,
        index: usize,
        (block, place): (Block, usize),
        numbers: &mut [f32],
    ) {
        let Observer { rules, memory, codes, .. } = observer;
        for &(column, ref coding) in &self.0 {
            let value = match rules.exposure(memory, column, index) {
                Exposure::Working => continue,
                Exposure::Secret if !observer.knows_attribute(column, index) => Shown::Hidden,
                _ => observer.shown(memory.column(rules, column, index)),
            };
            if let Some((feature, amount)) = coding.of(codes, value) {
                numbers[block.at(feature, place)] += amount;
            }
        }
    }
}

/// A section with a place for each element of a class.
pub(super) struct Attributes {
    columns: Columns,
    block: Block,
}

impl Attributes {
    pub fn section(
        rules: &Rules,
        codes: &Codes,
        class: Class,
        name: &str,
        elements: Vec<String>,
        sections: &mut Vec<Section>,
    ) -> Attributes {
        let mut features = Vec::new();
        let columns = Columns::new(rules, codes, (class, "", 1), &mut features);
        Attributes { columns, block: Block::of(sections, name, features, vec![elements]) }
    }

    #[inline]
    pub fn write_each(&self, observer: Observer, all: std::ops::Range<usize>, numbers: &mut [f32]) {
        if !self.columns.is_empty() {
            all.for_each(|index| self.columns.add(observer, index, (self.block, index), numbers));
        }
    }
}

impl Observer<'_> {
    fn knows_attribute(&self, column: ColumnId, index: usize) -> bool {
        let Observer { rules, memory, knowledge, seat, .. } = *self;
        let confidant = rules.confidant(memory, rules.program.columns[column].class, index);
        confidant.includes(Viewer::Seat(seat))
            || knowledge.is_some_and(|knowledge| {
                self.was_told(
                    Table { rules, memory, tokens: &knowledge.tokens }.secret(column, index),
                )
            })
    }

    /// Whether the seat chose what a secret now holds, or had it revealed.
    pub(super) fn was_told(&self, secret: Secret) -> bool {
        let drawn = self.knowledge.and_then(|knowledge| knowledge.secrets.0.get(&secret));
        drawn.is_some_and(|drawn| drawn.known_to.includes(Viewer::Seat(self.seat)))
    }
}
