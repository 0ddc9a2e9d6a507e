//! Actions that change variables, tokens and cards.

use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::{Action, Cue, Ending, Expr, Instruction, Op, Operator};
use ruleplay_bgl_syntax::ast::{self, ActionKind, SayPart};
use ruleplay_core::{PassageKind, Span};

use super::Lowerer;

impl<'a> Lowerer<'a> {
    pub(super) fn block(&mut self, block: &'a ast::Block) {
        self.block_of_kind(block, PassageKind::Block);
    }

    pub(super) fn block_of_kind(&mut self, block: &'a ast::Block, kind: PassageKind) {
        self.warn_of_action_after_the_end(block);
        self.within(block.span, kind, |me| block.actions.iter().for_each(|it| me.action(it)));
    }

    pub(super) fn action(&mut self, action: &'a ast::Action) {
        self.count_work();
        self.passage(action.span, PassageKind::Action);
        self.nested(1, action.span, |me| {
            me.action_within_limits(&action.kind, action.span);
            Some(())
        });
    }

    fn action_within_limits(&mut self, action: &'a ActionKind, span: Span) {
        match action {
            _ if self.refuse_to_suppose(action, span) => {}
            ActionKind::Let { name, value } => self.local_variable(name, value),
            ActionKind::Change { token, kind } => self.change(token, kind, span),
            ActionKind::RollDie { die, target } => self.roll_die(die, target, span),
            ActionKind::Together { filter, body } => self.together(filter.as_ref(), body, span),
            ActionKind::Phase { name, body } => self.phase(name, body),
            ActionKind::NextPhase { name, player } => self.next_phase(name, player.as_ref()),
            ActionKind::Remember(values) => {
                let operands = self.parts_of_position(values, span);
                self.perform(Action::Remember, operands, None, span);
            }
            ActionKind::Forget => self.perform(Action::Forget, Vec::new(), None, span),
            ActionKind::Assign { target, operator, value } => self.assign(target, *operator, value),
            ActionKind::Spawn { kind, target, field } => {
                self.spawn(kind, target.as_ref(), field, span)
            }
            ActionKind::Destroy(token) => {
                self.perform_on(Action::Destroy, &[(token, Cause::DestroyedToken)], span);
            }
            ActionKind::MoveToken { token, field } => {
                let operands = [(token, Cause::MovedToken), (field, Cause::TokenDestination)];
                self.perform_on(Action::MoveToken, &operands, span);
            }
            ActionKind::Shuffle(deck) => {
                self.perform_on(Action::Shuffle, &[(deck, Cause::Shuffled)], span)
            }
            ActionKind::MoveCard { card, deck } => {
                let operands = [(card, Cause::MovedCard), (deck, Cause::CardDestination)];
                self.perform_on(Action::MoveCard, &operands, span);
            }
            ActionKind::Deal { count, from, to } => {
                // Dealing stops at an empty deck, so `ALL` is any large number.
                let count = count.as_ref().map(|count| self.required(count, Cause::Count));
                let count = count.unwrap_or_else(|| Expr::number(i32::MAX));
                let from = self.required(from, Cause::DealtFrom);
                let to = self.required(to, Cause::CardDestination);
                self.perform(Action::Deal, vec![count, from, to], None, span);
            }
            ActionKind::Roll { dice, low, high, target } => {
                let dice = dice.map_or(1, |dice| dice.value.max(0) as u32);
                let bounds = [low, high].map(|bound| self.required(bound, Cause::Bound));
                // The first die was counted as the action.
                if dice > 1 {
                    self.emit(Instruction::CheckWork { more: dice - 1, span });
                }
                self.store_result(target, |me, into| {
                    me.perform(Action::Roll { dice }, bounds.into(), Some(into), span);
                });
            }
            ActionKind::Reveal { subject, to } => {
                let subject = self.required(subject, Cause::Revealed);
                self.tell(Cue::Reveal, vec![subject], to.as_ref(), span);
            }
            ActionKind::Say { parts, to } => {
                let mut values = Vec::new();
                let parts = parts.iter().map(|part| match part {
                    SayPart::Text(text) => Some(text.clone()),
                    SayPart::Value(value) => {
                        values.push(self.value(value));
                        None
                    }
                });
                let parts = parts.collect();
                let message = self.message(parts);
                self.tell(Cue::Say(message), values, to.as_ref(), span);
            }
            ActionKind::Decide { arms, when_none, otherwise } => {
                self.decide(arms, when_none.as_ref(), otherwise.as_ref(), span);
            }
            ActionKind::If { branches, otherwise } => self.branch(branches, otherwise.as_ref()),
            ActionKind::While { condition, body } => self.repeat_while(condition, body, span),
            ActionKind::Repeat { count, body } => self.repeat(count, body, span),
            ActionKind::ForEach { range, body } => self.for_each(range, body, span),
            ActionKind::Break => self.leave_loop(span),
            ActionKind::ForEveryone(body) => self.for_everyone(span, |me| me.block(body)),
            ActionKind::ForPlayer { player, body } => self.for_player(player, body),
            ActionKind::Do { name, arguments } => self.inline_action(name, arguments),
            ActionKind::Resolve(card) => self.resolve(card, span),
            ActionKind::Raise { event, arguments, cards, is_deck } => {
                self.raise(event, arguments, (cards, *is_deck), span)
            }
            ActionKind::EndTurn => self.end_turn(),
            ActionKind::NextTurn(player) => self.next_turn(player),
            ActionKind::Win => self.retire(true, "win", span),
            ActionKind::Lose => self.retire(false, "lose", span),
            ActionKind::Winners { condition, score } => {
                self.name_winners(condition, score.as_ref(), span)
            }
            ActionKind::EndGame => self.end(Ending::Draw, span),
            ActionKind::Rank { highest, keys, by_team } => {
                self.rank((*highest, *by_team), keys, span)
            }
        }
    }

