//! `SEEN BY`. Before each decision the rules note who passes its condition, as a bit for each seat.
//! A player who gains or loses sight of a deck is told so, which is all that bots need to know.

use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{
    AttributeId, Builtin, Comparison, Cue, Domain, Expr, Function, Instruction, Lifetime, Op,
    Operator, PlaceId, Program, Query, Range, Source,
};
use ruleplay_bgl_syntax::ast::{self, Declaration, Onlookers, Visibility};
use ruleplay_core::{Diagnostic, Span};

use super::attributes::Purpose;
use super::{Bound, Lowerer, Scope};
use crate::symbols::Symbol;

#[derive(Clone, Copy)]
pub(super) struct Watched<'a> {
    onlookers: &'a Onlookers,
    name: &'a ast::Name,
    holders: Holders,
    subject: Subject,
}

#[derive(Clone, Copy)]
enum Holders {
    Game,
    Field(usize),
    All(Domain),
}

/// With where its onlookers are noted.
#[derive(Clone, Copy)]
enum Subject {
    Variable(PlaceId),
    Attribute(AttributeId),
    /// Whether its owner sees it anyway.
    Deck {
        is_protected: bool,
    },
}

impl<'a> Lowerer<'a> {
    pub(super) fn declare_onlookers(&mut self, game: &'a ast::Game) {
        let symbols = &self.symbols;
        let mut all = vec![(
            Holders::All(Domain::Players),
            &game.players.variables[..],
            &game.players.decks[..],
        )];
        let shared = game
            .declarations
            .iter()
            .filter(|it| matches!(it, Declaration::Variable(_) | Declaration::Deck(_)));
        all.extend(shared.map(|it| (Holders::Game, it.variables(), it.decks())));
        all.extend(
            symbols
                .fields
                .iter()
                .map(|&(it, at)| (Holders::Field(at), &it.variables[..], &it.decks[..])),
        );
        all.extend(symbols.boards.iter().zip(0..).map(|(it, at)| {
            (Holders::All(Domain::Fields(Some(at))), &it.variables[..], &it.decks[..])
        }));
        all.extend(
            symbols.tokens.iter().zip(0..).map(|(it, at)| {
                (Holders::All(Domain::Tokens(Some(at))), &it.variables[..], &[][..])
            }),
        );
        all.extend(
            symbols.cards.iter().zip(0..).map(|(it, at)| {
                (Holders::All(Domain::Cards(Some(at))), &it.variables[..], &[][..])
            }),
        );
        for (holders, variables, decks) in all {
            variables.iter().for_each(|it| self.watch_secret(holders, it));
            decks.iter().for_each(|it| self.watch_deck(holders, it));
        }
    }

    fn watch_secret(&mut self, holders: Holders, variable: &'a ast::Variable) {
        let (Some(onlookers), name) = (&variable.seen_by, &variable.name) else { return };
        let class = match holders {
            Holders::Game => None,
            Holders::Field(_) => Some(Class::Field),
            Holders::All(domain) => domain.class(),
        };
        let has_owner = matches!(class, Some(Class::Player | Class::Token));
        let problem = match class {
            Some(Class::Card) => Some((
                "a card's attributes are seen with its face",
                "put `SEEN BY` on the deck that it lies in",
            )),
            _ => (!variable.secret)
                .then_some(("everyone sees this already", "write `SECRET` before it")),
        };
        if !self.may_watch(onlookers, name.span, has_owner, problem) {
            return;
        }
        let (secret, seats, subject) = match (class, self.symbols.values.get(&name.text)) {
            (Some(class), _) => {
                let attribute = self.attribute(&name.text);
                let (seats, place) = self.own_attribute(Purpose::Onlookers, 1 + attribute, class);
                (self.program.place_for(attribute, class), place, Subject::Attribute(seats))
            }
            (None, Some(Symbol::Variable(secret))) => {
                let seats = self.new_variable(None, Lifetime::AcrossDecisions);
                self.start_with(seats, Expr::number(0), name.span);
                (secret, seats, Subject::Variable(seats))
            }
            (None, _) => return,
        };
        self.program.places[secret].onlookers = Some(seats);
        self.program.places[secret].is_hidden_from_owner |=
            matches!(onlookers, Onlookers::Others(_));
        self.watched.push(Watched { onlookers, name, holders, subject });
    }

    fn watch_deck(&mut self, holders: Holders, deck: &'a ast::Deck) {
        let (Some(onlookers), name) = (&deck.seen_by, &deck.name) else { return };
        let has_owner = match holders {
            Holders::All(Domain::Fields(Some(board))) => self.world.boards[board].owner.is_some(),
            other => matches!(other, Holders::All(Domain::Players)),
        };
        let is_for_others = matches!(onlookers, Onlookers::Others(_));
        let problem = match deck.visibility {
            Visibility::Public => {
                Some(("everyone sees this already", "make it `PROTECTED` or `PRIVATE`"))
            }
            Visibility::Protected if is_for_others => Some((
                "its owner sees a `PROTECTED` deck too",
                "make it `PRIVATE`, or else `PUBLIC`",
            )),
            _ => None,
        };
        if self.may_watch(onlookers, name.span, has_owner, problem) && !is_for_others {
            self.script.onlookers = Some(self.own_attribute(Purpose::Onlookers, 0, Class::Deck).1);
            let subject = Subject::Deck {
                is_protected: has_owner && deck.visibility == Visibility::Protected,
            };
            self.watched.push(Watched { onlookers, name, holders, subject });
        }
    }

