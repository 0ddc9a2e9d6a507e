//! The declared variables, or attributes of one class, that can change or are secret. The rest are
//! just rules.

use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{Exposure, Place, PlaceId, Rules, Slot};
use ruleplay_core::{Feature, Section};

use super::coding::{Codes, Coding, Subject};
use super::observer::{Block, Observer};

pub(super) struct Places(Vec<(PlaceId, Coding)>);

impl Places {
    /// Adds their features, each named after `prefix`. Up to `most` elements are added up in one.
    pub fn new(
        rules: &Rules,
        codes: &Codes,
        (class, prefix, most): (Option<Class>, &str, usize),
        features: &mut Vec<Feature>,
    ) -> Places {
        let coding = |(id, place): (PlaceId, &Place)| {
            let name = &format!("{prefix}{}", place.name.as_ref()?);
            let subject = Subject { name, ty: place.ty, may_be_hidden: place.is_secret(), most };
            (place.is_secret() || (place.is_open() && codes.varies[id]))
                .then(|| (id, Coding::new(rules, codes, subject, features)))
        };
        Places(rules.program.places.of(class).filter_map(coding).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds those of element `index` at a position in a block.
    #[inline(never)]
    pub fn add(
        &self,
        observer: Observer,
        index: usize,
        (block, at): (Block, usize),
        numbers: &mut [f32],
    ) {
        let Observer { rules, memory, codes, .. } = observer;
        for &(place, ref coding) in &self.0 {
            let slot = Slot { place, index };
            let value = match rules.exposure(memory, slot) {
                Exposure::Working => continue,
                exposure => observer.held(slot, exposure),
            };
            if let Some((feature, amount)) = coding.of(codes, value) {
                numbers[block.at(feature, at)] += amount;
            }
        }
    }
}

/// A section with a place for each element of a class.
pub(super) struct Attributes {
    places: Places,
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
        let places = Places::new(rules, codes, (Some(class), "", 1), &mut features);
        Attributes { places, block: Block::of(sections, name, features, vec![elements]) }
    }

    #[inline]
    pub fn write_each(&self, observer: Observer, all: std::ops::Range<usize>, numbers: &mut [f32]) {
        if !self.places.is_empty() {
            all.for_each(|index| self.places.add(observer, index, (self.block, index), numbers));
        }
    }
}
