//! What must not be guessed: seeds, and the names of tables, invitations and holders of seats.

use std::fmt;
use std::hash::{Hash, Hasher};

use ruleplay_core::{Rng, Seed};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use subtle::ConstantTimeEq;

/// 128 bits from the system, written as 32 hexadecimal digits.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Token([u8; 16]);

impl Token {
    pub fn fresh() -> Token {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).expect("the system gives random bytes");
        Token(bytes)
    }

    pub fn parse(text: &str) -> Option<Token> {
        let is_well_formed = text.len() == 32 && text.bytes().all(|it| it.is_ascii_hexdigit());
        let number = u128::from_str_radix(text, 16).ok().filter(|_| is_well_formed)?;
        Some(Token(number.to_be_bytes()))
    }
}

pub fn fresh_seed() -> Seed {
    ruleplay_catalog::fresh_key().expect("the system gives random bytes")
}

/// For a bot. It is not from the game's seed, so that the bot's moves tell nothing of that.
pub fn fresh_generator() -> Rng {
    fresh_seed().choices()
}

/// How long a comparison takes must not tell how near a guess was.
impl PartialEq for Token {
    fn eq(&self, other: &Token) -> bool {
        self.0.ct_eq(&other.0).into()
    }
}

impl Hash for Token {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}

impl Serialize for Token {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Token {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Token, D::Error> {
        let text = String::deserialize(deserializer)?;
        Token::parse(&text).ok_or_else(|| de::Error::custom("a token is 32 hexadecimal digits"))
    }
}