    /// `problem` is a message and a hint.
    fn may_watch(
        &mut self,
        onlookers: &Onlookers,
        span: Span,
        has_owner: bool,
        problem: Option<(&str, &str)>,
    ) -> bool {
        let too_many = format!("`SEEN BY` works for up to {} players", Function::BITS);
        let problem = problem.or(match onlookers {
            Onlookers::Others(_) | Onlookers::Team(_) if !has_owner => Some((
                "this has no owner, so it has no others and no team",
                "write a condition, as in `SEEN BY (this.role == Spy)`",
            )),
            _ => (self.world.players > Function::BITS as usize)
                .then_some((&*too_many, "show it with `REVEAL`")),
        });
        problem.iter().for_each(|&(message, hint)| {
            self.report.add(Diagnostic::error(span, message).hint(hint))
        });
        problem.is_none()
    }

    pub(super) fn show_onlookers(&mut self) {
        for watched in self.watched.clone() {
            let outer = std::mem::take(&mut self.scope);
            match watched.holders {
                Holders::Game => self.note_onlookers(watched, None),
                Holders::Field(field) => {
                    self.note_onlookers(watched, Some(self.element(Class::Field, field)))
                }
                Holders::All(domain) => {
                    let all = Range::new(domain, Source::All, self.new_local(), watched.name.span);
                    self.each_member(all, |me, holder| {
                        me.as_owner(domain, holder.clone(), |me| {
                            me.note_onlookers(watched, Some(holder))
                        })
                    });
                }
            }
            self.scope = outer;
        }
    }

    /// What has no owner leaves the current player.
    fn as_owner(&mut self, domain: Domain, holder: Expr, inner: impl FnOnce(&mut Self)) {
        let owner = match domain {
            Domain::Players => holder,
            Domain::Tokens(_) => holder.attribute(self.builtin(Builtin::TokenOwner)),
            _ => holder.attribute(self.builtin(Builtin::FieldPlayer)),
        };
        let is_player = owner
            .clone()
            .attribute(self.builtin(Builtin::Seat))
            .compare(Comparison::Greater, Expr::number(0));
        self.out_of_turn(|me, current| {
            me.set(
                Program::ME,
                is_player.choose(owner, current).require(Cause::Player, Span::default()),
            );
            inner(me);
        });
    }

    fn seat_index(&mut self, player: &Expr) -> Expr {
        player
            .clone()
            .attribute(self.builtin(Builtin::Seat))
            .compute(Operator::Subtract, Expr::number(1))
    }

    fn note_onlookers(
        &mut self,
        Watched { onlookers, name, subject, .. }: Watched<'a>,
        holder: Option<Expr>,
    ) {
        self.scope = Scope {
            locals: Vec::from_iter(holder.clone().map(|it| ("holder", Bound::Value(it)))),
            ..Scope::default()
        };
        let mut viewers = match onlookers {
            Onlookers::Team(span) => self.team_of(&Lowerer::me(), *span),
            _ => self.remaining_players(name.span),
        };
        let viewer = Expr::from(Op::Local(viewers.candidate));
        if let Onlookers::Where(condition) = onlookers {
            self.narrow(&mut viewers, None, Some(condition));
        }
        if matches!(onlookers, Onlookers::Others(_))
            || matches!(subject, Subject::Deck { is_protected: true })
        {
            viewers.narrow_first(viewer.clone().compare(Comparison::NotEqual, Lowerer::me()));
        }
        let value = Some(Box::new(Expr::call(Function::Bit, [self.seat_index(&viewer)])));
        let seats =
            self.unfolded(Op::Query { query: Query::Sum, range: Box::new(viewers), value }.into());
        self.parts += 20;
        match (subject, holder) {
            (Subject::Variable(variable), _) => self.set(variable, seats),
            (Subject::Attribute(attribute), holder) => {
                holder.iter().for_each(|it| self.store_attribute(it, attribute, seats.clone()))
            }
            (Subject::Deck { .. }, Some(holder)) => {
                let deck = holder.attribute(self.attribute(&name.text));
                self.show_deck(deck.require(Cause::Shuffled, Span::default()), seats, name.span);
            }
            (Subject::Deck { .. }, None) => {
                // The rules may have made its name a variable.
                let deck = self.world.decks.iter().position(|it| it.name == name.text);
                deck.into_iter().for_each(|deck| {
                    self.show_deck(self.element(Class::Deck, deck), seats.clone(), name.span)
                });
            }
        }
    }

    fn show_deck(&mut self, deck: Expr, seats: Expr, span: Span) {
        let attribute = self.own_attribute(Purpose::Onlookers, 0, Class::Deck).0;
        let lost = Cue::Say(self.message(vec![Some("You no longer see ".to_owned()), None]));
        self.with_variable(|me, now| {
            me.set(now, seats);
            let (before, now) = (deck.clone().attribute(attribute), Expr::from(Op::Variable(now)));
            me.when(before.clone().equals(now.clone()).negated(), |me| {
                let players = me.remaining_players(span);
                me.each_member(players, |me, player| {
                    let seat = me.seat_index(&player);
                    let [saw, sees] = [before, now.clone()].map(|it| {
                        Expr::call(Function::HasBit, [it, seat.clone()]).equals(Expr::number(1))
                    });
                    for (cue, test) in [
                        (Cue::Reveal, [sees.clone(), saw.clone().negated()]),
                        (lost, [saw, sees.negated()]),
                    ] {
                        let operands = vec![deck.clone(), player.clone()];
                        me.when(Op::And(test.into()).into(), |me| {
                            me.emit(Instruction::Tell { cue, to_one: true, operands, span })
                        });
                    }
                });
                me.store_attribute(&deck, attribute, now);
            });
        });
    }
}
