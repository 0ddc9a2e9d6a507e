//! Dice with named faces.

use ruleplay_bgl_ir::kinds::Type;
use ruleplay_bgl_ir::{Action, Comparison, Expr, Op};
use ruleplay_bgl_syntax::ast;
use ruleplay_core::{Diagnostic, Span, closest};

use super::Lowerer;

impl<'a> Lowerer<'a> {
    /// A `DIE` is rolled as a list of its own, so that players are told the face by its name.
    pub(super) fn roll_die(&mut self, name: &'a ast::Name, target: &'a ast::Target, span: Span) {
        let (list, faces) =
            match (self.symbols.dice.get(&name.text), self.symbols.name_lists.get(&name.text)) {
                (Some((_, [])), _) => return,
                (Some((list, faces)), _) => (list, Some(faces)),
                (None, Some(list)) => (list, None),
                (None, None) => return self.refuse_unknown_die(name),
            };
        let bounds = [1, self.world.name_lists[list as usize].members.len() as i32];
        let bounds = bounds.map(|it| number(Type { names: Some(list), ..Type::numbers(it, it) }));
        let roll = |me: &mut Self, into| {
            me.perform(Action::Roll { dice: 1 }, bounds.into(), Some(into), span)
        };
        let Some(faces) = faces else { return self.store_result(target, roll) };
        let faces: Vec<_> =
            faces.iter().map(|face| self.symbols.constant(face, self.report)).collect();
        self.parts += faces.len();
        self.with_variable(|me, rolled| {
            roll(me, rolled);
            me.store(target, face_of(&Op::Variable(rolled).into(), 1, &faces), target.name.span);
        });
    }

    fn refuse_unknown_die(&mut self, name: &ast::Name) {
        if !self.is_excused(name) {
            let error = Diagnostic::error(
                name.span,
                format!("no `DIE` or `NAMES` list is called `{}`", name.text),
            );
            self.report.add(match closest(&name.text, self.symbols.dice.names().chain(self.symbols.name_lists.names())) {
                None => error.hint("declare it, as in `DIE Attack { Hit Hit Miss }`; for numbers, write `ROLL 1 TO 6 AS die`"),
                near => error.suggest(near),
            });
        }
    }

    /// Those that are never rolled too.
    pub(super) fn check_dice(&mut self) {
        for name in Vec::from_iter(self.symbols.dice.names()) {
            let faces = self.symbols.dice.get(name).map_or(&[][..], |it| it.1);
            let lists = faces.iter().filter_map(|face| {
                Some((self.symbols.constant(face, self.report).names?, face.span))
            });
            let lists: Vec<_> = lists.collect();
            if let Some(&(_, span)) = lists.iter().find(|it| it.0 != lists[0].0) {
                let error = Diagnostic::error(
                    span,
                    format!(
                        "the faces of `{name}` are from two lists, whose names stand for the same numbers"
                    ),
                );
                self.report.add(error.hint("put them all into one `NAMES` list"));
            }
            if let Some((list, die)) =
                self.symbols.name_lists.place(name).zip(self.symbols.dice.place(name))
            {
                let error = Diagnostic::error(die, format!("`{name}` is declared twice"));
                self.report
                    .add(error.related(list, "it is a list here").hint("rename one of them"));
            }
        }
    }
}

fn number(ty: Type) -> Expr {
    Expr { ty, ..Expr::number(ty.low) }
}

/// By a binary search among the faces from the `first` on.
fn face_of(rolled: &Expr, first: i32, faces: &[Type]) -> Expr {
    if faces.iter().all(|face| *face == faces[0]) {
        return number(faces[0]);
    }
    let (lower, upper) = faces.split_at(faces.len() / 2);
    let middle = first + lower.len() as i32;
    let is_lower = rolled.clone().compare(Comparison::Less, Expr::number(middle));
    is_lower.choose(face_of(rolled, first, lower), face_of(rolled, middle, upper))
}
