//! The rows of a table.

use std::sync::Arc;

use ruleplay_core::{Seat, Seed};
use ruleplay_search::seats::Bot;
use rusqlite::{Connection, OptionalExtension, Row, params};

use super::Store;
use super::leaving::{Absence, absences};
use crate::library::Origin;
use crate::protocol::{Code, Refusal};
use crate::token::{Token, fresh_seed};

/// All of a table that outlives the server.
pub struct Saved {
    /// Given by [`Store::insert`].
    pub row: i64,
    pub address: Token,
    pub invitation: Token,
    /// A [`Rulebook::text`](crate::games::Rulebook::text).
    pub rulebook: Arc<str>,
    pub origin: Origin,
    pub seed: Seed,
    pub clock_seconds: Option<u32>,
    pub seats: Vec<Occupant>,
    pub moves: Vec<String>,
    pub skipped_positions: u64,
    pub absences: Vec<Absence>,
    pub called_off_by: Option<Seat>,
    /// As `2026-05-17T09:30:00Z`. Given by [`Store::insert`].
    pub created: String,
    pub next: Option<Token>,
}

impl Saved {
    /// Before the first move, with a fresh key and no clock.
    pub fn new(rulebook: Arc<str>, origin: Origin, seats: Vec<Occupant>) -> Saved {
        Saved {
            row: 0,
            address: Token::fresh(),
            invitation: Token::fresh(),
            rulebook,
            origin,
            seed: fresh_seed(),
            clock_seconds: None,
            seats,
            moves: Vec::new(),
            skipped_positions: 0,
            absences: Vec::new(),
            called_off_by: None,
            created: String::new(),
            next: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Occupant {
    Nobody,
    Person { name: String, token: Token },
    Bot(Bot),
}

impl Store {
    /// Stores a new table, as the one that follows the table in the row `after`.
    pub fn insert(&self, table: Saved, after: Option<i64>, most: i64) -> Result<(), Refusal> {
        let is_stored = self.call(move |db| {
            let count = "SELECT count(*) FROM tables";
            let has_room = db.query_row(count, [], |row| row.get::<_, i64>(0))? < most;
            if has_room {
                insert(db, &table)?;
                let link = "UPDATE tables SET next_address = ? WHERE id = ?";
                db.execute(link, params![table.address.to_string(), after])?;
            }
            Ok(has_room)
        })?;
        let why = "the most that it may; delete some, or start the server with another `--db`";
        let refusal = || Code::Full.because(format!("the database has {most} tables, {why}"));
        is_stored.then_some(()).ok_or_else(refusal)
    }

    pub fn find(&self, address: Token) -> Result<(), Refusal> {
        self.call(move |db| row_of(db, address))?.map(drop).ok_or_else(Refusal::of_no_table)
    }

    pub fn load(&self, address: Token) -> Result<Saved, Refusal> {
        let saved =
            self.call(move |db| row_of(db, address)?.map(|row| load(db, row)).transpose())?;
        let damaged = || Code::Storage.because("this table is damaged in the database");
        saved.ok_or_else(Refusal::of_no_table)?.ok_or_else(damaged)
    }

    pub fn set_migrated_rulebook(&self, row: i64, rulebook: Arc<str>) -> Result<(), Refusal> {
        self.call(move |db| {
            add_rulebook(db, &rulebook)?;
            let update = "UPDATE tables SET migrated_from = rulebook,
                rulebook = (SELECT id FROM rulebooks WHERE record = ?) WHERE id = ?";
            db.execute(update, params![&*rulebook, row]).map(drop)
        })
    }

    pub fn set_seat(&self, row: i64, seat: Seat, occupant: Occupant) -> Result<(), Refusal> {
        self.call(move |db| set_seat(db, row, seat, &occupant))
    }

    pub fn add_move(&self, row: i64, number: usize, name: String) -> Result<(), Refusal> {
        self.call(move |db| add_move(db, row, number, &name))
    }

    pub fn rewind(&self, row: i64, kept: usize, skipped_positions: u64) -> Result<(), Refusal> {
        self.call(move |db| {
            db.execute("DELETE FROM moves WHERE table_id = ? AND number > ?", [row, kept as i64])?;
            let update = "UPDATE tables SET skipped_positions = ? WHERE id = ?";
            db.execute(update, [skipped_positions as i64, row]).map(drop)
        })
    }
}

/// A deleted table's row may go to a new one, but never its address.
fn row_of(db: &Connection, address: Token) -> rusqlite::Result<Option<i64>> {
    let query = "SELECT id FROM tables WHERE address = ?";
    db.query_row(query, [address.to_string()], |row| row.get(0)).optional()
}

fn insert(db: &Connection, table: &Saved) -> rusqlite::Result<()> {
    add_rulebook(db, &table.rulebook)?;
    db.execute(
        "INSERT INTO tables (address, invitation, rulebook, origin, seed, clock_seconds)
         SELECT ?, ?, id, ?, ?, ? FROM rulebooks WHERE record = ?",
        params![
            table.address.to_string(),
            table.invitation.to_string(),
            serde_json::to_string(&table.origin).expect("its keys are strings"),
            table.seed.to_string(),
            table.clock_seconds,
            &*table.rulebook,
        ],
    )?;
    let row = db.last_insert_rowid();
    table.seats.iter().zip(0..).try_for_each(|(it, seat)| set_seat(db, row, seat, it))?;
    table.moves.iter().zip(1..).try_for_each(|(name, number)| add_move(db, row, number, name))
}

fn add_rulebook(db: &Connection, record: &str) -> rusqlite::Result<()> {
    db.execute("INSERT OR IGNORE INTO rulebooks (record) VALUES (?)", [record]).map(drop)
}

fn set_seat(db: &Connection, row: i64, seat: Seat, occupant: &Occupant) -> rusqlite::Result<()> {
    let (name, token) = match occupant {
        Occupant::Nobody => (None, None),
        Occupant::Person { name, token } => (Some(name.clone()), Some(token.to_string())),
        Occupant::Bot(bot) => (Some(bot.to_string()), None),
    };
    let insert = "INSERT OR REPLACE INTO seats (table_id, seat, name, token) VALUES (?, ?, ?, ?)";
    db.prepare_cached(insert)?.execute(params![row, seat as i64, name, token]).map(drop)
}

/// A commit that failed may have reached the disk all the same, so a later move can replace one.
fn add_move(db: &Connection, row: i64, number: usize, name: &str) -> rusqlite::Result<()> {
    let insert = "INSERT OR REPLACE INTO moves (table_id, number, name) VALUES (?, ?, ?)";
    db.prepare_cached(insert)?.execute(params![row, number as i64, name]).map(drop)
}

/// Damage is `None` and not an error, which would undo the other calls of the transaction.
fn load(db: &Connection, row: i64) -> rusqlite::Result<Option<Saved>> {
    let mut seats = db.prepare_cached("SELECT * FROM seats WHERE table_id = ? ORDER BY seat")?;
    let seats = seats.query_map([row], |it| Ok(occupant(it)))?;
    let seats = seats.collect::<rusqlite::Result<Option<Vec<_>>>>()?;
    let mut moves = db.prepare_cached("SELECT * FROM moves WHERE table_id = ? ORDER BY number")?;
    let moves = moves.query_map([row], |it| Ok(text(it, "name")))?;
    let moves = moves.collect::<rusqlite::Result<Option<Vec<_>>>>()?;
    let absences = absences(db, row)?;
    let query =
        "SELECT * FROM tables JOIN rulebooks ON rulebooks.id = rulebook WHERE tables.id = ?";
    let saved = |it: &Row| {
        Some(Saved {
            row,
            address: Token::parse(&text(it, "address")?)?,
            invitation: Token::parse(&text(it, "invitation")?)?,
            rulebook: text(it, "record")?.into(),
            origin: serde_json::from_str(&text(it, "origin")?).ok()?,
            seed: text(it, "seed")?.parse().ok()?,
            clock_seconds: it.get("clock_seconds").ok()?,
            seats: seats?,
            moves: moves?,
            skipped_positions: it.get::<_, i64>("skipped_positions").ok()?.try_into().ok()?,
            absences: absences?,
            called_off_by: it.get::<_, Option<u8>>("called_off_by").ok()?.map(Seat::from),
            created: text(it, "created")?.replace(' ', "T") + "Z",
            next: text(it, "next_address").and_then(|address| Token::parse(&address)),
        })
    };
    Ok(db.query_row(query, [row], |it| Ok(saved(it))).optional()?.flatten())
}

fn occupant(row: &Row) -> Option<Occupant> {
    Some(match (text(row, "name"), text(row, "token")) {
        (None, _) => Occupant::Nobody,
        (Some(name), None) => Occupant::Bot(name.parse().ok()?),
        (Some(name), Some(token)) => Occupant::Person { name, token: Token::parse(&token)? },
    })
}

fn text(row: &Row, column: &str) -> Option<String> {
    row.get(column).ok()
}
