//! Internal to Ruleplay: many games at once.
