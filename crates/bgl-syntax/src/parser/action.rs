//! Blocks and actions, except decisions.

use ruleplay_core::{Diagnostic, Span};

use super::{Failed, Names, Parse, Parser, habits};
use crate::Reading;
use crate::ast::{Action, ActionKind, Block, Comparison, Expr, ExprKind, Step, Target};
use crate::lexer::{MINUS, Tok};
use crate::report::excerpt;
use crate::word::Word;

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Parse<Block> {
        let start = self.token().span;
        let mut actions = Vec::new();
        self.braced(|parser| parser.statement(&mut actions))?;
        Ok(Block { actions, span: self.since(start) })
    }

    /// A block, or one action.
    pub(super) fn body(&mut self) -> Parse<Block> {
        match self.kind() {
            Tok::OpenBrace => self.block(),
            Tok::CloseBrace | Tok::End => Err(self.missing("an action or a block in `{ }`")),
            _ => self.nested(|parser| {
                let start = parser.token().span;
                let mut actions = Vec::new();
                parser.statement(&mut actions);
                Ok(Block { actions, span: parser.since(start) })
            }),
        }
    }

    /// Reads one action into `actions`. Of a wrong one, its blocks are kept.
    pub(super) fn statement(&mut self, actions: &mut Vec<Action>) {
        self.actions += 1;
        if self.actions > super::MOST_ACTIONS {
            self.too_many_actions = self.too_many_actions.or(Some(self.token().span));
            actions.clear();
        }
        match self.item(Self::action, Self::skip_to_action) {
            Some(action) => actions.extend(action),
            None => self.orphaned_blocks(actions),
        }
    }

    fn orphaned_blocks(&mut self, actions: &mut Vec<Action>) {
        while self.kind() == Tok::OpenBrace {
            let Ok(block) = self.block() else { return };
            let span = block.span;
            let branches = vec![(Expr { kind: ExprKind::Error, span }, block)];
            actions.push(Action { kind: ActionKind::If { branches, otherwise: None }, span });
            if self.eat_one_of(&[Word::Else, Word::When, Word::Otherwise]) == Some(Word::When) {
                self.eat_word(Word::None);
            }
        }
    }

    /// `None` is a declaration in the wrong place.
    fn action(&mut self) -> Parse<Option<Action>> {
        let start = self.token().span;
        let word = if self.is_used_as_name() { None } else { self.eat_one_of(Word::ACTIONS) };
        match word {
            Some(Word::If) => self.conditional(start).map(Some),
            Some(word @ (Word::Select | Word::Choose)) => self.decision(start, word).map(Some),
            Some(word @ (Word::While | Word::Repeat)) => self.repetition(start, word).map(Some),
            Some(Word::For) => self.for_loop(start).map(Some),
            Some(word) => self.plain_action(start, word).map(Some),
            None if self.at_misplaced_declaration() => self.misplaced_declaration().map(|()| None),
            None => self.assignment(start).map(Some),
        }
    }

    fn at_misplaced_declaration(&self) -> bool {
        matches!(self.kind(), Tok::Word(word) if Word::DECLARATIONS.contains(&word))
            && !self.is_used_as_name()
            && !self.is_confused()
            && !matches!(self.ahead(2).kind, Tok::Word(Word::To) | Tok::Dot)
    }

    fn misplaced_declaration(&mut self) -> Parse<()> {
        let error = self.error_here(|word| format!("`{word}` cannot be declared inside a block"));
        self.report.push(error.hint("move it up, between `PLAYERS` and `RULES`"));
        let declaration = self.declaration()?;
        self.declarations.push(declaration);
        Ok(())
    }

    /// An action with no block.
    fn plain_action(&mut self, start: Span, word: Word) -> Parse<Action> {
        self.item.form = form(word);
        let kind = match word {
            Word::Spawn => self.spawn()?,
            Word::Destroy => ActionKind::Destroy(self.element("a token")?),
            Word::Shuffle => ActionKind::Shuffle(self.element("a deck")?),
            Word::Move => self.movement()?,
            Word::Deal => self.deal()?,
            Word::Roll => self.roll()?,
            Word::Reveal => ActionKind::Reveal {
                subject: self.element("what is shown")?,
                to: self.after_word(Word::To, |parser| parser.element("a player"))?,
            },
            Word::Say => ActionKind::Say {
                parts: self.message()?,
                to: self.after_word(Word::To, |parser| parser.element("a player"))?,
            },
            Word::Do => {
                self.could_name(&[Names::Actions]);
                let name = self.name("the name of an action")?;
                ActionKind::Do { name, arguments: self.arguments()? }
            }
            Word::Resolve => ActionKind::Resolve(self.element("a card")?),
            Word::End => match self.eat_one_of(&[Word::Turn, Word::Game]) {
                Some(Word::Turn) => ActionKind::EndTurn,
                Some(_) => ActionKind::EndGame,
                None => return Err(self.lone_end()),
            },
            Word::Next => {
                self.expect_word(Word::Turn)?;
                ActionKind::NextTurn(self.element("a player")?)
            }
            Word::Win | Word::Lose => self.result(word)?,
            Word::Winners => {
                self.expect_word(Word::Where)?;
                ActionKind::Winners(self.condition()?)
            }
            _ => {
                let keys = self.list(Self::value)?;
                self.expect_word(Word::Wins)?;
                ActionKind::Rank { highest: word == Word::Highest, keys }
            }
        };
        Ok(Action { kind, span: self.since(start) })
    }

    fn lone_end(&mut self) -> Failed {
        let error = self.missing_error("`TURN` or `GAME`");
        let failed = self.fail(error.hint("a block ends with `}`, and needs no `END`"));
        if !self.token().starts_line && matches!(self.kind(), Tok::Word(_)) {
            self.bump();
        }
        failed
    }

    fn result(&mut self, word: Word) -> Parse<ActionKind> {
        let names_player = self.kind() == Tok::Name
            && (self.ahead(1).starts_line || self.ahead(1).kind == Tok::CloseBrace)
            && !matches!(self.ahead(1).kind, Tok::Dot | Tok::Equals | Tok::Update(_))
            && !matches!(self.ahead(1).kind, Tok::OpenParen | Tok::OpenSquare);
        if names_player && !self.token().starts_line {
            let word = word.text();
            let error = self.error_here(|_| format!("`{word}` is always for the current player"));
            return Err(self.fail(error.hint(format!("for another, write `FOR p {{ {word} }}`"))));
        }
        Ok(if word == Word::Win { ActionKind::Win } else { ActionKind::Lose })
    }

    fn spawn(&mut self) -> Parse<ActionKind> {
        self.could_name(&[Names::Tokens]);
        let kind = self.name("the name of a token")?;
        let target = self.after_word(Word::As, Self::target)?;
        self.expect_word(Word::To)?;
        Ok(ActionKind::Spawn { kind, target, field: self.element("a field")? })
    }

    fn movement(&mut self) -> Parse<ActionKind> {
        let is_name = self.kind() == Tok::Name && self.ahead(1).kind == Tok::Word(Word::To);
        let word = if is_name { None } else { self.eat_one_of(&[Word::Token, Word::Card]) };
        let Some(word) = word else {
            let error = Diagnostic::error(self.previous().span, "`MOVE` must say what it moves");
            let hint = "write `MOVE TOKEN piece TO field` or `MOVE CARD card TO deck`";
            return Err(self.fail(error.hint(hint)));
        };
        if word == Word::Token {
            self.item.form = Some("MOVE TOKEN piece TO field");
            let token = self.element("a token")?;
            self.expect_word(Word::To)?;
            return Ok(ActionKind::MoveToken { token, field: self.element("a field")? });
        }
        self.item.form = Some("MOVE CARD card TO deck");
        let card = self.element("a card")?;
        self.expect_word(Word::To)?;
        Ok(ActionKind::MoveCard { card, deck: self.element("a deck")? })
    }

    fn deal(&mut self) -> Parse<ActionKind> {
        let count = if self.eat(Tok::Word(Word::All)) { None } else { Some(self.value()?) };
        self.expect_word(Word::From)?;
        let from = self.element("a deck")?;
        self.expect_word(Word::To)?;
        if matches!(self.kind(), Tok::Word(Word::Everyone | Word::Each | Word::All | Word::Players))
        {
            self.item.form = Some("FOR EVERYONE { DEAL 5 FROM stock TO me.hand }");
        }
        Ok(ActionKind::Deal { count, from, to: self.element("a deck")? })
    }

    fn roll(&mut self) -> Parse<ActionKind> {
        let (dice, low, high) = if self.kind() == Tok::Int && self.ahead(1).kind == Tok::Int {
            self.item.form = Some("ROLL 2 1-6 AS total");
            let (dice, low) = (self.signed_int(), self.signed_int());
            self.expect(MINUS, "`-`")?;
            let high = self.int("the highest number")?;
            let [low, high] =
                [low, high].map(|int| Expr { kind: ExprKind::Int(int.value), span: int.span });
            (Some(dice), low, high)
        } else {
            let low = self.value()?;
            if !self.eat_word(Word::To) {
                let hint = "for the sum of two dice, write `ROLL 2 1-6 AS total`";
                return Err(self.fail(self.missing_error("`TO`").hint(hint)));
            }
            (None, low, self.value()?)
        };
        self.expect_word(Word::As)?;
        Ok(ActionKind::Roll { dice, low, high, target: self.target()? })
    }

    fn conditional(&mut self, start: Span) -> Parse<Action> {
        self.item.form = Some("IF score > 9 { WIN } ELSE { END TURN }");
        let mut branches = Vec::new();
        let mut heading = None;
        let otherwise = loop {
            let condition = self.heading(Self::condition);
            let span = *heading.get_or_insert(self.since(start));
            self.surplus_word(Word::Then);
            branches.push((condition, self.body()?));
            if self.eat_joined_else_if() {
                continue;
            }
            if !self.eat_word(Word::Else) {
                break (None, span);
            }
            if !self.eat_word(Word::If) {
                break (Some(self.body()?), span);
            }
        };
        let (otherwise, span) = otherwise;
        Ok(Action { kind: ActionKind::If { branches, otherwise }, span })
    }

    fn eat_joined_else_if(&mut self) -> bool {
        let written = self.slice(self.token().span);
        let found = ["ELSEIF", "ELIF", "ELSIF"].iter().any(|w| w.eq_ignore_ascii_case(written))
            && self.reading == Reading::Forgiving
            && !self.is_used_as_name();
        if found {
            let error = self.error_here(|word| format!("`{word}` is not a word of BGL"));
            self.report.push(error.suggest(Some("ELSE IF")));
            self.bump();
        }
        found
    }

    /// Reports and reads a word that other languages put before a block.
    fn surplus_word(&mut self, word: Word) {
        let is_action = word == Word::Do && self.ahead(1).kind != Tok::OpenBrace;
        if self.peek_word(&[word]).is_some() && !is_action {
            let error = self.error_here(|word| format!("`{word}` is not needed here"));
            self.report.push(error.hint("delete it, and put the actions in `{ }`"));
            self.bump();
        }
    }

    fn repetition(&mut self, start: Span, word: Word) -> Parse<Action> {
        let is_while = word == Word::While;
        self.item.form = Some(if is_while { "WHILE n < 5 { ... }" } else { "REPEAT 3 { ... }" });
        let head = self.heading(if is_while { Self::condition } else { Self::value });
        let span = self.since(start);
        self.surplus_word(Word::Do);
        let kind = match is_while {
            true => ActionKind::While { condition: head, body: self.body()? },
            false => ActionKind::Repeat { count: head, body: self.block()? },
        };
        Ok(Action { kind, span })
    }

    fn for_loop(&mut self, start: Span) -> Parse<Action> {
        let is_name = self.kind() == Tok::Name && self.ahead(1).kind == Tok::OpenBrace;
        if !is_name && self.eat_word(Word::Each) {
            self.item.form = Some("FOR EACH FIELD AS f WHERE this.token == null { ... }");
            let range = self.range()?;
            let span = self.since(start);
            return Ok(Action {
                kind: ActionKind::ForEach { range: *range, body: self.block()? },
                span,
            });
        }
        if self.eat(Tok::Word(Word::Everyone)) {
            self.item.form = Some("FOR EVERYONE { ... }");
            let span = self.since(start);
            return Ok(Action { kind: ActionKind::ForEveryone(self.block()?), span });
        }
        self.item.form = Some("FOR EACH NUMBER AS n IN 1 TO 6 { ... }` or `FOR me.next { ... }");
        let player = self.element("`EACH`, `EVERYONE` or a player")?;
        let span = self.since(start);
        Ok(Action { kind: ActionKind::ForPlayer { player, body: self.block()? }, span })
    }

    fn assignment(&mut self, start: Span) -> Parse<Action> {
        self.could_be(&[Word::First]);
        self.could_name(&[Names::Places]);
        let is_path = match self.kind() {
            Tok::Name => true,
            Tok::Word(word) => Word::QUERIES.contains(&word) || self.is_used_as_name(),
            _ => false,
        };
        if !is_path {
            return Err(self.no_action());
        }
        let place = self.place()?;
        let operator = match self.kind() {
            Tok::Update(operator) => Some(operator),
            Tok::Equals => None,
            _ => return Err(self.no_assignment(&place)),
        };
        let target = self.as_target(place)?;
        self.item.form = Some("score = score + 1");
        self.bump();
        let kind = ActionKind::Assign { target, operator, value: self.value()? };
        Ok(Action { kind, span: self.since(start) })
    }

    fn no_action(&mut self) -> Failed {
        let error = self.error_here(|found| format!("`{found}` does not start an action"));
        let error = match self.kind() {
            Tok::Word(Word::Else) => self
                .error_here(|_| "this `ELSE` has no `IF` before it".into())
                .hint("`ELSE` comes right after the block of its `IF`; several actions need `{ }`"),
            Tok::Word(Word::When | Word::Otherwise) => error
                .hint("a `SELECT` or `CHOOSE` may end in `WHEN NONE { }` and then `OTHERWISE { }`"),
            Tok::Word(Word::And) | Tok::Comma => error.hint("write actions one after the other"),
            Tok::Word(Word::Token | Word::Card) => error.hint("to move it, write `MOVE` before it"),
            Tok::Word(Word::Wins) => error.suggest(Some("WIN")),
            Tok::Word(Word::Where | Word::In | Word::As) => {
                error.hint("the order is `SELECT`, the kind, `AS`, `IN`, `WHERE`")
            }
            Tok::Operator(_) if self.previous().kind == Tok::Text => {
                error.hint("a value stands in the text, in braces: `SAY \"Score: {me.score}\"`")
            }
            Tok::Operator(_) => error.hint(
                "arithmetic is for numbers: the field 3 further along a track is \
                 `Path[f.number + 3]`",
            ),
            Tok::Text => error.hint("to show it, write `SAY` before it; to offer it, use `CHOOSE`"),
            Tok::CloseParen | Tok::CloseSquare => {
                self.error_here(|sign| format!("this `{sign}` has nothing to close"))
            }
            Tok::OpenBrace => self
                .error_here(|_| "this block belongs to nothing".into())
                .hint("a block follows `IF`, `WHILE`, `REPEAT`, `FOR`, or a choice in `CHOOSE`"),
            _ => error,
        };
        self.fail(error)
    }

    /// Explains a name that starts an action but is given no value.
    fn no_assignment(&mut self, place: &Expr) -> Failed {
        const JOINED: [&str; 7] = [
            "END TURN",
            "END GAME",
            "NEXT TURN",
            "FOR EACH",
            "MOVE TOKEN",
            "MOVE CARD",
            "WHEN NONE",
        ];
        if let Tok::Compare(comparison) = self.kind() {
            let mut error =
                self.error_here(|sign| format!("`{sign}` compares, and is not an action"));
            if comparison == Comparison::Equal {
                error = error.hint("to give a value, write `=`");
            }
            return self.fail(
                error.hint("to test something, put `IF` before it; join tests with `AND` or `OR`"),
            );
        }
        let written = excerpt(self.slice(place.span));
        let error = Diagnostic::error(place.span, format!("`{written}` is not an action"));
        let joined = ruleplay_core::closest(&written, JOINED);
        let hint = match &place.kind {
            _ if self.kind() == Tok::Word(Word::Wins) => {
                let error = error.hint(format!("write `FOR {written} {{ WIN }}`"));
                return self.fail(error);
            }
            _ if let Some(habit) = habits::action_hint(&written) => habit.to_owned(),
            _ if joined.is_some() => return self.fail(error.suggest(joined)),
            _ if self.kind() == MINUS && self.ahead(1).kind == MINUS => {
                format!("to take one away, write `{written} -= 1`")
            }
            ExprKind::Call { .. } => format!("to run an `ACTION`, write `DO {written}`"),
            ExprKind::Name(_) => {
                format!(
                    "to store a value, write `{written} = ...`; to run an `ACTION`, `DO {written}`"
                )
            }
            _ => format!("to store a value, write `{written} = ...`"),
        };
        self.fail(error.hint(hint))
    }

    /// Where a value is stored.
    pub(super) fn target(&mut self) -> Parse<Target> {
        self.could_name(&[Names::Places]);
        let is_path = self.kind() == Tok::Name || self.ahead(1).kind == Tok::OpenParen;
        if !is_path && !self.is_used_as_name() {
            return Ok(Target { element: None, name: self.name("a name for the result")? });
        }
        let place = self.place()?;
        self.as_target(place)
    }

    fn as_target(&mut self, place: Expr) -> Parse<Target> {
        match place.kind {
            ExprKind::Name(name) => return Ok(Target { element: None, name }),
            ExprKind::Path { root, mut steps } => {
                if let Some(Step::Attribute(name)) = steps.pop() {
                    let last = steps.last().map(|step| match step {
                        Step::Attribute(name) => name.span,
                        Step::Index { span, .. } => *span,
                    });
                    let element = match last {
                        Some(last) => {
                            Expr { span: root.span.to(last), kind: ExprKind::Path { root, steps } }
                        }
                        None => *root,
                    };
                    return Ok(Target { element: Some(element), name });
                }
            }
            _ => {}
        }
        let error = Diagnostic::error(place.span, "nothing can be stored in this");
        Err(self.fail(error.hint("store in a variable, or in an attribute: `Board[1, 2].mark`")))
    }
}

fn form(word: Word) -> Option<&'static str> {
    Some(match word {
        Word::Spawn => "SPAWN Pawn TO field",
        Word::Destroy => "DESTROY field.token",
        Word::Shuffle => "SHUFFLE stock",
        Word::Deal => "DEAL 5 FROM stock TO me.hand",
        Word::Roll => "ROLL 1 TO 6 AS die",
        Word::Reveal => "REVEAL me.hand TO me.next",
        Word::Say => "SAY \"{me} passes\"",
        Word::Do => "DO draw(2)",
        Word::Resolve => "RESOLVE card",
        Word::Next => "NEXT TURN me.previous",
        Word::Winners => "WINNERS WHERE this.team == 1",
        Word::Highest => "HIGHEST this.score WINS",
        Word::Lowest => "LOWEST this.score WINS",
        _ => return None,
    })
}
