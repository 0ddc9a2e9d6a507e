//! Blocks, and the table of actions with the grammar of each.

use std::sync::LazyLock;

use ruleplay_core::{Diagnostic, Span};

use super::{Failed, Parse, Parser};
use crate::ast::{Action, ActionKind, Block, Expr, ExprKind, Range};
use crate::lexer::{MINUS, Reading, Tok};
use crate::occurrence::{Clue, Names, Thing};
use crate::word::Word;

/// Reads on from an action's first word.
type Rule = fn(&mut Parser) -> Parse<ActionKind>;

/// Each action but the assignment: its first word, the example that an error shows, and its rule.
/// A line here makes a new word known, to recovery, completion and the formatter too.
const ACTIONS: &[(Word, Option<&str>, Rule)] = &[
    (Word::SPAWN, Some("SPAWN Pawn TO field"), |p| p.spawn()),
    (Word("LET"), Some("LET gain = c.points * 2"), |p| p.local_variable()),
    (Word("CHANGE"), Some("CHANGE pawn TO Queen"), |p| {
        let token = p.element("a token")?;
        p.expect_word(Word::TO)?;
        Ok(ActionKind::Change { token, kind: p.refer(Names::Tokens, "the name of a token")? })
    }),
    (
        Word("TOGETHER"),
        Some("TOGETHER { SELECT CARD AS c IN me.hand  MOVE CARD c TO me.table }"),
        |p| {
            let filter = p.after_word(Word::WHERE, |p| {
                p.scoped(None, Some(Clue::Player), Parser::condition)
            })?;
            p.end_heading();
            Ok(ActionKind::Together { filter, body: p.block()? })
        },
    ),
    (Word::PHASE, Some("PHASE Bidding { ... }"), |p| {
        let name = p.declare(Thing::Member, "a name for the phase")?;
        p.end_heading();
        Ok(ActionKind::Phase { name, body: p.block()? })
    }),
    (Word("REMEMBER"), Some("REMEMBER(me)"), |p| p.arguments().map(ActionKind::Remember)),
    (Word("FORGET"), None, |_| Ok(ActionKind::Forget)),
    (Word::DESTROY, Some("DESTROY field.token"), |p| p.element("a token").map(ActionKind::Destroy)),
    (Word::SHUFFLE, Some("SHUFFLE stock"), |p| p.element("a deck").map(ActionKind::Shuffle)),
    (Word::MOVE, None, |p| p.movement()),
    (Word("DEAL"), Some("DEAL 5 FROM stock TO me.hand"), |p| p.deal()),
    (Word::ROLL, Some("ROLL 1 TO 6 AS die"), |p| p.roll()),
    (Word("REVEAL"), Some("REVEAL me.hand TO me.next"), |p| {
        Ok(ActionKind::Reveal { subject: p.element("what is shown")?, to: p.audience()? })
    }),
    (Word("SAY"), Some("SAY \"{me} passes\""), |p| {
        Ok(ActionKind::Say { parts: p.message()?, to: p.audience()? })
    }),
    (Word::SELECT, None, |p| p.lone_select()),
    (Word::CHOOSE, None, |p| p.choose()),
    (Word::IF, Some("IF score > 9 { WIN } ELSE { END TURN }"), |p| p.conditional()),
    (Word::WHILE, Some("WHILE n < 5 { ... }"), |p| {
        Ok(ActionKind::While { condition: p.loop_heading(Parser::condition), body: p.body()? })
    }),
    (Word("REPEAT"), Some("REPEAT 3 { ... }"), |p| {
        Ok(ActionKind::Repeat { count: p.loop_heading(Parser::value), body: p.block()? })
    }),
    (Word::FOR, None, |p| p.for_loop()),
    (Word("BREAK"), None, |_| Ok(ActionKind::Break)),
    (Word::DO, Some("DO draw(2)"), |p| {
        let name = p.refer(Names::Actions, "the name of an action")?;
        Ok(ActionKind::Do { name, arguments: p.arguments()? })
    }),
    (Word("RESOLVE"), Some("RESOLVE card"), |p| p.element("a card").map(ActionKind::Resolve)),
    (Word("RAISE"), Some("RAISE harvest IN me.table"), |p| p.raise()),
    (Word::END, None, |p| match p.eat_one_of(&[Word::TURN, Word::GAME]) {
        Some(Word::TURN) => Ok(ActionKind::EndTurn),
        Some(_) => Ok(ActionKind::EndGame),
        None => Err(p.lone_end()),
    }),
    (Word("NEXT"), Some("NEXT TURN me.previous"), |p| {
        if p.eat(Tok::Word(Word::PHASE)) {
            p.item.form = Some("NEXT PHASE Playing WITH me.next");
            let name = p.refer(Names::Values, "the name of a phase")?;
            return Ok(ActionKind::NextPhase {
                name,
                player: p.after_word(Word::WITH, |p| p.element("a player"))?,
            });
        }
        p.expect_word(Word::TURN)?;
        p.element("a player").map(ActionKind::NextTurn)
    }),
    (Word::WIN, None, |p| p.refuse_player(Word::WIN).map(|()| ActionKind::Win)),
    (Word::LOSE, None, |p| p.refuse_player(Word::LOSE).map(|()| ActionKind::Lose)),
    (Word("WINNERS"), Some("WINNERS WHERE this.team == 1"), |p| {
        p.expect_word(Word::WHERE)?;
        p.scoped(None, Some(Clue::Player), |p| {
            Ok(ActionKind::Winners {
                condition: p.condition()?,
                score: p.after_word(Word::SCORING, Parser::value)?,
            })
        })
    }),
    (Word("HIGHEST"), Some("HIGHEST this.score WINS"), |p| p.ranking(true)),
    (Word("LOWEST"), Some("LOWEST this.score WINS"), |p| p.ranking(false)),
];

