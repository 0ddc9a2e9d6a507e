//! What the fuzz targets share: the laws that they check, and a mutator that keeps BGL well formed.

pub mod bgl;
pub mod laws;

/// The parts of an input, which zero bytes separate. Parts that it lacks are empty.
pub fn parts<const N: usize>(input: &str) -> [&str; N] {
    let mut parts = input.splitn(N, '\0');
    [(); N].map(|()| parts.next().unwrap_or_default())
}
