//! The reserved words.

use ruleplay_core::closest;

macro_rules! words {
    (original: $($old:ident $old_text:literal)*; added: $($new:ident $new_text:literal)*;) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Word { $($old,)* $($new,)* }

        impl Word {
            const EVERY: &[Word] = &[$(Word::$old,)* $(Word::$new,)*];

            pub fn from_text(text: &str) -> Option<Word> {
                match text {
                    $($old_text => Some(Word::$old),)*
                    $($new_text => Some(Word::$new),)*
                    _ => None,
                }
            }

            pub fn text(self) -> &'static str {
                match self { $(Word::$old => $old_text,)* $(Word::$new => $new_text,)* }
            }

            pub fn is_original(self) -> bool {
                matches!(self, $(Word::$old)|*)
            }
        }
    };
}

words! {
    original:
        Action "ACTION" And "AND" As "AS" Card "CARD" Condition "CONDITION" Deck "DECK"
        Destroy "DESTROY" End "END" Field "FIELD" Game "GAME" If "IF" Lose "LOSE" Move "MOVE"
        Not "NOT" Or "OR" Otherwise "OTHERWISE" Player "PLAYER" Players "PLAYERS"
        Private "PRIVATE" Protected "PROTECTED" Public "PUBLIC" Roll "ROLL" Rules "RULES"
        Select "SELECT" Setup "SETUP" Shuffle "SHUFFLE" Spawn "SPAWN" To "TO" Token "TOKEN"
        Turn "TURN" Where "WHERE" While "WHILE" Win "WIN";
    added:
        All "ALL" Any "ANY" Around "AROUND" At "AT" By "BY" Choose "CHOOSE" Color "COLOR"
        Count "COUNT" Deal "DEAL" Define "DEFINE" Direction "DIRECTION" Do "DO" Each "EACH"
        Else "ELSE" Everyone "EVERYONE" First "FIRST" For "FOR" From "FROM" Grid "GRID"
        Group "GROUP" Hexgrid "HEXGRID" Highest "HIGHEST" In "IN" Limit "LIMIT" Line "LINE"
        Lowest "LOWEST" Max "MAX" Min "MIN" Names "NAMES" Next "NEXT" None "NONE" Number "NUMBER"
        Option "OPTION" Playable "PLAYABLE" Ray "RAY" Repeat "REPEAT" Resolve "RESOLVE"
        Reveal "REVEAL" Ring "RING" Say "SAY" Secret "SECRET" Sum "SUM" Then "THEN" Track "TRACK"
        When "WHEN" Winners "WINNERS" Wins "WINS";
}

/// Every word that needs a `^` in front to be a name.
pub fn reserved_words() -> impl Iterator<Item = &'static str> {
    Word::EVERY.iter().map(|word| word.text())
}

impl Word {
    /// The words that start an action.
    pub const ACTIONS: &[Word] = {
        use Word::*;
        &[
            Spawn, Destroy, Shuffle, Move, Deal, Roll, Reveal, Say, Select, Choose, If, While,
            Repeat, For, Do, Resolve, End, Next, Win, Lose, Winners, Highest, Lowest,
        ]
    };

    /// The words that start a declaration.
    pub const DECLARATIONS: &[Word] = {
        use Word::*;
        &[
            Secret, Public, Protected, Private, Deck, Option, Names, Setup, Token, Field, Grid,
            Hexgrid, Track, Ring, Card, Define, Action,
        ]
    };

    pub const QUERIES: &[Word] = {
        use Word::*;
        &[Count, Any, First, Sum, Min, Max, Line, Playable]
    };

    /// The words that give fields after `IN`.
    pub const SOURCES: &[Word] = &[Word::Around, Word::Ray, Word::Group];

    /// What a range can run over.
    pub const KINDS: &[Word] = {
        use Word::*;
        &[Player, Field, Token, Card, Deck, Number, Direction]
    };

    /// The one of `expected` that the name `text` was probably meant to be.
    pub fn resembling(text: &str, expected: &[Word]) -> Option<Word> {
        let capitals = text.to_uppercase();
        if let Some(word) = Word::from_text(&capitals) {
            return expected.contains(&word).then_some(word);
        }
        // A short word in small letters is more likely a name than a slip.
        if text != capitals && text.len() < 5 {
            return None;
        }
        closest(text, expected.iter().map(|word| word.text())).and_then(Word::from_text)
    }
}
