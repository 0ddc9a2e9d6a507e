//! The labels and prompts of decisions, numbered so that equal ones have one number.

use std::collections::HashMap;

use ruleplay_bgl_ir::{BlockId, Offer, Rules};

pub(super) struct Phrases {
    texts: Vec<String>,
    /// By block, then by arm.
    arms: Vec<Vec<ArmPhrases>>,
}

#[derive(Clone, Copy, Hash)]
pub(super) struct ArmPhrases {
    pub label: Option<u32>,
    pub prompt: Option<u32>,
}

impl Phrases {
    pub fn new(rules: &Rules) -> Phrases {
        let (mut texts, mut numbers) = (Vec::new(), HashMap::new());
        let mut number = |text: &String| {
            *numbers.entry(text.clone()).or_insert_with(|| {
                texts.push(text.clone());
                texts.len() as u32 - 1
            })
        };
        let arms = rules.program.blocks.iter().map(|block| {
            let arms = block.exit.arms().iter().map(|arm| ArmPhrases {
                label: if let Offer::Label { text, .. } = &arm.offer {
                    Some(number(text))
                } else {
                    None
                },
                prompt: rules.script.prompts.get(&arm.then).map(&mut number),
            });
            arms.collect()
        });
        let arms = arms.collect();
        Phrases { texts, arms }
    }

    pub fn text(&self, number: u32) -> &str {
        &self.texts[number as usize]
    }

    #[inline]
    pub fn of(&self, decision: BlockId, arm: usize) -> ArmPhrases {
        self.arms[decision][arm]
    }
}
