//! Names, texts and numbers.

use ruleplay_core::Span;

/// A name without its `^`. It is empty where the parser had to make one up, after an error.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

/// A string with its escapes resolved. The span includes the quotes.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    pub value: String,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Int {
    pub value: i32,
    pub span: Span,
}
