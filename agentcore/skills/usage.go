package skills

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"path/filepath"
	"strings"
	"time"

	"hermes-acp/agentcore/config"
	"hermes-acp/internal/durable"
	"hermes-acp/internal/sidelock"
	"hermes-acp/internal/textfile"
)

const (
	maxUsageBytes = 16 << 20
	// isoTime is the form that Python's fromisoformat reads in every version.
	isoTime = "2006-01-02T15:04:05.000000-07:00"
)

// usage is upstream's .usage.json, by skill. Its curator archives what looks
// idle there. Records stay untyped so that fields we do not know survive.
type usage map[string]any

// activity names the fields that one kind of event moves.
type activity struct{ count, last string }

var (
	used    = activity{"use_count", "last_used_at"}
	viewed  = activity{"view_count", "last_viewed_at"}
	patched = activity{"patch_count", "last_patched_at"}
)

func usagePath(home config.Home) string { return filepath.Join(homeDir(home), ".usage.json") }

func readUsage(home config.Home) (all usage, err error) {
	text, err := textfile.Read(usagePath(home), maxUsageBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if strings.TrimSpace(text) != "" {
		if err := json.Unmarshal([]byte(text), &all); err != nil {
			return nil, fmt.Errorf("%s cannot be read: %w. Repair or delete it", usagePath(home), err)
		}
	}
	if all == nil {
		all = usage{}
	}
	return all, nil
}

// updateUsage never fails the work that it counts.
func updateUsage(ctx context.Context, home config.Home, change func(usage)) {
	err := sidelock.With(ctx, usagePath(home), func() error {
		all, err := readUsage(home)
		if err != nil {
			return err
		}
		change(all)
		data, err := json.MarshalIndent(all, "", "  ")
		if err != nil {
			return err
		}
		return durable.WriteThrough(usagePath(home), data, 0o600)
	})
	if err != nil {
		slog.Warn("the use of a skill was not recorded", "cause", err)
	}
}

// record counts activities. It leaves created_by empty, as upstream does for a
// skill made in conversation: "agent" would let the curator archive it.
func record(ctx context.Context, home config.Home, name string, activities ...activity) {
	now := time.Now().UTC().Format(isoTime)
	updateUsage(ctx, home, func(all usage) {
		fields, ok := all[name].(map[string]any)
		if !ok {
			fields = map[string]any{"created_by": nil, "created_at": now, "state": "active", "pinned": false, "archived_at": nil}
			for _, a := range []activity{used, viewed, patched} {
				fields[a.count], fields[a.last] = 0, nil
			}
			all[name] = fields
		}
		for _, a := range activities {
			count, _ := fields[a.count].(float64)
			fields[a.count], fields[a.last] = count+1, now
		}
	})
}

func (u usage) pinned(name string) bool {
	fields, _ := u[name].(map[string]any)
	return fields["pinned"] == true
}
