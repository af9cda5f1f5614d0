-- docs/checkpoint-format.md explains these tables.

CREATE TABLE pending (
    path      TEXT NOT NULL,
    branch    TEXT NOT NULL,
    -- 0 for the live entry; else the restore that set this one aside.
    parked_by INTEGER NOT NULL,
    head      TEXT NOT NULL,
    since     INTEGER NOT NULL,
    time      INTEGER NOT NULL,
    base_kind INTEGER NOT NULL,
    base_mode INTEGER NOT NULL,
    base_hash BLOB,
    seen_kind INTEGER NOT NULL,
    seen_mode INTEGER NOT NULL,
    seen_hash BLOB,
    PRIMARY KEY (parked_by, path, branch)
) WITHOUT ROWID;

CREATE TABLE review_cursor (step INTEGER NOT NULL);
INSERT INTO review_cursor VALUES (0);

CREATE INDEX steps_by_path ON steps (path);

CREATE TABLE pruned (
    session TEXT PRIMARY KEY,
    until   INTEGER NOT NULL
) WITHOUT ROWID;
