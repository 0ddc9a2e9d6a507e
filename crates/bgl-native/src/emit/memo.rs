//! Results that are worked out once and used again.

use std::collections::HashMap;

use cranelift_codegen::ir::types::I64;
use cranelift_frontend::Variable;
use ruleplay_bgl_ir::bits::words_for;
use ruleplay_bgl_ir::{Expr, LocalId, Op, Operand, Range, SetId};
use ruleplay_bgl_optimise::Memos;

use super::{Emitter, Val, Words};

/// Looking for a longer path would cost the compiler more than it saves.
const MOST_PATH_PARTS: usize = 8;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Subject {
    Path(Expr),
    Set(SetId),
    Memo(usize),
}

/// What is at hand wherever the code now being written runs.
#[derive(Default)]
pub(super) struct Computed {
    words: HashMap<Subject, Words>,
    order: Vec<Subject>,
}

/// What the action under way keeps from its first use on.
#[derive(Default)]
pub(super) struct Kept {
    memos: Memos,
    /// For each: whether it is known yet, and its words.
    variables: Vec<(Variable, Vec<Variable>)>,
}

impl Emitter<'_> {
    /// For code that may not run, or after which the state changes.
    pub fn scoped<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        let known = self.computed.order.len();
        let result = inner(self);
        for subject in self.computed.order.drain(known..) {
            self.computed.words.remove(&subject);
        }
        result
    }

    /// Runs the code of an action, which works these operands out before it changes anything.
    pub fn with_operands(
        &mut self,
        operands: &[Operand<&Expr, &Range>],
        action: impl FnOnce(&mut Self),
    ) {
        let (memos, zero) = (Memos::new(self.sets, operands), self.word(0));
        let variables = memos.sets.iter().map(|set| {
            let words = set.map_or(1, |set| words_for(self.set_size(set)));
            (self.new_variable(zero), (0..words).map(|_| self.new_variable(zero)).collect())
        });
        self.kept = Kept { variables: variables.collect(), memos };
        self.scoped(action);
        self.kept = Kept::default();
    }

    pub fn forget_all_of(&mut self, local: LocalId) {
        for at in 0..self.kept.variables.len() {
            if self.kept.memos.locals[at].contains(&local) {
                let no = self.word(0);
                self.builder.def_var(self.kept.variables[at].0, no);
            }
        }
    }

    pub fn is_computed(&self, set: SetId) -> bool {
        self.computed.words.contains_key(&Subject::Set(set))
    }

    pub fn set_once(&mut self, set: SetId, compute: impl FnOnce(&mut Self) -> Words) -> Words {
        self.once(Subject::Set(set), self.kept.memos.of_set(set), compute)
    }

    /// For a value, or a condition as a word.
    pub fn value_once(&mut self, expr: &Expr, compute: impl FnOnce(&mut Self) -> Val) -> Val {
        let memo = self.kept.memos.of_value(expr);
        let subject = match (memo, &expr.op) {
            (Some(memo), _) => Subject::Memo(memo),
            (_, Op::Attribute { .. } | Op::Step { .. })
                if expr.size() <= MOST_PATH_PARTS && !expr.contains(&Expr::is_loop) =>
            {
                Subject::Path(expr.clone())
            }
            _ => return compute(self),
        };
        let bits = |me: &mut Self| {
            let value = compute(me);
            let bits = me.bits_as(value, expr.ty);
            vec![me.resize(bits, I64)]
        };
        let bits = self.once(subject, memo, bits)[0];
        let bits = self.bits_as(Val::Boxed(bits), expr.ty);
        Emitter::val_as(bits, expr.ty)
    }

    fn once(
        &mut self,
        subject: Subject,
        memo: Option<usize>,
        compute: impl FnOnce(&mut Self) -> Words,
    ) -> Words {
        if let Some(words) = self.computed.words.get(&subject) {
            return words.clone();
        }
        let words = match memo {
            Some(memo) => self.unless_kept(memo, compute),
            None => compute(self),
        };
        self.computed.words.insert(subject.clone(), words.clone());
        self.computed.order.push(subject);
        words
    }

    fn unless_kept(&mut self, memo: usize, compute: impl FnOnce(&mut Self) -> Words) -> Words {
        let ((is_known, variables), done) = (self.kept.variables[memo].clone(), self.new_block());
        let is_new = self.builder.use_var(is_known);
        let is_new = self.is_zero(is_new);
        self.unless_go(is_new, done);
        for (&variable, word) in variables.iter().zip(self.scoped(compute)) {
            self.builder.def_var(variable, word);
        }
        let yes = self.word(1);
        self.builder.def_var(is_known, yes);
        self.fall_into(done);
        variables.into_iter().map(|it| self.builder.use_var(it)).collect()
    }
}
