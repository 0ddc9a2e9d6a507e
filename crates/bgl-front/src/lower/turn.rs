//! Setup, whose turn it is, and in which phase.

use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::{Builtin, Comparison, Exit, Expr, Op, PlaceId, Program};
use ruleplay_bgl_syntax::ast::{self, ActionKind};
use ruleplay_core::{Diagnostic, PassageKind, Span, closest};

use super::{LoopExit, Lowerer};
use crate::implied::{PHASE, PHASES};
use crate::symbols::Symbol;

impl<'a> Lowerer<'a> {
    pub(super) fn in_game(player: Expr) -> Expr {
        Op::InGame(Box::new(player)).into()
    }

    pub(super) fn hand_turn_to(&mut self, player: Expr) {
        self.set(Program::ME, player);
        if self.turn != Program::ME {
            self.set(self.turn, Lowerer::me());
        }
    }

    pub(super) fn player_setup(&mut self, setup: &'a ast::PlayerSetup, most_players: i32) {
        let seat = setup.seat.value;
        if seat < 1 || seat > most_players {
            let message = format!("there is never a player {seat}, so this block never runs");
            let warning = Diagnostic::warning(setup.seat.span, message);
            self.report.add(warning.hint(format!("the seats are 1 to {most_players}")));
        }
        if (1..=self.world.players as i32).contains(&seat) {
            let seat = seat as usize - 1;
            self.setup(&setup.block, seat, Some(self.seat(seat)));
        } else {
            // Nothing leads to it, but it is checked.
            let resume = self.cursor.block;
            self.enter_new_block();
            self.passage(setup.block.span, PassageKind::Spare);
            self.setup(&setup.block, 0, Some(self.seat(0)));
            self.enter(resume);
        }
    }

    pub(super) fn setup(&mut self, block: &'a ast::Block, seat: usize, this: Option<Expr>) {
        self.warn_of_action_after_the_end(block);
        let end = self.new_block();
        self.hand_turn_to(self.seat(seat));
        (self.cursor.setup_end, self.scope.this) = (Some(end), this);
        self.within(block.span, PassageKind::Block, |me| {
            for action in &block.actions {
                let checkpoint = me.continue_in_new_block();
                me.program.blocks[checkpoint].is_checkpoint = true;
                me.action(action);
            }
        });
        (self.cursor.setup_end, self.scope.this) = (None, None);
        self.jump(end);
        self.enter(end);
    }

    pub(super) fn warn_of_action_after_the_end(&mut self, block: &ast::Block) {
        let ended = |action: &ast::Action| match action.exit()? {
            ast::Exit::Loop => Some("loop"),
            ast::Exit::Turn => Some("turn"),
            ast::Exit::Game => Some("game"),
            ast::Exit::Player => None,
        };
        let mut pairs = block.actions.windows(2);
        let Some((what, next)) = pairs.find_map(|it| Some((ended(&it[0])?, &it[1]))) else {
            return;
        };
        // A closing `END TURN` is a harmless habit.
        if what == "loop" || !matches!(next.kind, ActionKind::EndTurn) {
            let message = format!("this never runs, since the action before it ends the {what}");
            let warning = Diagnostic::warning(next.span, message);
            self.report.add(warning.hint("change their order, or put that action in an `IF`"));
        }
    }

    pub(super) fn end_turn(&mut self) {
        let next = self.builtin(Builtin::NextPlayer);
        self.pass_turn(Expr::from(Op::Variable(self.turn)).attribute(next));
    }

