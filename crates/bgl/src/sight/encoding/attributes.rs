//! The declared attributes of one class that can change or are secret. The rest are just rules.

use ruleplay_core::{Feature, Section, Viewer};

use super::coding::{Codes, Coding, Subject};
use super::{Block, Observer};
use crate::Rules;
use crate::interpret::Slot;
use crate::ir::{Column, ColumnId};
use crate::script::Exposure;
use crate::sight::Shown;
use crate::sight::secrets::Table;
use crate::value::{Class, Value};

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
                exposure => observer.held(
                    Slot::Column(column, index),
                    memory.column(rules, column, index),
                    exposure,
                ),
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
    /// What a declared variable or attribute holds, as far as the seat sees it or was told.
    #[inline]
    pub(super) fn held(&self, slot: Slot, value: Value, exposure: Exposure) -> Shown {
        let Observer { rules, memory, knowledge, seat, .. } = *self;
        let is_known = knowledge.map_or(exposure == Exposure::Open, |knowledge| {
            let table = Table { rules, memory, tokens: &knowledge.tokens };
            let mut audience = knowledge.followers(rules, memory, slot);
            if exposure == Exposure::Secret {
                audience = audience.meet(knowledge.secrets.audience(table, slot));
            }
            audience.includes(Viewer::Seat(seat))
        });
        if is_known { self.shown(value) } else { Shown::Hidden }
    }
}
