//! The table of code that states refer to by index.

use crate::Code;
use crate::code::{Op, depths};
use crate::fast::{self, Decoded};
use crate::pool::Card;
use crate::rule::{Home, Rule};

#[derive(Debug)]
pub(crate) struct Program {
    pub written: Code,
    pub closed: Vec<Op>,
    pub decoded: Vec<Decoded>,
    /// The most scopes that can be open at once.
    pub depth: usize,
    /// The same for two programs, or a program and a card, just if their closed code is.
    pub identity: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Library {
    pub programs: Vec<Program>,
}

impl Library {
    pub fn add(&mut self, code: &Code) -> Rule {
        let (index, closed) = (self.programs.len(), code.closed());
        let mut decoded = vec![Decoded::Open(0); closed.len()];
        let length = fast::decode(&closed, &mut decoded);
        decoded.truncate(length);
        let depth = depths(&closed).max().unwrap_or(0);
        let identity = Card::identity_of(&closed).unwrap_or_else(|| {
            let twin = self.programs.iter().position(|program| program.closed == closed);
            Card::IDENTITIES + twin.unwrap_or(index) as u32
        });
        self.programs.push(Program { written: code.clone(), closed, decoded, depth, identity });
        Rule::new(Home::Library(index), code.ops())
    }
}
