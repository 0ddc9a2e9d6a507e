//! Check, play and playtest games whose rules are text.
