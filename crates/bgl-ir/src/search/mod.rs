//! The queries that have to search: for sets, melds and routes.

mod melds;
mod routes;
mod subsets;

pub use melds::deadwood;
pub use routes::Routes;
pub use subsets::Subsets;
