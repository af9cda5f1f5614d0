-- docs/checkpoint-format.md explains these tables.

CREATE TABLE blobs (
    hash   BLOB PRIMARY KEY,
    pack   TEXT NOT NULL,
    start  INTEGER NOT NULL,
    length INTEGER NOT NULL,
    size   INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE turns (
    seq      INTEGER PRIMARY KEY,
    id       TEXT NOT NULL UNIQUE,
    session  TEXT NOT NULL,
    position INTEGER NOT NULL,
    hash     TEXT NOT NULL,
    prompt   TEXT NOT NULL,
    time     INTEGER NOT NULL,
    roots    TEXT NOT NULL,
    detached INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX turns_by_session ON turns (session);

CREATE TABLE restores (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    session    TEXT NOT NULL,
    time       INTEGER NOT NULL,
    kind       INTEGER NOT NULL,
    redone     INTEGER NOT NULL DEFAULT 0,
    attachment BLOB
);
CREATE INDEX restores_by_session ON restores (session);

CREATE TABLE steps (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    turn        TEXT REFERENCES turns (id) ON DELETE CASCADE,
    restore     INTEGER REFERENCES restores (id) ON DELETE CASCADE,
    path        TEXT NOT NULL,
    before_kind INTEGER NOT NULL,
    before_mode INTEGER NOT NULL,
    before_hash BLOB,
    after_kind  INTEGER NOT NULL,
    after_mode  INTEGER NOT NULL,
    after_hash  BLOB,
    shadow_hash BLOB,
    added       INTEGER NOT NULL,
    removed     INTEGER NOT NULL,
    is_binary   INTEGER NOT NULL,
    approved    INTEGER NOT NULL,
    undone_by   INTEGER,
    repo_root   TEXT NOT NULL,
    repo_branch TEXT NOT NULL,
    repo_head   TEXT NOT NULL,
    command     INTEGER NOT NULL,
    ignored     INTEGER NOT NULL,
    moved       INTEGER NOT NULL,
    shared      INTEGER NOT NULL,
    CHECK ((turn IS NULL) <> (restore IS NULL))
);
CREATE INDEX steps_by_turn ON steps (turn) WHERE turn IS NOT NULL;
CREATE INDEX steps_by_restore ON steps (restore) WHERE restore IS NOT NULL;
CREATE INDEX steps_by_undoer ON steps (undone_by, path) WHERE undone_by IS NOT NULL;

CREATE TABLE baselines (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    root       TEXT NOT NULL UNIQUE,
    generation INTEGER NOT NULL,
    used       INTEGER NOT NULL,
    packs      BLOB NOT NULL,
    suspect    INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE folders (
    baseline  INTEGER NOT NULL REFERENCES baselines (id) ON DELETE CASCADE,
    path      TEXT NOT NULL,
    born      INTEGER NOT NULL,
    died      INTEGER,
    gap       INTEGER NOT NULL,
    rules     TEXT NOT NULL,
    rules_sum INTEGER NOT NULL,
    seal      INTEGER NOT NULL,
    entries   BLOB
);
CREATE INDEX folders_by_path ON folders (baseline, path);
CREATE INDEX dead_folders ON folders (died) WHERE died IS NOT NULL;

CREATE TABLE commands (
    name      TEXT PRIMARY KEY,
    session   TEXT NOT NULL,
    turn      TEXT NOT NULL,
    scope     TEXT NOT NULL,
    last_step INTEGER NOT NULL,
    last_save INTEGER NOT NULL
);

CREATE TABLE command_roots (
    command    TEXT NOT NULL REFERENCES commands (name) ON DELETE CASCADE,
    baseline   INTEGER NOT NULL REFERENCES baselines (id),
    generation INTEGER NOT NULL,
    repos      TEXT NOT NULL
);

CREATE TABLE saves (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    path      TEXT NOT NULL,
    kind      INTEGER NOT NULL,
    mode      INTEGER NOT NULL,
    hash      BLOB,
    last_step INTEGER NOT NULL
);

CREATE TABLE notes (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    session TEXT NOT NULL,
    text    TEXT NOT NULL
);