    fn tell(&mut self, cue: Cue, mut operands: Vec<Expr>, to: Option<&'a ast::Expr>, span: Span) {
        operands.extend(to.map(|to| self.required(to, Cause::Player)));
        if self.cursor.supposing == 0 {
            self.emit(Instruction::Tell { cue, to_one: to.is_some(), operands, span });
        }
    }

    fn assign(
        &mut self,
        target: &'a ast::Target,
        operator: Option<Operator>,
        value: &'a ast::Expr,
    ) {
        if let Some(variable) = self.plain_variable(target) {
            self.program.places[variable].is_untyped = true;
        }
        let Some(operator) = operator else {
            let stored = self.required(value, Cause::Stored);
            return self.store(target, stored, value.span);
        };
        let name = &target.name;
        let Ok(entry) = self.family_of_target(target) else { return };
        let (old, old_span) = match &target.element {
            element if let Some((family, index)) = entry => {
                let holder = element.as_ref().map(|it| self.value(it));
                let old =
                    self.read_entry(family, holder, index).unwrap_or_else(Lowerer::unknown_value);
                let start = element.as_ref().map_or(name.span, |it| it.span);
                (old, start.to(target.brackets))
            }
            Some(element) => {
                let attribute = self.attribute(&name.text);
                (self.value(element).attribute(attribute), element.span.to(name.span))
            }
            None => {
                let old =
                    self.in_expression(|me| me.name(name, None)).filter(|old| !old.is_condition());
                (old.unwrap_or_else(Lowerer::unknown_value), name.span)
            }
        };
        // The sum is missing if a side is, and the message should name that side.
        let sides =
            Box::new([old.require(Cause::Updated, old_span), self.required(value, Cause::Updated)]);
        let spans = [old_span, value.span];
        let new = Op::Arithmetic { operator, sides, spans, is_checked: true }.into();
        self.store(target, new, value.span);
    }

    /// Each operand comes with the use that it must be fit for.
    fn perform_on(&mut self, action: Action, operands: &[(&'a ast::Expr, Cause)], span: Span) {
        let operands =
            operands.iter().map(|&(operand, cause)| self.required(operand, cause)).collect();
        self.perform(action, operands, None, span);
    }
}
