package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"hermes-acp/agentcore"
	"hermes-acp/agentcore/config"
	"hermes-acp/agentcore/state"
	"hermes-acp/internal/termtext"
)

func withHistory(ctx context.Context, home config.Home, use func(*state.DB) error) error {
	cfg, _ := load(home) // The history stays in reach while the settings are broken.
	db, err := state.Open(ctx, cfg)
	if err != nil {
		return err
	}
	return errors.Join(use(db), db.Close())
}

func find(ctx context.Context, db *state.DB, name string) (state.Session, error) {
	s, err := db.Find(ctx, name)
	if errors.Is(err, state.ErrNotFound) {
		err = fmt.Errorf("no single session has the title or id %q. See: hermes-acp sessions list", name)
	}
	return s, err
}

func oneLine(text string) string { return termtext.Safe(strings.Join(strings.Fields(text), " ")) }

func titleOf(s state.Session) string { return cmp.Or(oneLine(s.Title), "(untitled)") }

const timeLayout = "2006-01-02 15:04"

// ListSessions prints the most recently active sessions.
func ListSessions(ctx context.Context, home config.Home, query state.Query) error {
	return withHistory(ctx, home, func(db *state.DB) error {
		page, next, err := db.List(ctx, query)
		if err != nil {
			return err
		}
		if len(page) == 0 {
			note("There are no sessions.")
			return nil
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "ID\tLAST ACTIVE\tFROM\tMESSAGES\tTITLE")
		for _, s := range page {
			fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%s\n", oneLine(s.ID), s.Updated.Format(timeLayout), oneLine(s.Source), s.Messages, titleOf(s))
		}
		err = table.Flush()
		if next != "" {
			note("There are more: raise --limit.")
		}
		return err
	})
}

// SearchSessions prints the sessions that match, each with the best passage.
func SearchSessions(ctx context.Context, home config.Home, query state.SearchQuery) error {
	return withHistory(ctx, home, func(db *state.DB) error {
		hits, err := db.Search(ctx, query)
		if err == nil && len(hits) == 0 {
			note("No session matches.")
		}
		for _, hit := range hits {
			say("%s  %s  %s", hit.ID, hit.Updated.Format(timeLayout), titleOf(hit.Session))
			if hit.Snippet != "" {
				say("    %s", oneLine(hit.Snippet))
			}
		}
		return err
	})
}

// SessionNames returns ids and titles for shell completion.
func SessionNames(ctx context.Context, home config.Home) (names []string) {
	if _, err := os.Stat(state.Path(home)); err != nil {
		return nil
	}
	_ = withHistory(ctx, home, func(db *state.DB) error { // Completion has nowhere to show an error.
		page, _, err := db.List(ctx, state.Query{Limit: 200})
		for _, s := range page {
			if s.Title != "" {
				names = append(names, oneLine(s.Title))
			}
			names = append(names, oneLine(s.ID)+"\t"+titleOf(s))
		}
		return err
	})
	return names
}

// RenameSession gives a session a title.
func RenameSession(ctx context.Context, home config.Home, name, title string) error {
	return withHistory(ctx, home, func(db *state.DB) error {
		s, err := find(ctx, db, name)
		if err == nil {
			s.Title, err = db.SetTitle(ctx, s.ID, title)
		}
		if err == nil {
			say("Renamed %s to %s", s.ID, titleOf(s))
		}
		return err
	})
}

// DeleteSession removes a session and its checkpoints, once the user is sure.
func DeleteSession(ctx context.Context, agent *agentcore.Agent, name string, sure bool) error {
	var s state.Session
	err := withHistory(ctx, agent.Home(), func(db *state.DB) (err error) {
		s, err = find(ctx, db, name)
		return err
	})
	if err == nil && !sure && isInteractive() {
		sure, err = confirm(ctx, fmt.Sprintf("Delete %q, with %d messages and its checkpoints?", titleOf(s), s.Messages))
	}
	if err == nil && !sure {
		err = errors.New("nothing was deleted. Deleting cannot be undone; confirm it, or add --yes")
	}
	if err == nil {
		err = agent.Delete(ctx, s.ID)
	}
	if err == nil {
		say("Deleted %s", s.ID)
	}
	return err
}

// SetJournalMode converts the history's file.
func SetJournalMode(ctx context.Context, home config.Home, mode string) error {
	mode = strings.ToLower(mode)
	if err := state.SetJournalMode(ctx, home, mode); err != nil {
		return err
	}
	say("%s is in %s mode", state.Path(home), mode)
	if cfg, _ := load(home); !strings.EqualFold(state.JournalMode.Get(cfg), mode) {
		note("So that Hermes Agent keeps it so, run: hermes-acp config set database.journal_mode %s", mode)
	}
	return nil
}
