-- A released migration never changes. To change the schema, add another.

-- "RULE"
PRAGMA application_id = 1381321797;

-- Rules with their player count and options, as a record that has no seed and no moves.
CREATE TABLE rulebooks (
    id INTEGER PRIMARY KEY,
    record TEXT NOT NULL UNIQUE
) STRICT;

CREATE TABLE tables (
    id INTEGER PRIMARY KEY,
    -- The token in the table's address.
    address TEXT NOT NULL UNIQUE,
    invitation TEXT NOT NULL,
    rulebook INTEGER NOT NULL REFERENCES rulebooks,
    -- JSON: the protocol's `setup`, and what the lobby said of the game then.
    origin TEXT NOT NULL,
    -- In decimal, since it has 64 bits and no sign.
    seed TEXT NOT NULL,
    clock_seconds INTEGER,
    -- The position's number, less the moves played. It grows when moves are taken back.
    skipped_positions INTEGER NOT NULL DEFAULT 0,
    -- The seat that lost on time, in a game that has no move for that.
    out_of_time INTEGER,
    next_address TEXT REFERENCES tables (address),
    created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
) STRICT;

-- A person has a name and a token, a bot a name alone, and an open seat neither.
CREATE TABLE seats (
    table_id INTEGER NOT NULL REFERENCES tables,
    seat INTEGER NOT NULL,
    name TEXT,
    token TEXT,
    PRIMARY KEY (table_id, seat)
) STRICT, WITHOUT ROWID;

CREATE TABLE moves (
    table_id INTEGER NOT NULL REFERENCES tables,
    -- From 1.
    number INTEGER NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (table_id, number)
) STRICT, WITHOUT ROWID;
