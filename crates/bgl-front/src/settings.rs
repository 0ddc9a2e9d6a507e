//! What is chosen before play.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// The fewest that the game allows, if not given.
    pub players: Option<usize>,
    pub options: Vec<(String, i32)>,
}

impl Settings {
    pub(super) fn option(&self, name: &str) -> Option<i32> {
        self.options.iter().rfind(|(option, _)| option == name).map(|&(_, value)| value)
    }
}
