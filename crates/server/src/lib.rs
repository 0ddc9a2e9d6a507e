//! Tables in the browser: the page, the protocol behind it, and the database that keeps the games.
//!
//! A [`connection`] turns requests into calls on a [`table`], which is plain, blocking code. Its
//! [`room`] runs that off the network's threads, and adds the bots and the clock. The [`registry`] has
//! all the rooms, the [`library`] the games on offer, and the [`store`] what must outlive a crash.
//!
//! Internal: only the `ruleplay` crate is a stable API.

mod background;
mod budget;
mod connection;
mod games;
mod guests;
mod http;
mod library;
mod limits;
mod outbox;
mod private;
mod protocol;
mod registry;
mod reports;
mod room;
mod server;
mod services;
mod store;
mod studio;
mod table;
mod task;
#[cfg(test)]
mod tests;
mod token;

pub use limits::Limits;
pub use server::{Files, Server, Settings};
pub use studio::door_of;
