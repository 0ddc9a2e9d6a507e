//! Visits what instructions, exits and whole blocks work out.

use super::{Arm, Block, Decision, Exit, Expr, Instruction, Offer, Range, Target};

/// What an instruction or an exit works out first, by `&` or `&mut`.
pub enum Operand<E, R> {
    Value(E),
    Members(R),
}

macro_rules! instruction_operands {
    ($instruction:expr, $visit:ident) => {
        match $instruction {
            Instruction::CheckWork { .. } | Instruction::Count(_) => {}
            Instruction::Assign { target: Target::Variable(_), value }
            | Instruction::Evaluate(value) => $visit(Operand::Value(value)),
            Instruction::Assign { target: Target::Attribute { of, .. }, value } => {
                $visit(Operand::Value(of));
                $visit(Operand::Value(value));
            }
            Instruction::Perform { operands, .. } | Instruction::Tell { operands, .. } => {
                for operand in operands {
                    $visit(Operand::Value(operand));
                }
            }
            Instruction::Gather { range, .. } => $visit(Operand::Members(range)),
        }
    };
}

macro_rules! exit_operands {
    ($exit:expr, $visit:ident) => {
        match $exit {
            Exit::Jump(_) | Exit::Next { .. } | Exit::End { .. } | Exit::Fault { .. } => {}
            Exit::Branch { condition, .. } => $visit(Operand::Value(condition)),
            Exit::Decide(Decision { arms, .. }) => {
                for Arm { offer, .. } in arms {
                    $visit(match offer {
                        Offer::Members { range, .. } => Operand::Members(range),
                        Offer::Label { condition, .. } => Operand::Value(condition),
                    });
                }
            }
        }
    };
}

macro_rules! block_operands {
    ($block:expr, $visit:ident) => {{
        let Block { instructions, exit, .. } = $block;
        for instruction in instructions {
            instruction_operands!(instruction, $visit);
        }
        exit_operands!(exit, $visit)
    }};
}

/// The ways to visit a type's operands, and their outermost expressions, in the order of evaluation.
macro_rules! visitors {
    ($($name:ident: $operands:ident),*) => {$(
        impl $name {
            pub fn each_operand<'a>(&'a self, mut visit: impl FnMut(Operand<&'a Expr, &'a Range>)) {
                $operands!(self, visit)
            }

            pub fn each_operand_mut<'a>(
                &'a mut self,
                mut visit: impl FnMut(Operand<&'a mut Expr, &'a mut Range>),
            ) {
                $operands!(self, visit)
            }

            pub fn each_expr<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
                self.each_operand(|operand| match operand {
                    Operand::Value(expr) => visit(expr),
                    Operand::Members(range) => range.each_expr(visit),
                });
            }

            pub fn each_expr_mut(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
                self.each_operand_mut(|operand| match operand {
                    Operand::Value(expr) => visit(expr),
                    Operand::Members(range) => range.each_expr_mut(visit),
                });
            }
        }
    )*};
}

visitors!(Instruction: instruction_operands, Exit: exit_operands, Block: block_operands);
