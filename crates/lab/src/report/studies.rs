//! All that a report's studies found. The findings and the page are made from it.

use serde::Serialize;

use super::best_play::BestPlay;
use super::figures::Figures;
use super::ladder::Ladder;
use super::leads::Leads;
use super::subject::Subject;

#[derive(Serialize)]
pub(super) struct Studies {
    #[serde(flatten)]
    pub figures: Figures,
    #[serde(flatten)]
    pub ladder: Ladder,
    pub leads: Option<Leads>,
    pub best_play: Option<BestPlay>,
    #[serde(skip)]
    pub is_unwinnable: bool,
    /// Whether Ctrl-C cut the studies short.
    pub interrupted: bool,
    #[serde(skip)]
    pub subject: Subject,
}
