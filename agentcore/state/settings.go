package state

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"hermes-acp/agentcore/config"
	"hermes-acp/internal/sqlitedb"
)

// JournalMode is the mode that a new state.db gets.
var JournalMode = config.Declare("database.journal_mode", "wal", "Journal of a new state.db: `wal`, or `delete` for a network mount. An existing file keeps its own.")

var (
	synchronous    = config.Declare("database.synchronous", "FULL", "SQLite's durability level for state.db: OFF, NORMAL, FULL or EXTRA.")
	autoCheckpoint = config.Declare("database.wal_autocheckpoint", 1000, "Pages in state.db's write-ahead log at which it is merged into the file.")
	journalLimit   = config.Declare("database.journal_size_limit", 64<<20, "Bytes of state.db's journal that are kept for reuse; -1 is no limit.")
)

func openFile(ctx context.Context, cfg *config.Config, path string) (*sqlitedb.DB, error) {
	mode, level := strings.ToLower(JournalMode.Get(cfg)), strings.ToUpper(synchronous.Get(cfg))
	if mode != "wal" && mode != "delete" {
		return nil, fmt.Errorf("database.journal_mode in %s must be wal or delete", cfg.Home().ConfigFile())
	}
	if level == "FALSE" { // YAML 1.1 reads a bare OFF as a boolean.
		level = "OFF"
	}
	if !slices.Contains([]string{"OFF", "NORMAL", "FULL", "EXTRA", "0", "1", "2", "3"}, level) {
		return nil, fmt.Errorf("database.synchronous in %s must be OFF, NORMAL, FULL or EXTRA", cfg.Home().ConfigFile())
	}
	if mode == "delete" || isSharedWithHost(cfg.Home().Dir) {
		stillWAL, err := sqlitedb.CreateWithoutWAL(ctx, path)
		if err != nil {
			return nil, err
		}
		if stillWAL {
			slog.Error("state.db stays in WAL mode. Stop every Hermes and run `hermes-acp sessions set-journal-mode delete`", "path", path)
		}
	}
	// The driver sorts pragmas, and this spelling comes after sqlitedb's own.
	return sqlitedb.Open(ctx, path, "synchronous="+level,
		fmt.Sprint("wal_autocheckpoint=", autoCheckpoint.Get(cfg)), fmt.Sprint("journal_size_limit=", journalLimit.Get(cfg)))
}
