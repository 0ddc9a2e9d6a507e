//! Rules, one by one and as the set that is in force.

use std::fmt;

use ruleplay_core::{Condition, Diagnostic, closest};

use super::cell::{Cell, Kinds, NOUNS};

/// `noun is complement`, where the complement is a noun or a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    pub noun: Cell,
    pub complement: Cell,
}

impl Rule {
    pub(super) fn all() -> impl Iterator<Item = Rule> {
        Cell::nouns()
            .flat_map(|noun| Cell::complements().map(move |complement| Rule { noun, complement }))
    }

    /// Reads three words, in any letter case.
    pub(super) fn parse(text: &str) -> Result<Rule, Diagnostic> {
        let lower_case = text.to_lowercase();
        let [noun, "is", complement] = lower_case.split_whitespace().collect::<Vec<_>>()[..] else {
            return Err(Diagnostic::error(None, format!("`{text}` is not a rule"))
                .hint("a rule is three words, in quotes, such as \"rock is win\""));
        };
        Ok(Rule {
            noun: find_word(noun, "start", Cell::nouns())?,
            complement: find_word(complement, "end", Cell::complements())?,
        })
    }

    pub(super) fn cells(self) -> [Cell; 3] {
        [self.noun, Cell::IS, self.complement]
    }

    const fn bit(self) -> usize {
        let first = Cell::FIRST_NOUN.index();
        (self.complement.index() - first) * NOUNS + self.noun.index() - first
    }
}

fn find_word(
    word: &str,
    role: &str,
    allowed: impl Iterator<Item = Cell> + Clone,
) -> Result<Cell, Diagnostic> {
    allowed.clone().find(|cell| cell.word() == Some(word)).ok_or_else(|| {
        let words: Vec<_> = allowed.filter_map(Cell::word).collect();
        Diagnostic::error(None, format!("`{word}` cannot {role} a rule"))
            .suggest(closest(word, words.iter().copied()))
            .hint(format!("these can: {}", words.join(", ")))
    })
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cells().map(|cell| cell.word().unwrap_or_default()).join(" "))
    }
}

impl From<Rule> for Condition {
    fn from(rule: Rule) -> Condition {
        Condition(rule.bit() as u32)
    }
}

/// A set of rules. Each complement has four bits, which are the entities that it applies to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Rules(pub u32);

/// The rule, if any, that an `is` makes of the cells before and after it.
static SPELT: [[u32; 16]; 16] = {
    let mut table = [[0; 16]; 16];
    let mut noun = Cell::FIRST_NOUN;
    while noun.0 < Cell::YOU.0 {
        let mut complement = Cell::FIRST_NOUN;
        while complement.0 < Cell::IS.0 {
            table[noun.index()][complement.index()] = 1 << Rule { noun, complement }.bit();
            complement.0 += 1;
        }
        noun.0 += 1;
    }
    table
};

const ENTITIES: u32 = (1 << NOUNS) - 1;

impl Rules {
    /// Adds `before is after`, if that is a rule.
    #[inline]
    pub fn read(&mut self, before: Cell, after: Cell) {
        self.0 |= SPELT[before.index() % 16][after.index() % 16];
    }

    pub fn contains(self, rule: impl Into<Condition>) -> bool {
        self.0 >> rule.into().0 & 1 == 1
    }

    /// The entities whose noun is `complement`.
    #[inline]
    pub fn subjects(self, complement: Cell) -> Kinds {
        Kinds(self.0 >> ((complement.index() - Cell::FIRST_NOUN.index()) * NOUNS) & ENTITIES)
    }

    /// The entities that turn into others.
    #[inline]
    pub fn swapping(self) -> Kinds {
        // One bit for each of `baba is baba` to `wall is wall`.
        const ITSELF: u32 = 0x8421;
        let subjects = |rules: u32| (rules | rules >> 4 | rules >> 8 | rules >> 12) & ENTITIES;
        Kinds(subjects(self.0) & !subjects(self.0 & ITSELF))
    }

    /// The entity that `entity` is once it has settled.
    pub fn swap(self, entity: Cell) -> Cell {
        let target = Cell::nouns().position(|noun| self.subjects(noun).contains(entity));
        match target {
            Some(target) if self.swapping().contains(entity) => Cell(target as u16),
            _ => entity,
        }
    }
}
