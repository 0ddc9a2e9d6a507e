//! Where the strings and comments of each format are.

use std::ops::Range;

use logos::Logos;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Bgl,
    Json,
    /// A Baba level.
    Grid,
    /// A `.fw` file, or the buffer of a deck.
    Deck,
    /// CSV. Every cell is a string, so only a fence is taken off.
    Sheet,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Token {
    /// One character outside all the others.
    Sign,
    /// It ends with its line.
    Comment,
    /// A string in straight quotes, or a comment in brackets.
    Text,
    /// A string that starts with a curly quote.
    Curly,
    /// A string that does not end on its line, as it should.
    Unclosed,
    /// The line of a deck's name or author.
    Label,
}

/// The double quotes that word processors put in, in one language or another.
pub const CURLY_QUOTES: [char; 6] = ['“', '”', '„', '‟', '«', '»'];

macro_rules! lexers {
    ($($syntax:ident { $($token:ident $pattern:literal)* })*) => {
        $(
            #[derive(Logos)]
            #[logos(subpattern escape = r"\\(?s:.)")]
            #[logos(subpattern curly = r#"[“”„‟«»]([^“”„‟«»"\\\n]|(?&escape))*"#)]
            enum $syntax {
                $(#[regex($pattern, |_| Token::$token, allow_greedy = true)])*
                #[regex("(?s:.)", |_| Token::Sign, priority = 0)]
                Any(Token),
            }
        )*

        pub fn tokens(text: &str, syntax: Syntax) -> Box<dyn Iterator<Item = (Token, Range<usize>)> + '_> {
            match syntax {
                $(Syntax::$syntax => Box::new($syntax::lexer(text).spanned().map(|(token, span)| {
                    (token.map_or(Token::Sign, |$syntax::Any(token)| token), span)
                })),)*
            }
        }
    };
}

lexers! {
    Bgl {
        Comment r"//[^\n]*"
        Text r"/\*([^*]|\*+[^*/])*(\*+/?)?"
        Text r#""([^"\\]|(?&escape))*"?"#
        Curly r#"(?&curly)[“”„‟«»"]"#
        Unclosed r"(?&curly)"
    }
    Json {
        Text r#""([^"\\\n]|(?&escape))*""#
        Curly r#"(?&curly)[“”„‟«»"]"#
        Unclosed r#"(?&curly)|"([^"\\\n]|(?&escape))*"#
    }
    Grid { Comment r"#[^\n]*" }
    Deck {
        Comment r"#[^\n]*"
        Label r"(name|author)[\s\p{Cf}&&[^\n]]*:[^#\n]*"
    }
    Sheet { Text r#""[^"]*""# }
}
