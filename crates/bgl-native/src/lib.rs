//! Internal to Ruleplay: Board Game Language as machine code.
