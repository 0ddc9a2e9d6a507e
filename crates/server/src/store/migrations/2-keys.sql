-- From here on, `tables.seed` may be a key of 64 hexadecimal digits, and a rulebook may be a record
-- of version 2.

-- A table whose rulebook is of version 1 gets a migrated one when it is first opened, since how its
-- rules must be rewritten depends on its moves. This keeps the rulebook that it had.
ALTER TABLE tables ADD COLUMN migrated_from INTEGER REFERENCES rulebooks;
