//! The ruleplay program.
