//! A game, and what it declares.

use ruleplay_core::Span;

use super::{Block, Example, Expr, Int, Name, Sheet, Text};

#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    pub name: Name,
    pub players: Players,
    pub declarations: Vec<Declaration>,
    pub rules: Block,
    pub examples: Vec<Example>,
    pub sheets: Vec<Sheet>,
    /// Whether the text ends in a copy of their cards.
    pub has_sheet_copy: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Players {
    pub fewest: Int,
    /// The same as `fewest` where no range is given.
    pub most: Int,
    pub variables: Vec<Variable>,
    pub decks: Vec<Deck>,
    pub setups: Vec<PlayerSetup>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PlayerSetup {
    pub seat: Int,
    pub look: Look,
    pub block: Block,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Look {
    pub caption: Option<Text>,
    pub color: Option<Text>,
    pub image: Option<Text>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Size {
    Int(Int),
    /// Or `playerCount`.
    Option(Name),
    /// Arithmetic on those, in brackets.
    Formula(Box<Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Declaration {
    Variable(Variable),
    Deck(Deck),
    Option {
        name: Name,
        /// For `true` and `false`, 1 and 0.
        default: Int,
        caption: Option<Text>,
        values: OptionValues,
    },
    Names {
        name: Name,
        members: Vec<(Name, Look)>,
    },
    /// Each face is a number or a name.
    Die {
        name: Name,
        faces: Vec<Expr>,
    },
    Setup(Block),
    Token(Token),
    Field(Field),
    Board(Board),
    Card(Card),
    Define(Define),
    Action(NamedAction),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OptionValues {
    Any,
    Between(Int, Int),
    YesOrNo,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub secret: bool,
    pub name: Name,
    /// In `[ ]`: a `NAMES` list, or how many entries it has.
    pub index: Option<Size>,
    pub initial: Initial,
    /// Those of the other entries, if each has its own.
    pub further: Vec<Initial>,
    pub seen_by: Option<Onlookers>,
}

/// What follows `SEEN BY`.
#[derive(Clone, Debug, PartialEq)]
pub enum Onlookers {
    Others(Span),
    Team(Span),
    /// `this` is who looks, and `me` the owner.
    Where(Box<Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Initial {
    Int(Int),
    /// `a.b.c`: at least one name.
    Path(Vec<Name>),
    /// `EACH Suit`
    EachName(Name),
    /// `EACH 1 TO 13`
    EachNumber(Size, Size),
    /// The parser reported an error here.
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Deck {
    pub visibility: Visibility,
    pub name: Name,
    /// As a variable's.
    pub index: Option<Size>,
    /// Each listing, with its number of copies if one is written.
    pub cards: Vec<(Option<Size>, Name)>,
    pub seen_by: Option<Onlookers>,
    pub shown_as: Option<ShownAs>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShownAs {
    Hand,
    Row,
    Tableau,
    Stack,
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    Public,
    Protected,
    Private,
    /// `PRIVATE` and `SEEN BY OTHERS`. No text has it as a word.
    Others,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub name: Name,
    pub look: Look,
    pub limit: Option<Size>,
    /// It is declared under `PLAYERS`, so the limit is for each.
    pub is_per_player: bool,
    pub variables: Vec<Variable>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: Name,
    pub look: Look,
    pub at: Option<(Int, Int)>,
    pub neighbours: Vec<Name>,
    /// A `LINK` has its two ends as neighbours, and a name made of theirs.
    pub is_link: bool,
    pub variables: Vec<Variable>,
    pub decks: Vec<Deck>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    pub name: Name,
    pub look: Look,
    pub shape: Shape,
    pub is_per_player: bool,
    pub grows: bool,
    pub variables: Vec<Variable>,
    /// Those that each field has.
    pub decks: Vec<Deck>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Grid { hex: bool, width: Size, height: Size, filter: Option<Expr> },
    Track { ring: bool, length: Size },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Card {
    pub name: Name,
    /// After `NAME`: as people spell it.
    pub title: Option<Text>,
    pub look: Look,
    pub variables: Vec<Variable>,
    pub action: Option<Block>,
    /// `None` also for `CONDITION ()`.
    pub condition: Option<Expr>,
    /// Each `ON`, by the name of its event.
    pub triggers: Vec<NamedAction>,
    pub outline: Option<Outline>,
    /// Each is a number or a name.
    pub edges: Vec<Expr>,
}

/// `SHAPE "XX/X."`
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    pub rows: Text,
    pub turns: bool,
    pub flips: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Define {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub body: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NamedAction {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub body: Block,
}

impl Game {
    /// The blocks that are within no other, in the order of the text.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        let declared = self.declarations.iter().flat_map(|it| {
            it.code().0.into_iter().chain(it.triggers().iter().map(|trigger| &trigger.body))
        });
        self.players.setups.iter().map(|setup| &setup.block).chain(declared).chain([&self.rules])
    }

    /// Visits every action but those of examples, with those that are only supposed.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a super::Action)) {
        self.blocks().for_each(|block| block.walk_supposed_too(visit));
        let outside = self.declarations.iter().filter_map(|it| it.code().1);
        outside.chain(self.conditions_of_sight()).for_each(|it| it.walk_supposed(visit));
    }

    /// The players' decks, and then those of each declaration.
    pub fn decks(&self) -> impl Iterator<Item = &Deck> {
        self.players.decks.iter().chain(self.declarations.iter().flat_map(Declaration::decks))
    }

    /// What stands in brackets after `SEEN BY`.
    pub fn conditions_of_sight(&self) -> impl Iterator<Item = &Expr> {
        let all = self.variables().map(|it| &it.seen_by).chain(self.decks().map(|it| &it.seen_by));
        all.filter_map(|it| {
            if let Some(Onlookers::Where(condition)) = it { Some(&**condition) } else { None }
        })
    }

    /// The players' variables, and then those of each declaration.
    pub fn variables(&self) -> impl Iterator<Item = &Variable> {
        self.players
            .variables
            .iter()
            .chain(self.declarations.iter().flat_map(Declaration::variables))
    }
}

impl Declaration {
    pub fn decks(&self) -> &[Deck] {
        match self {
            Declaration::Deck(deck) => std::slice::from_ref(deck),
            Declaration::Field(Field { decks, .. }) | Declaration::Board(Board { decks, .. }) => {
                decks
            }
            _ => &[],
        }
    }

    pub fn triggers(&self) -> &[NamedAction] {
        if let Declaration::Card(card) = self { &card.triggers } else { &[] }
    }

    /// Its actions, less any triggers, and the expression that it has outside them.
    pub fn code(&self) -> (Option<&Block>, Option<&Expr>) {
        use Declaration::*;
        match self {
            Setup(body) | Action(NamedAction { body, .. }) => (Some(body), None),
            Card(card) => (card.action.as_ref(), card.condition.as_ref()),
            Define(define) => (None, Some(&define.body)),
            Board(board) => match &board.shape {
                Shape::Grid { filter, .. } => (None, filter.as_ref()),
                Shape::Track { .. } => (None, None),
            },
            Variable(_)
            | Deck(_)
            | Option { .. }
            | Names { .. }
            | Token(_)
            | Field(_)
            | Die { .. } => (None, None),
        }
    }

    pub fn variables(&self) -> &[Variable] {
        use Declaration::*;
        match self {
            Variable(variable) => std::slice::from_ref(variable),
            Token(token) => &token.variables,
            Field(field) => &field.variables,
            Board(board) => &board.variables,
            Card(card) => &card.variables,
            Deck(_)
            | Option { .. }
            | Names { .. }
            | Setup(_)
            | Define(_)
            | Action(_)
            | Die { .. } => &[],
        }
    }
}
