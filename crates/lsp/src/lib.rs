//! The language server for editors. It is internal to Ruleplay.
