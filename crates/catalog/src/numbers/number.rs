//! One number of a text.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Number {
    /// At least one. The first is the one that Ruleplay uses.
    pub(super) names: Vec<String>,
    /// As it is written.
    pub value: i32,
    pub role: Role,
    pub is_option: bool,
    /// Those that an option declares.
    pub bounds: Option<(i32, i32)>,
    /// It is written as `true` or `false`.
    pub(super) is_yes_or_no: bool,
    pub line: u32,
    /// In characters, from 1. A number of copies that is not written has no width.
    pub(super) column: u32,
    pub(super) width: u32,
}

/// Where a number stands, or an option is used. A text is the name of a card.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    SeatSetup,
    Printed(String),
    Effect(String),
    Copies(String),
    Setup,
    Other,
}

impl Number {
    pub fn name(&self) -> &str {
        &self.names[0]
    }

    pub fn card(&self) -> Option<&str> {
        let (Role::Printed(card) | Role::Effect(card) | Role::Copies(card)) = &self.role else {
            return None;
        };
        Some(card)
    }
}
