//! Internal to Ruleplay: opens games by path or name.