    /// The variable that holds the phase, and the value of this one.
    fn phase_called(&mut self, name: &'a ast::Name) -> Option<(PlaceId, Expr)> {
        let phases = self.symbols.name_lists.get(PHASES);
        match (self.symbols.values.get(PHASE), self.symbols.values.get(&name.text)) {
            (Some(Symbol::Variable(phase)), Some(Symbol::Name { list, .. }))
                if Some(list) == phases =>
            {
                return Some((phase, self.name(name, None)?));
            }
            _ if self.is_excused(name) => {}
            _ => {
                let known = phases
                    .into_iter()
                    .flat_map(|list| &self.world.name_lists[list as usize].members);
                let error =
                    Diagnostic::error(name.span, format!("no `PHASE` is called `{}`", name.text));
                self.report.add(match closest(&name.text, known.map(String::as_str)) {
                    None => {
                        error.hint(format!("write `PHASE {} {{ ... }}` in the `RULES`", name.text))
                    }
                    near => error.suggest(near),
                });
            }
        }
        None
    }

    pub(super) fn phase(&mut self, name: &'a ast::Name, body: &'a ast::Block) {
        let is_now = self
            .phase_called(name)
            .map_or(Expr::truth(true), |(phase, it)| it.equals(Op::Variable(phase).into()));
        self.when(is_now, |me| me.block(body));
    }

    pub(super) fn next_phase(&mut self, name: &'a ast::Name, player: Option<&'a ast::Expr>) {
        let player =
            player.map_or(Op::Variable(self.turn).into(), |it| self.required(it, Cause::Player));
        self.with_variable(|me, first| {
            me.set(first, player);
            me.phase_called(name).into_iter().for_each(|(phase, it)| me.set(phase, it));
            me.turn_of(Op::Variable(first).into());
        });
    }

    pub(super) fn next_turn(&mut self, player: &'a ast::Expr) {
        let player = self.required(player, Cause::Player);
        self.turn_of(player);
    }

    fn turn_of(&mut self, player: Expr) {
        let value = Box::new(player);
        let (local, next) = (self.new_local(), self.builtin(Builtin::NextPlayer));
        let named = || Expr::from(Op::Local(local));
        let body = Box::new(Lowerer::in_game(named()).choose(named(), named().attribute(next)));
        self.pass_turn(Op::Let { local, value, body }.into());
    }

    fn pass_turn(&mut self, to: Expr) {
        self.hand_turn_to(to);
        let start = self.cursor.setup_end.unwrap_or(self.rules);
        self.script.early_exits.insert(start, None);
        self.jump(start);
        self.enter_new_block();
    }

    pub(super) fn for_player(&mut self, player: &'a ast::Expr, body: &'a ast::Block) {
        let player = self.required(player, Cause::Player);
        self.out_of_turn(|me, _| {
            me.set(Program::ME, player);
            me.block(body);
        });
    }

    pub(super) fn for_everyone(&mut self, span: Span, body: impl FnOnce(&mut Self)) {
        self.out_of_turn(|me, first| {
            let (head, next, done) = (me.continue_in_new_block(), me.new_block(), me.new_block());
            me.unless_go(Lowerer::in_game(Lowerer::me()), next);
            me.count_pass(span);
            me.loop_body(head, done, body);
            me.jump(next);
            me.enter(next);
            let after = me.builtin(Builtin::SeatAfter);
            me.set(Program::ME, Lowerer::me().attribute(after));
            let condition = Lowerer::me().compare(Comparison::NotEqual, first);
            me.exit(Exit::Branch { condition, then: head, otherwise: done });
            me.enter(done);
        });
    }

    /// `inner` may change the current player. It is given the one to come back to.
    pub(super) fn out_of_turn(&mut self, inner: impl FnOnce(&mut Self, Expr)) {
        self.with_variable(|me, saved| {
            me.set(saved, Lowerer::me());
            let outer = std::mem::replace(&mut me.cursor.out_of_turn, true);
            let exit = me.scope.innermost_loop;
            me.scope.innermost_loop =
                exit.map(|it| LoopExit { player: it.player.or(Some(saved)), ..it });
            inner(me, Op::Variable(saved).into());
            me.scope.innermost_loop = exit;
            me.cursor.out_of_turn = outer;
            me.set(Program::ME, Op::Variable(saved).into());
        });
    }
}
