//! What a solver finds.

use ruleplay_core::Payoff;

use super::lines::Lines;
use crate::puzzle::Stop;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    ValueIteration,
    Cfr,
    SampledCfr,
}

impl Method {
    pub fn as_str(self) -> &'static str {
        match self {
            Method::ValueIteration => "value_iteration",
            Method::Cfr => "cfr",
            Method::SampledCfr => "sampled_cfr",
        }
    }
}

pub struct Equilibrium {
    pub method: Method,
    pub payoff: Payoff,
    /// By seat: its mean payoff, and its chance to win.
    pub expected: Vec<f64>,
    pub wins: Vec<f64>,
    /// Half the width of the 95% interval of `expected`, where that comes from samples.
    pub margin: Option<f64>,
    /// What a seat gains on average by its best answer to the strategy. Samples show only a part of it.
    pub exploitability: f64,
    pub iterations: u64,
    /// What cut the work short, if anything did.
    pub stop: Option<Stop>,
    pub lines: Lines,
}
