//! What one server will take on. `docs/reference/limits.md` states each figure.

use std::time::Duration;

/// The limits that tests must be able to reach.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub connections: usize,
    pub connections_per_table: usize,
    /// Tables in memory. One that nobody is at gives way to another.
    pub open_tables: usize,
    pub stored_tables: i64,
    pub moves_per_table: usize,
    /// Of those, what one address may have.
    pub connections_per_guest: usize,
    pub open_tables_per_guest: usize,
    pub daily_tables_per_guest: u32,
    /// A connection with more than this still to receive is dropped.
    pub backlog_bytes: usize,
    /// From when its move is due, until a bot plays the best that it has found.
    pub bot_patience: Duration,
    /// What a bot may think for, however long it has waited for a thread.
    pub bot_grace: Duration,
    /// The least that a bot's move takes, so that people can follow it.
    pub bot_pause: Duration,
    /// What bots and the clock allow for a move's beats, as a share of their length.
    pub beat_allowance: f32,
    /// How long a table waits for a person who is away, and for one who is not, until the others
    /// may seat a bot.
    pub away_time: Duration,
    pub idle_time: Duration,
    /// A connection that answers no ping for this long has gone.
    pub silence: Duration,
    pub hint_time: Duration,
    pub gif_time: Duration,
    /// For a report's games, again for its training, and again for its studies.
    pub report_time: Duration,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            connections: 10_000,
            connections_per_table: 200,
            open_tables: 5_000,
            stored_tables: 100_000,
            moves_per_table: 20_000,
            connections_per_guest: 2_500,
            open_tables_per_guest: 1_250,
            daily_tables_per_guest: 5_000,
            backlog_bytes: 4 << 20,
            bot_patience: Duration::from_secs(10),
            bot_grace: Duration::from_secs(1),
            bot_pause: Duration::from_millis(450),
            beat_allowance: 1.0,
            away_time: Duration::from_secs(15),
            idle_time: Duration::from_secs(180),
            silence: Duration::from_secs(60),
            hint_time: Duration::from_secs(15),
            gif_time: Duration::from_secs(60),
            report_time: Duration::from_secs(120),
        }
    }
}

/// Two decks of the greatest size fit.
pub const MESSAGE_BYTES: usize = 512 << 10;
/// A key that is held down repeats about 30 times a second.
pub const REQUESTS_PER_SECOND: u32 = 50;
pub const REQUESTS_AT_ONCE: u32 = 200;
/// A table stays in memory this long after the last connection has left.
pub const LINGER: Duration = Duration::from_secs(120);

pub const NAME_CHARACTERS: usize = 40;
pub const CLOCK_SECONDS: u32 = 86_400;
/// A log reaches back this many moves.
pub const LOGGED_MOVES: usize = 200;
pub const LOGGED_EVENTS_PER_MOVE: usize = 200;

/// Of one move, as JSON. The rest are left out.
pub const BEAT_BYTES: usize = 1 << 20;

/// Connections that are not WebSockets. One more waits until there is room.
pub const PLAIN_CONNECTIONS: usize = 4_096;
/// One address gets this part of those, and of the threads for each kind of work.
pub const GUEST_SHARE: usize = 4;

/// Plays for a person who has gone.
pub const STAND_IN: &str = "skilled:medium";
pub const BOT_TIME: Duration = Duration::from_secs(5);
pub const BOT_ITERATIONS: u32 = 10_000;
pub const BOT_DEPTH: u8 = 4;
pub const REPORTS_KEPT: usize = 16;

/// Of the given folders, all together.
pub const FILES: usize = 1_000;
pub const FOLDER_DEPTH: usize = 4;

/// The most levels of one set that the lobby lists.
pub const LEVELS_OF_A_SET: usize = 1_000;
