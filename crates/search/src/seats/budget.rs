//! How long a bot searches.

use std::fmt;
use std::time::Duration;

/// What a search may spend on one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Budget {
    Iterations(u32),
    Time(Duration),
}

impl Budget {
    pub const MOST_ITERATIONS: u32 = 100_000_000;
    /// It does not keep a person waiting.
    pub const BRIEF: Budget = Budget::Time(Duration::from_millis(400));
    const MOST_TIME: Duration = Duration::from_secs(3_600);

    pub(super) fn parse(text: &str) -> Option<Budget> {
        let time = match (text.strip_suffix("ms"), text.strip_suffix('s')) {
            (Some(milliseconds), _) => Duration::from_millis(milliseconds.parse().ok()?),
            (_, Some(seconds)) => Duration::from_secs(seconds.parse().ok()?),
            _ => {
                let iterations = text.parse().ok()?;
                let fits = (1..=Budget::MOST_ITERATIONS).contains(&iterations);
                return fits.then_some(Budget::Iterations(iterations));
            }
        };
        (!time.is_zero() && time <= Budget::MOST_TIME).then_some(Budget::Time(time))
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Budget::Iterations(iterations) => write!(f, "{iterations}"),
            Budget::Time(time) => write!(f, "{}ms", time.as_millis()),
        }
    }
}
