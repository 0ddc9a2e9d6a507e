//! What a column is taken for.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    pub heading: String,
    pub role: Role,
}

/// The strings are names of attributes, except for why a column is skipped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    Name,
    Copies,
    Caption,
    Image,
    Skipped(String),
    Number(String),
    YesNo(String),
    Word(String),
    Tags(String),
}
