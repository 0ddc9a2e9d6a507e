//! The image files that rules name. A scene has only their names.

use std::collections::BTreeMap;
use std::sync::Arc;

/// By name, as the rules write it.
pub type Pictures = BTreeMap<String, Picture>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// Such as `image/png`.
    pub media_type: &'static str,
    pub bytes: Arc<[u8]>,
}
