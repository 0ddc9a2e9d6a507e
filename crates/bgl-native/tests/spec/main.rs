//! Every rule of the language, on both engines.

mod actions;
mod agreement;
mod arithmetic;
mod both_engines;
mod bundled;
mod cases;
mod coverage;
mod cribbage;
mod decisions;
mod declarations;
mod draughts;
mod entries;
mod fixed_size;
mod grammar;
mod large;
mod manual;
mod models;
mod modes;
mod move_names;
mod nested_cards;
mod one_language;
mod original;
mod ranges;
mod results;
mod values;