pub(super) static ACTION_WORDS: LazyLock<Vec<Word>> =
    LazyLock::new(|| ACTIONS.iter().map(|&(word, ..)| word).collect());

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Parse<Block> {
        let start = self.token().span;
        let mut actions = Vec::new();
        let outer = self.open_scopes.len();
        let read = self.braced(|parser| parser.statement(&mut actions));
        self.close_scopes(outer);
        read?;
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
                let outer = parser.open_scopes.len();
                parser.statement(&mut actions);
                parser.close_scopes(outer);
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
        let outer = self.open_scopes.len();
        match self.item(Self::action, Self::skip_to_action) {
            Some(action) => actions.extend(action),
            None => self.orphaned_blocks(actions),
        }
        self.close_scopes(outer);
        if let Some(name) = self.lasting.take() {
            self.open_scope(Some(name), None);
        }
    }

    fn orphaned_blocks(&mut self, actions: &mut Vec<Action>) {
        while self.kind() == Tok::OpenBrace {
            let Ok(block) = self.block() else { return };
            let span = block.span;
            let branches = vec![(Expr { kind: ExprKind::Error, span }, block)];
            actions.push(Action { kind: ActionKind::If { branches, otherwise: None }, span });
            if self.eat_one_of(&[Word::ELSE, Word::WHEN, Word::OTHERWISE]) == Some(Word::WHEN) {
                self.eat_word(Word::NONE);
            }
        }
    }

    /// `None` is a declaration in the wrong place.
    fn action(&mut self) -> Parse<Option<Action>> {
        let start = self.token().span;
        let word = if self.is_used_as_name() { None } else { self.eat_one_of(&ACTION_WORDS) };
        let kind = match ACTIONS.iter().find(|(first, ..)| Some(*first) == word) {
            Some(&(_, form, rule)) => {
                self.item.form = form;
                rule(self)?
            }
            None if self.at_misplaced_declaration() => {
                return self.misplaced_declaration().map(|()| None);
            }
            None => self.assignment()?,
        };
        Ok(Some(Action { kind, span: self.item.heading.unwrap_or(self.since(start)) }))
    }

    /// Notes that what follows is no part of the action's span.
    pub(super) fn end_heading(&mut self) -> Span {
        let so_far = self.since(self.tokens[self.item.start].span);
        *self.item.heading.get_or_insert(so_far)
    }

    fn at_misplaced_declaration(&self) -> bool {
        matches!(self.kind(), Tok::Word(word) if Word::DECLARATIONS.contains(&word))
            && !self.is_used_as_name()
            && !self.is_confused()
            && !matches!(self.ahead(2).kind, Tok::Word(Word::TO) | Tok::Dot)
    }

    fn misplaced_declaration(&mut self) -> Parse<()> {
        let error = self.error_here(|word| format!("`{word}` cannot be declared inside a block"));
        self.reporter.push(error.hint("move it up, between `PLAYERS` and `RULES`"));
        let declaration = self.declaration()?;
        self.declarations.push(declaration);
        Ok(())
    }

    fn local_variable(&mut self) -> Parse<ActionKind> {
        let name = self.declare(Thing::Local, "a name for the variable")?;
        let value = self.equals_sign().and_then(|()| self.condition());
        self.lasting = Some(name.span);
        Ok(ActionKind::Let { name, value: value? })
    }

    fn audience(&mut self) -> Parse<Option<Expr>> {
        self.after_word(Word::TO, |parser| parser.element("a player"))
    }

    fn ranking(&mut self, highest: bool) -> Parse<ActionKind> {
        let keys = self.scoped(None, Some(Clue::Player), |parser| {
            let mut keys = vec![parser.value()?];
            while parser.eat(Tok::Comma) {
                keys.push(parser.tie_break(highest)?);
            }
            Ok(keys)
        })?;
        self.expect_word(Word::WINS)?;
        Ok(ActionKind::Rank { highest, keys, by_team: self.eat_pair(Word::BY, Word::TEAM) })
    }

    /// One that goes the other way is negated.
    fn tie_break(&mut self, highest: bool) -> Parse<Expr> {
        let (start, ways) = (self.token().span, [Word("LOWEST"), Word("HIGHEST")]);
        self.could_be(&ways);
        let is_word =
            |&word: &Word| !self.own_words.all.contains(&word) && self.kind() == Tok::Word(word);
        let way = ways.iter().position(is_word);
        way.into_iter().for_each(|_| _ = self.bump());
        let key = self.value()?;
        Ok(match way == Some(usize::from(!highest)) {
            true => Expr { kind: ExprKind::Negate(Box::new(key)), span: self.since(start) },
            false => key,
        })
    }

    fn raise(&mut self) -> Parse<ActionKind> {
        let (event, arguments) =
            (self.refer(Names::Events, "the name of an event")?, self.arguments()?);
        let Some(word) = self.eat_one_of(&[Word::IN, Word::ON]) else {
            return Err(self.missing("`IN` and a deck, or `ON` and a card,"));
        };
        let is_deck = word == Word::IN;
        let cards = self.element(if is_deck { "a deck" } else { "a card" })?;
        Ok(ActionKind::Raise { event, arguments, cards, is_deck })
    }

    fn lone_end(&mut self) -> Failed {
        let error = self.missing_error("`TURN` or `GAME`");
        let failed = self.fail(error.hint("a block ends with `}`, and needs no `END`"));
        if !self.token().starts_line && matches!(self.kind(), Tok::Word(_)) {
            self.bump();
        }
        failed
    }

    fn refuse_player(&mut self, word: Word) -> Parse<()> {
        let names_player = self.kind() == Tok::Name
            && (self.ahead(1).starts_line || self.ahead(1).kind == Tok::CloseBrace)
            && !matches!(self.ahead(1).kind, Tok::Dot | Tok::Equals | Tok::Update(_))
            && !matches!(self.ahead(1).kind, Tok::OpenParen | Tok::OpenSquare);
        if names_player && !self.token().starts_line {
            let word = word.text();
            let error = self.error_here(|_| format!("`{word}` is always for the current player"));
            return Err(self.fail(error.hint(format!("for another, write `FOR p {{ {word} }}`"))));
        }
        Ok(())
    }

    fn spawn(&mut self) -> Parse<ActionKind> {
        let kind = self.refer(Names::Tokens, "the name of a token")?;
        let target = self.after_word(Word::AS, |parser| parser.target(Some(Clue::Token)))?;
        self.expect_word(Word::TO)?;
        Ok(ActionKind::Spawn { kind, target, field: self.element("a field")? })
    }

    fn movement(&mut self) -> Parse<ActionKind> {
        let is_name = self.kind() == Tok::Name && self.ahead(1).kind == Tok::Word(Word::TO);
        let word = if is_name { None } else { self.eat_one_of(&[Word::TOKEN, Word::CARD]) };
        let Some(word) = word else {
            let error = Diagnostic::error(self.previous().span, "`MOVE` must say what it moves");
            let hint = "write `MOVE TOKEN piece TO field` or `MOVE CARD card TO deck`";
            return Err(self.fail(error.hint(hint)));
        };
        if word == Word::TOKEN {
            self.item.form = Some("MOVE TOKEN piece TO field");
            let token = self.element("a token")?;
            self.expect_word(Word::TO)?;
            return Ok(ActionKind::MoveToken { token, field: self.element("a field")? });
        }
        self.item.form = Some("MOVE CARD card TO deck");
        let card = self.element("a card")?;
        self.expect_word(Word::TO)?;
        Ok(ActionKind::MoveCard { card, deck: self.element("a deck")? })
    }

    fn deal(&mut self) -> Parse<ActionKind> {
        let is_name = self.at_name() && self.ahead(1).kind != Tok::Word(Word::FROM);
        self.could_be(&[Word::ALL]);
        let count =
            if !is_name && self.eat(Tok::Word(Word::ALL)) { None } else { Some(self.value()?) };
        self.expect_word(Word::FROM)?;
        let from = self.element("a deck")?;
        self.expect_word(Word::TO)?;
        if matches!(self.kind(), Tok::Word(Word::EVERYONE | Word::EACH | Word::ALL | Word::PLAYERS))
        {
            self.item.form = Some("FOR EVERYONE { DEAL 5 FROM stock TO me.hand }");
        }
        Ok(ActionKind::Deal { count, from, to: self.element("a deck")? })
    }

    fn roll(&mut self) -> Parse<ActionKind> {
        self.could_name(&[Names::Lists]);
        if self.at_name() && self.ahead(1).kind == Tok::Word(Word::AS) {
            let die = self.refer(Names::Lists, "the name of a die")?;
            self.bump();
            return Ok(ActionKind::RollDie { die, target: self.target(None)? });
        }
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
            if matches!(low.kind, ExprKind::Name(_)) {
                self.could_be(&[Word::AS]);
            }
            if !self.eat_word(Word::TO) {
                let hint = "for the sum of two dice, write `ROLL 2 1-6 AS total`";
                return Err(self.fail(self.missing_error("`TO`").hint(hint)));
            }
            (None, low, self.value()?)
        };
        self.expect_word(Word::AS)?;
        Ok(ActionKind::Roll { dice, low, high, target: self.target(None)? })
    }

    fn conditional(&mut self) -> Parse<ActionKind> {
        let mut branches = Vec::new();
        let otherwise = loop {
            let condition = self.heading(Self::condition);
            self.end_heading();
            self.surplus_word(Word::THEN);
            branches.push((condition, self.body()?));
            if self.eat_joined_else_if() {
                continue;
            }
            if !self.eat_word(Word::ELSE) {
                break None;
            }
            if !self.eat_word(Word::IF) {
                break Some(self.body()?);
            }
        };
        Ok(ActionKind::If { branches, otherwise })
    }

    fn eat_joined_else_if(&mut self) -> bool {
        let written = self.slice(self.token().span);
        let found = ["ELSEIF", "ELIF", "ELSIF"].iter().any(|w| w.eq_ignore_ascii_case(written))
            && self.reading == Reading::Forgiving
            && !self.is_used_as_name();
        if found {
            let error = self.error_here(|word| format!("`{word}` is not a word of BGL"));
            self.reporter.push(error.suggest(Some("ELSE IF")));
            self.bump();
        }
        found
    }

    /// Reports and reads a word that other languages put before a block.
    fn surplus_word(&mut self, word: Word) {
        let is_action = word == Word::DO && self.ahead(1).kind != Tok::OpenBrace;
        if self.peek_word(&[word]).is_some() && !is_action {
            let error = self.error_here(|word| format!("`{word}` is not needed here"));
            self.reporter.push(error.hint("delete it, and put the actions in `{ }`"));
            self.bump();
        }
    }

    fn loop_heading(&mut self, rule: fn(&mut Self) -> Parse<Expr>) -> Expr {
        let head = self.heading(rule);
        self.end_heading();
        self.surplus_word(Word::DO);
        head
    }

    fn for_loop(&mut self) -> Parse<ActionKind> {
        let is_before = |token| self.at_name() && self.ahead(1).kind == token;
        let (is_call, is_alone) = (is_before(Tok::OpenParen), is_before(Tok::OpenBrace));
        if !is_call && !is_alone && self.eat_word(Word::EACH) {
            return self.for_each();
        }
        if !is_call && self.eat(Tok::Word(Word::EVERYONE)) {
            self.item.form = Some("FOR EVERYONE { ... }");
            self.end_heading();
            return self.block().map(ActionKind::ForEveryone);
        }
        self.item.form = Some("FOR EACH NUMBER AS n IN 1 TO 6 { ... }` or `FOR me.next { ... }");
        let player = self.element("`EACH`, `EVERYONE` or a player")?;
        self.end_heading();
        Ok(ActionKind::ForPlayer { player, body: self.block()? })
    }

    fn for_each(&mut self) -> Parse<ActionKind> {
        self.item.form = Some("FOR EACH FIELD AS f WHERE this.token == null { ... }");
        let (mut kind, alias) = self.member()?;
        // The member has its name only in the block, even if the rest of the heading is wrong.
        let narrowing = self.narrowing(Some(&mut kind), None);
        alias.iter().for_each(|it| self.open_scope(Some(it.span), kind.clue()));
        let (source, filter) = narrowing?;
        self.end_heading();
        Ok(ActionKind::ForEach {
            range: Range { kind, alias, source, filter },
            body: self.block()?,
        })
    }
}

/// For a word that starts an action in rule books or other languages, but not in BGL. In small
/// letters it may well be the author's own `ACTION`.
pub(super) fn habit_hint(word: &str) -> Option<&'static str> {
    Some(match word {
        "DRAW" => "to draw a card, `DEAL 1 FROM stock TO me.hand`; for a drawn game, `END GAME`",
        "TIE" => "for a drawn game, write `END GAME`",
        "DISCARD" => "declare a deck for it, and write `MOVE CARD card TO discards`",
        "PASS" | "SKIP" => "write `END TURN`; to let a player pass, offer it in a `CHOOSE`",
        "PLACE" | "PUT" => "write `SPAWN Pawn TO field` for a new token, or else `MOVE`",
        "REMOVE" | "CAPTURE" => "write `DESTROY token`, or `MOVE CARD card TO deck`",
        "PLAY" => "write `MOVE CARD card TO pile`, and `RESOLVE card` to run its `ACTION`",
        "PRINT" => "write `SAY \"a message\"`",
        "CONTINUE" | "RETURN" => {
            "put the rest in an `IF`; `BREAK` leaves a loop, and `END TURN` the turn"
        }
        _ => return None,
    })
}
