package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"time"

	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/llm"
	"hermes-acp/agentcore/state"
)

// exported is one line of an export.
type exported struct {
	Version  int            `json:"version"`
	ID       string         `json:"id"`
	Title    string         `json:"title"`
	Source   string         `json:"source"`
	Cwd      string         `json:"cwd"`
	Model    string         `json:"model"`
	Started  time.Time      `json:"started"`
	Messages []*llm.Message `json:"messages"`
}

// ExportSessions writes one session, or all if name is empty, as JSON lines to a new file or to "-".
func ExportSessions(ctx context.Context, home config.Home, name, path string) error {
	return withHistory(ctx, home, func(db *state.DB) (err error) {
		sessions := make([]state.Session, 1)
		if name != "" {
			sessions[0], err = find(ctx, db, name)
		} else {
			sessions, _, err = db.List(ctx, state.Query{Limit: math.MaxInt32})
		}
		if err != nil {
			return err
		}
		if path == "-" {
			return export(ctx, db, sessions, os.Stdout)
		}
		out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return fmt.Errorf("%w. Name a new file in a folder that exists", err)
		}
		if err := errors.Join(export(ctx, db, sessions, out), out.Sync(), out.Close()); err != nil {
			return errors.Join(err, os.Remove(path))
		}
		say("Sessions written to %s: %d", path, len(sessions))
		return nil
	})
}

func export(ctx context.Context, db *state.DB, sessions []state.Session, out *os.File) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for _, s := range sessions {
		messages, err := db.Transcript(ctx, s.ID)
		if err == nil {
			err = encoder.Encode(exported{1, s.ID, s.Title, s.Source, s.Cwd, s.Model, s.Started, messages})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
