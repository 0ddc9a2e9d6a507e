//! Reads and stores an entry. One that is known only in play is found by a binary search.

use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::value::Value;
use ruleplay_bgl_ir::{BlockId, Comparison, Exit, Expr, Instruction, Op, Target};
use ruleplay_bgl_syntax::ast::{self, Name};
use ruleplay_core::{Diagnostic, Span};

use super::Lowerer;
use crate::entries::Family;
use crate::symbols::Symbol;

/// Some entries, with the index of the first.
type Run<'a> = (i32, &'a [Name]);

fn halves((first, entries): Run) -> [Run; 2] {
    let (lower, upper) = entries.split_at(entries.len() / 2);
    [(first, lower), (first + lower.len() as i32, upper)]
}

fn is_entry(index: &Expr, family: &Family) -> Expr {
    let bounds =
        [(Comparison::GreaterOrEqual, 1), (Comparison::LessOrEqual, family.entries.len() as i32)];
    Op::And(bounds.map(|(way, bound)| index.clone().compare(way, Expr::number(bound))).into())
        .into()
}

impl<'a> Lowerer<'a> {
    pub(super) fn family(&self, name: &Name, is_attribute: bool) -> Option<&'a Family> {
        match is_attribute {
            true => self.families.of_elements.get(&name.text),
            false => {
                self.families.of_game.get(&name.text).filter(|_| self.local(&name.text).is_none())
            }
        }
    }

    pub(super) fn refuse_whole(&mut self, name: &Name, family: &Family) {
        let error = Diagnostic::error(
            name.span,
            format!("`{}` has several entries, and this does not say which", name.text),
        );
        let error = error.related(family.name.span, "it is declared here");
        self.report.add(error.hint(format!("name one, as in `{}`", family.example())));
    }

    /// The entry itself if the text names it, or else its index. `None` after an error.
    fn index(
        &mut self,
        family: &'a Family,
        written: &'a ast::Expr,
        cause: Cause,
    ) -> Option<Result<&'a Name, Expr>> {
        let index = self.value(written);
        let Some(number) = index.as_constant().and_then(Value::as_number) else {
            self.parts += family.entries.len();
            return Some(Err(index.require(cause, written.span)));
        };
        let list =
            index.ty.names.and_then(|list| Some(&self.world.name_lists.get(list as usize)?.name));
        let is_foreign = list.zip(family.list.as_ref()).is_some_and(|(a, b)| a != b);
        let entry = family.entries.get((number as usize).wrapping_sub(1)).filter(|_| !is_foreign);
        if entry.is_none() {
            let last = &family.entries[family.entries.len() - 1].text;
            let error = Diagnostic::error(
                written.span,
                format!("`{}` has no such entry", family.name.text),
            );
            self.report.add(error.hint(format!("they go from `{}` to `{last}`", family.example())));
        }
        entry.map(Ok)
    }

    /// Missing if there is no such entry. `holder` is what has it, unless the game does.
    pub(super) fn read_entry(
        &mut self,
        family: &'a Family,
        holder: Option<Expr>,
        index: &'a ast::Expr,
    ) -> Option<Expr> {
        let index = match self.index(family, index, Cause::ReadIndex)? {
            Ok(entry) => return self.entry(entry, holder),
            Err(index) => index,
        };
        let bound = [holder, Some(index)].map(|value| Some((self.new_local(), Box::new(value?))));
        let [holder, index] =
            bound.each_ref().map(|it| Some(Expr::from(Op::Local(it.as_ref()?.0))));
        let (index, missing) = (index?, Expr::constant(&self.world, Value::MISSING));
        let found = self.read_among((1, &family.entries), &holder, &index)?;
        let body = is_entry(&index, family).choose(found, missing);
        Some(bound.into_iter().flatten().rfold(body, |body, (local, value)| {
            Op::Let { local, value, body: Box::new(body) }.into()
        }))
    }

    fn entry(&mut self, entry: &'a Name, holder: Option<Expr>) -> Option<Expr> {
        match holder {
            Some(holder) => Some(holder.attribute(self.attribute(&entry.text))),
            None => self.name(entry, None),
        }
    }

    fn read_among(&mut self, run: Run<'a>, holder: &Option<Expr>, index: &Expr) -> Option<Expr> {
        if let [only] = run.1 {
            return self.entry(only, holder.clone());
        }
        let [lower, upper] = halves(run);
        let is_lower = index.clone().compare(Comparison::Less, Expr::number(upper.0));
        Some(
            is_lower.choose(
                self.read_among(lower, holder, index)?,
                self.read_among(upper, holder, index)?,
            ),
        )
    }

    /// The target's family, if it names an entry of one. `Err` if it should, or only seems to.
    pub(super) fn family_of_target(
        &mut self,
        target: &'a ast::Target,
    ) -> Result<Option<(&'a Family, &'a ast::Expr)>, ()> {
        let name = &target.name;
        match (self.family(name, target.element.is_some()), &target.index) {
            (Some(family), Some(index)) => return Ok(Some((family, index))),
            (None, None) => return Ok(None),
            (Some(family), None) => self.refuse_whole(name, family),
            (None, Some(_)) if self.is_excused(name) => {}
            (None, Some(_)) => {
                let is_board =
                    matches!(self.symbols.values.get(&name.text), Some(Symbol::Board(_)));
                let error = Diagnostic::error(
                    name.span,
                    format!("`{}` has no entries to store in", name.text),
                );
                self.report.add(error.hint(match is_board {
                    true => {
                        format!("store in an attribute of the field, as in `{}[1].mark`", name.text)
                    }
                    false => format!(
                        "declare it with them, as in `{0}[5] = 0` or `{0}[Colour] = 0`",
                        name.text
                    ),
                }));
            }
        }
        Err(())
    }

    pub(super) fn store_entry(
        &mut self,
        (family, written): (&'a Family, &'a ast::Expr),
        holder: Option<Expr>,
        value: Expr,
        span: Span,
    ) {
        let index = match self.index(family, written, Cause::StoredIndex) {
            None => return,
            Some(Ok(entry)) => return self.store_in(entry, holder, value, span),
            Some(Err(index)) => index,
        };
        let holder = holder.map(|it| self.worked_out(it));
        let [index, value] = [index, value].map(|it| self.worked_out(it));
        let (done, outside, outer) = (self.new_block(), self.new_block(), self.cursor.guard);
        self.program.blocks[outside].exit =
            Exit::Fault { cause: Cause::NoSuchEntry, span: written.span };
        self.unless_go(is_entry(&index, family), outside);
        self.store_among((1, &family.entries), &index, done, &|me, entry| {
            me.store_in(entry, holder.clone(), value.clone(), span);
        });
        self.cursor.guard = outer;
        self.enter(done);
    }

    /// A variable of the compiler's own that holds it, until the next action.
    fn worked_out(&mut self, value: Expr) -> Expr {
        self.with_variable(|me, variable| {
            me.set(variable, value);
            Op::Variable(variable).into()
        })
    }

    fn store_among(
        &mut self,
        run: Run<'a>,
        index: &Expr,
        done: BlockId,
        store: &dyn Fn(&mut Self, &'a Name),
    ) {
        if let [only] = run.1 {
            store(self, only);
            return self.jump(done);
        }
        let ([lower, upper], test) = (halves(run), self.cursor.block);
        self.cursor.guard = Some(test);
        self.script.joins.insert(test, done);
        let other = self.new_block();
        self.unless_go(index.clone().compare(Comparison::Less, Expr::number(upper.0)), other);
        self.store_among(lower, index, done, store);
        self.enter(other);
        self.store_among(upper, index, done, store);
    }

    fn store_in(&mut self, entry: &'a Name, holder: Option<Expr>, value: Expr, span: Span) {
        let target = match (holder, self.symbols.values.get(&entry.text)) {
            (Some(of), _) => Target::Attribute { of, attribute: self.attribute(&entry.text), span },
            (None, Some(Symbol::Variable(variable))) => Target::Variable(variable),
            (None, _) => {
                let error =
                    Diagnostic::error(span, "this is stored in a deck, which cannot be changed");
                return self.report.add(error.hint("put cards into it with `MOVE CARD` or `DEAL`"));
            }
        };
        self.emit(Instruction::Assign { target, value });
    }
}
