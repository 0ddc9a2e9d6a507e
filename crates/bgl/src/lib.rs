//! Internal to Ruleplay: the compiler and interpreter of Board Game Language.
