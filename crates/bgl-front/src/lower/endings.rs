//! Who is still in, and how the game ends.

use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{
    Action, AttributeId, Builtin, Comparison, Domain, Ending, Exit, Expr, Op, Query, Range, Source,
};
use ruleplay_bgl_syntax::ast;
use ruleplay_core::{Diagnostic, Span};

use super::Lowerer;
use super::attributes::Purpose;

impl<'a> Lowerer<'a> {
    pub(super) fn retire(&mut self, won: bool, reason: &'static str, span: Span) {
        if self.world.everyone_stays {
            self.perform(Action::Retire { won }, Vec::new(), None, span);
            return self.end(Ending::LastPlayer(reason), span);
        }
        let goes_on = self.new_block();
        self.unless_go(Lowerer::in_game(Lowerer::me()), goes_on);
        self.perform(Action::Retire { won }, Vec::new(), None, span);
        let left = Expr::query(Query::Count, self.remaining_players(span));
        self.unless_go(left.compare(Comparison::Equal, Expr::number(1)), goes_on);
        self.exit(Exit::End { ending: Ending::LastPlayer(reason), span });
        self.enter(goes_on);
    }

    pub(super) fn remaining_players(&mut self, span: Span) -> Range {
        Range::new(Domain::Players, Source::All, self.new_local(), span)
    }

    pub(super) fn end(&mut self, ending: Ending, span: Span) {
        self.exit(Exit::End { ending, span });
        self.enter_new_block();
    }

    fn ranking(&mut self, position: usize) -> AttributeId {
        self.own_attribute(Purpose::Ranking, position, Class::Player).0
    }

    pub(super) fn rank(
        &mut self,
        (highest, by_team): (bool, bool),
        written: &'a [ast::Expr],
        span: Span,
    ) {
        let keys: Vec<_> = (0..written.len()).map(|position| self.ranking(position)).collect();
        let team = by_team.then(|| self.ranking(written.len()));
        let players = self.remaining_players(span);
        self.each_member(players, |me, player| {
            for (&key, written) in keys.iter().zip(written) {
                let value = match by_team {
                    true => me.total_of_team(&player, written, span),
                    false => me.with_this(player.clone(), |me| me.required(written, Cause::Score)),
                };
                me.store_attribute(&player, key, value);
            }
            if let Some(team) = team {
                let first = Expr::query(Query::First, me.team_of(&player, span));
                let seat = first.attribute(me.builtin(Builtin::Seat)).require(Cause::Score, span);
                me.store_attribute(&player, team, seat);
            }
        });
        self.end(Ending::Rank { highest, keys, team }, span);
    }

    fn total_of_team(&mut self, player: &Expr, written: &'a ast::Expr, span: Span) -> Expr {
        let range = Box::new(self.team_of(player, span));
        let mate = Op::Local(range.candidate).into();
        let value =
            self.in_expression(|me| me.with_this(mate, |me| me.required(written, Cause::Score)));
        self.unfolded(Op::Query { query: Query::Sum, range, value: Some(Box::new(value)) }.into())
    }

    /// The player, and the others in the game who have the same `team`.
    pub(super) fn team_of(&mut self, player: &Expr, span: Span) -> Range {
        if !self.uses.attributes.contains("team") && !self.report.excuses("team") {
            let error = Diagnostic::error(span, "the players have no `team`");
            self.report.add(error.hint("give them one under `PLAYERS`, as in `team = EACH Side` with `NAMES Side { Red Blue }`"));
        }
        let (mut mates, team) = (self.remaining_players(span), self.attribute("team"));
        let mate = Expr::from(Op::Local(mates.candidate));
        let is_mate = mate.clone().attribute(team).equals(player.clone().attribute(team));
        mates.narrow_first(Op::Or(vec![mate.equals(player.clone()), is_mate]).into());
        mates
    }

    pub(super) fn name_winners(
        &mut self,
        condition: &'a ast::Expr,
        written: Option<&'a ast::Expr>,
        span: Span,
    ) {
        let (wins, score, players) =
            (self.ranking(0), written.map(|_| self.ranking(1)), self.remaining_players(span));
        self.each_member(players, |me, player| {
            me.with_this(player.clone(), |me| {
                let holds = me.condition(condition);
                me.store_attribute(&player, wins, holds.choose(Expr::number(1), Expr::number(0)));
                if let Some((score, written)) = score.zip(written) {
                    let value = me.required(written, Cause::Score);
                    me.store_attribute(&player, score, value);
                }
            })
        });
        self.end(Ending::Winners { wins, score }, span);
    }
}
