-- The seats of people that a bot plays for now, or to the end. The rows are in the order of their ids.
CREATE TABLE absences (
    id INTEGER PRIMARY KEY,
    table_id INTEGER NOT NULL REFERENCES tables,
    seat INTEGER NOT NULL,
    bot TEXT NOT NULL,
    -- `resign` or `timeout`, if the person has lost by leaving.
    forfeit TEXT,
    -- The moves that had been played.
    since INTEGER NOT NULL,
    UNIQUE (table_id, seat)
) STRICT;

INSERT INTO absences (table_id, seat, bot, forfeit, since)
SELECT id, out_of_time, 'random', 'timeout', (SELECT count(*) FROM moves WHERE table_id = tables.id)
FROM tables WHERE out_of_time IS NOT NULL;

ALTER TABLE tables DROP COLUMN out_of_time;

-- The seat that ended the game with no result.
ALTER TABLE tables ADD COLUMN called_off_by INTEGER;

-- A table goes when all its people have deleted it.
ALTER TABLE seats ADD COLUMN is_deleted INTEGER NOT NULL DEFAULT 0;

CREATE INDEX tables_by_next_address ON tables (next_address);
CREATE INDEX tables_by_rulebook ON tables (rulebook);
CREATE INDEX tables_by_old_rulebook ON tables (migrated_from);
