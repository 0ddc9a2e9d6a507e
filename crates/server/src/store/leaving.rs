//! The rows that say who has left a table, and the end of its own.

use ruleplay_core::Seat;
use ruleplay_search::Forfeit;
use ruleplay_search::seats::Bot;
use rusqlite::{Connection, Row, params};

use super::Store;
use crate::protocol::Refusal;
use crate::token::Token;

/// A person's seat that a bot plays.
#[derive(Clone, Debug, PartialEq)]
pub struct Absence {
    pub seat: Seat,
    pub bot: Bot,
    /// Without one, they may come back.
    pub forfeit: Option<Forfeit>,
    /// The moves that had been played.
    pub since: usize,
}

impl Store {
    pub fn set_absence(&self, row: i64, absence: &Absence) -> Result<(), Refusal> {
        let Absence { seat, bot, forfeit, since } = absence.clone();
        let insert = "INSERT OR REPLACE INTO absences (table_id, seat, bot, forfeit, since) VALUES (?, ?, ?, ?, ?)";
        self.call(move |db| {
            db.execute(
                insert,
                params![
                    row,
                    seat as i64,
                    bot.to_string(),
                    forfeit.map(Forfeit::as_str),
                    since as i64
                ],
            )
            .map(drop)
        })
    }

    pub fn end_absence(&self, row: i64, seat: Seat) -> Result<(), Refusal> {
        let delete = "DELETE FROM absences WHERE table_id = ? AND seat = ?";
        self.call(move |db| db.execute(delete, [row, seat as i64]).map(drop))
    }

    pub fn call_off(&self, row: i64, seat: Seat) -> Result<(), Refusal> {
        let update = "UPDATE tables SET called_off_by = ? WHERE id = ?";
        self.call(move |db| db.execute(update, [seat as i64, row]).map(drop))
    }

    /// For the holder of this token. Returns whether that was the last person to want it, so that it is gone.
    pub fn delete(&self, row: i64, holder: Token) -> Result<bool, Refusal> {
        self.call(move |db| {
            let mark = "UPDATE seats SET is_deleted = 1 WHERE table_id = ? AND token = ?";
            db.execute(mark, params![row, holder.to_string()])?;
            let others = "SELECT count(*) FROM seats WHERE table_id = ? AND token IS NOT NULL AND NOT is_deleted";
            let is_last = db.query_row(others, [row], |it| it.get::<_, i64>(0))? == 0;
            is_last.then(|| delete(db, row)).transpose().map(|done| done.is_some())
        })
    }
}

fn delete(db: &Connection, row: i64) -> rusqlite::Result<()> {
    for table in ["absences", "moves", "seats"] {
        db.execute(&format!("DELETE FROM {table} WHERE table_id = ?"), [row])?;
    }
    let unlink = "UPDATE tables SET next_address = NULL WHERE next_address = (SELECT address FROM tables WHERE id = ?)";
    db.execute(unlink, [row])?;
    let delete = "DELETE FROM tables WHERE id = ? RETURNING rulebook, migrated_from";
    let books: [Option<i64>; 2] = db.query_row(delete, [row], |it| Ok([it.get(0)?, it.get(1)?]))?;
    let unused = "DELETE FROM rulebooks WHERE id = ?1
        AND NOT EXISTS (SELECT 1 FROM tables WHERE rulebook = ?1 OR migrated_from = ?1)";
    books.into_iter().try_for_each(|book| db.execute(unused, [book]).map(drop))
}

/// `None` if one is damaged.
pub(super) fn absences(db: &Connection, row: i64) -> rusqlite::Result<Option<Vec<Absence>>> {
    let absence = |it: &Row| {
        let forfeit = match it.get::<_, Option<String>>("forfeit").ok()? {
            Some(code) => Some(Forfeit::ALL.into_iter().find(|it| it.as_str() == code)?),
            None => None,
        };
        Some(Absence {
            seat: it.get::<_, u8>("seat").ok()?.into(),
            bot: it.get::<_, String>("bot").ok()?.parse().ok()?,
            forfeit,
            since: it.get::<_, u32>("since").ok()? as usize,
        })
    };
    let mut query = db.prepare_cached("SELECT * FROM absences WHERE table_id = ? ORDER BY id")?;
    query.query_map([row], |it| Ok(absence(it)))?.collect()
}
