//! The words of the language. Those that only start an action are in the table of
//! `parser/action.rs`.

/// A word, by its spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Word(pub &'static str);

macro_rules! words {
    (reserved: $($reserved:ident)*; contextual: $($contextual:ident)*;) => {
        impl Word {
            $(pub const $reserved: Word = Word(stringify!($reserved));)*
            $(pub const $contextual: Word = Word(stringify!($contextual));)*

            /// Never a name, unless with a `^`. They are those of the original language: one more
            /// would break the games that have it as a name.
            pub const RESERVED: &[Word] = &[$(Word::$reserved),*];

            /// A word only where the grammar has a place for it, and elsewhere a name.
            pub const CONTEXTUAL: &[Word] = &[$(Word::$contextual),*];

            pub fn reserved(text: &str) -> Option<Word> {
                match text {
                    $(stringify!($reserved) => Some(Word::$reserved),)*
                    _ => None,
                }
            }
        }
    };
}

words! {
    reserved:
        ACTION AND AS CARD CONDITION DECK DESTROY END FIELD GAME IF LOSE MOVE NOT OR OTHERWISE
        PLAYER PLAYERS PRIVATE PROTECTED PUBLIC ROLL RULES SELECT SETUP SHUFFLE SPAWN TO TOKEN TURN
        WHERE WHILE WIN;
    contextual:
        AFTER ALIKE ALL ANY AROUND AT BY CARDS CHOOSE COLOR COPIES COUNT DEADWOOD DEFINE DIE DIRECTION DISTINCT
        DO EACH EDGES ELSE EVERYONE EXAMPLE EXPECT FIRST FLIPS FOR FROM GRID GROUP GROWS HAND HEXGRID
        IMAGE IN IS LIKE LIMIT LINE LINK LONGEST MAX MIN MOVES NAME NAMES NO NONE NOTHING NTH NUMBER OF OFFERS ON
        OPTION OTHERS PHASE PLAYABLE RAY REFUSES RESULT RING ROLLS ROW RUN SCORING SECRET SEED SEEN SET
        SHAPE SHORTEST SHOWN SO STACK SUM TAB TABLEAU TEAM TEXT THAT THEN TRACK TURNS UNIT WHEN WINS WITH;
}

/// Whether `text` needs a `^` in front to be a name.
pub fn is_reserved(text: &str) -> bool {
    Word::reserved(text).is_some()
}

impl Word {
    /// The words that start a declaration.
    pub const DECLARATIONS: &[Word] = &[
        Word::SECRET,
        Word::PUBLIC,
        Word::PROTECTED,
        Word::PRIVATE,
        Word::DECK,
        Word::OPTION,
        Word::NAMES,
        Word::SETUP,
        Word::TOKEN,
        Word::FIELD,
        Word::GRID,
        Word::HEXGRID,
        Word::TRACK,
        Word::RING,
        Word::CARD,
        Word::DEFINE,
        Word::ACTION,
        Word::LINK,
        Word::DIE,
    ];

    pub const QUERIES: &[Word] = &[
        Word::COUNT,
        Word::ANY,
        Word::FIRST,
        Word::SUM,
        Word::MIN,
        Word::MAX,
        Word::LINE,
        Word::PLAYABLE,
        Word::NTH,
        Word::DISTINCT,
        Word::ALIKE,
        Word::RUN,
        Word::DEADWOOD,
        Word::SHORTEST,
        Word::LONGEST,
    ];

    /// The words that give fields after `IN`.
    pub const SOURCES: &[Word] = &[Word::AROUND, Word::RAY, Word::GROUP];

    /// What a range can run over.
    pub const KINDS: &[Word] = &[
        Word::PLAYER,
        Word::FIELD,
        Word::TOKEN,
        Word::CARD,
        Word::DECK,
        Word::NUMBER,
        Word::DIRECTION,
        Word::LINK,
    ];

    pub fn text(self) -> &'static str {
        self.0
    }

    pub fn is_reserved(self) -> bool {
        is_reserved(self.0)
    }

    /// Whether brackets always follow it.
    pub fn takes_brackets(self) -> bool {
        Word::QUERIES.contains(&self) || Word::SOURCES.contains(&self)
    }
}
