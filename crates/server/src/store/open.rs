//! Opens the database and brings its schema up to date. A file that is not ours is left untouched.

use std::fs::OpenOptions;
use std::path::Path;
use std::time::Duration;

use ruleplay_core::Diagnostic;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use rusqlite_migration::{M, Migrations};

use crate::private::keep_private;

const MIGRATIONS: &[M] = &[
    M::up(include_str!("migrations/1-tables.sql")),
    M::up(include_str!("migrations/2-keys.sql")),
    M::up(include_str!("migrations/3-absences.sql")),
];
const APPLICATION_ID: i64 = i32::from_be_bytes(*b"RULE") as i64;

/// A server that was just stopped may take a moment to let go.
const WAIT_FOR_LOCK: Duration = Duration::from_secs(1);

pub fn open(path: &Path) -> Result<Connection, Diagnostic> {
    let refusal = |why: String| {
        Diagnostic::error(None, format!("cannot keep tables in `{}`: {why}", path.display()))
            .hint("`--db FILE` names another file")
    };
    let explain = |error: rusqlite::Error| {
        refusal(match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy) => "another `ruleplay serve` is using it".to_owned(),
            Some(ErrorCode::NotADatabase) => "it is not a database".to_owned(),
            _ => error.to_string(),
        })
    };
    create_privately(path).map_err(|error| refusal(error.to_string()))?;
    // SQLite gives `:memory:` a meaning of its own, but not a full path.
    let full_path = std::path::absolute(path).map_err(|error| refusal(error.to_string()))?;
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let mut connection = Connection::open_with_flags(full_path, flags).map_err(explain)?;
    connection.busy_timeout(WAIT_FOR_LOCK).map_err(explain)?;
    // Tables live in memory, so two servers on one file would tell different stories.
    connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE").map_err(explain)?;

    let number = |query| connection.query_row(query, [], |row| row.get::<_, i64>(0));
    let is_empty = number("SELECT count(*) FROM sqlite_schema").map_err(explain)? == 0;
    if !is_empty && number("PRAGMA application_id").map_err(explain)? != APPLICATION_ID {
        return Err(refusal("it is another program's database".to_owned()));
    }
    let (version, newest) = (number("PRAGMA user_version").map_err(explain)?, MIGRATIONS.len());
    if version > newest as i64 {
        return Err(refusal(format!(
            "it is of version {version}, from a newer Ruleplay, and this one reads up to {newest}"
        )));
    }
    // Without `fullfsync`, macOS leaves a flush in the drive's cache. Other systems ignore it.
    let durable = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
                   PRAGMA foreign_keys = ON; BEGIN EXCLUSIVE; COMMIT";
    connection.execute_batch(durable).map_err(explain)?;
    let mut log = path.as_os_str().to_owned();
    log.push("-wal");
    keep_private(path)
        .and(keep_private(log.as_ref()))
        .map_err(|error| refusal(error.to_string()))?;
    let migrated = Migrations::from_slice(MIGRATIONS).to_latest(&mut connection);
    migrated.map_err(|error| refusal(error.to_string()))?;
    Ok(connection)
}

/// The file holds seeds and tokens, so it is for its owner alone.
fn create_privately(path: &Path) -> std::io::Result<()> {
    // Closing any handle on a file gives up the locks that this process has on it.
    if path.is_file() {
        return Ok(());
    }
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(false).open(path).map(drop)
}

#[cfg(test)]
mod tests {
    /// SQLite passes over a pragma that it does not know, without a word.
    #[test]
    fn every_commit_is_flushed_and_checked() {
        let folder = tempfile::tempdir().unwrap();
        let database = super::open(&folder.path().join("tables.db")).unwrap();
        let setting = |name| database.pragma_query_value(None, name, |row| row.get(0)).unwrap();
        let settings: [i64; 3] = ["synchronous", "fullfsync", "foreign_keys"].map(setting);
        assert_eq!(settings, [2, 1, 1]);
    }
}
