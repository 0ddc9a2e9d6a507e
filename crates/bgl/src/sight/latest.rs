//! The last roll or choice that each viewer saw go into each place.

use ruleplay_bgl_ir::PlaceId;
use ruleplay_core::Viewer;

use super::events::LogEntry;

/// By place, and then from the newest. One is dropped when all who saw it have seen a newer one.
#[derive(Clone, Default)]
pub(super) struct Outcomes(Vec<(Option<PlaceId>, LogEntry)>);

impl Outcomes {
    pub fn copy_from(&mut self, other: &Outcomes) {
        self.0.clone_from(&other.0);
    }

    fn of(&self, place: Option<PlaceId>) -> std::ops::Range<usize> {
        let start = self.0.partition_point(|it| it.0 < place);
        start..start + self.0[start..].iter().take_while(|it| it.0 == place).count()
    }

    /// A label has no place, nor has a target that is built in.
    #[inline]
    pub fn note(&mut self, place: Option<PlaceId>, outcome: &LogEntry) {
        let (older, readers) = (self.of(place), outcome.value.readers());
        let is_outdated = |it: &LogEntry| it.value.readers().and(readers) == readers;
        if let [(_, only)] = &mut self.0[older.clone()]
            && is_outdated(only)
        {
            return *only = *outcome;
        }
        self.0.extract_if(older.clone(), |it| is_outdated(&it.1)).for_each(drop);
        self.0.insert(older.start, (place, *outcome));
    }

    pub fn seen_in(&self, place: PlaceId, viewer: Viewer) -> Option<&LogEntry> {
        let outcomes = self.0[self.of(Some(place))].iter().map(|it| &it.1);
        outcomes.into_iter().find(|it| it.value.readers().includes(viewer))
    }

    /// By place.
    pub fn seen_by(&self, viewer: Viewer) -> impl Iterator<Item = &(Option<PlaceId>, LogEntry)> {
        let places = self.0.chunk_by(|a, b| a.0 == b.0);
        places.filter_map(move |all| all.iter().find(|it| it.1.value.readers().includes(viewer)))
    }
}
