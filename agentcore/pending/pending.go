// Package pending keeps the writes to memory and skills that wait for the
// user's approval, in upstream's files, so either program can settle them.
package pending

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"hermes-acp/agentcore/config"
	"hermes-acp/internal/durable"
	"hermes-acp/internal/sidelock"
	"hermes-acp/internal/textfile"
)

const maxRecordBytes = 8 << 20

// Queue holds the waiting writes of one subsystem. P is a tool's arguments.
type Queue[P any] struct {
	Home config.Home
	// Subsystem is "memory" or "skills".
	Subsystem string
}

// Record is one waiting write.
type Record[P any] struct {
	ID        string  `json:"id"`
	Subsystem string  `json:"subsystem"`
	Action    string  `json:"action"`
	Summary   string  `json:"summary"`
	Origin    string  `json:"origin"`
	CreatedAt float64 `json:"created_at"`
	Payload   P       `json:"payload"`
}

// Staged is what a tool answers in place of writing.
type Staged struct {
	Success bool   `json:"success"`
	Staged  bool   `json:"staged"`
	ID      string `json:"pending_id"`
	Message string `json:"message"`
}

func (q Queue[P]) dir() string { return filepath.Join(q.Home.Dir, "pending", q.Subsystem) }

func (q Queue[P]) path(id string) string { return filepath.Join(q.dir(), id+".json") }

// Stage stores a write for later.
func (q Queue[P]) Stage(action, summary string, payload P) (Staged, error) {
	record := Record[P]{
		ID: uuid.NewString()[:8], Subsystem: q.Subsystem, Action: action, Summary: summary,
		Origin: "foreground", CreatedAt: float64(time.Now().UnixMicro()) / 1e6, Payload: payload,
	}
	data, err := json.MarshalIndent(record, "", "  ")
	if err == nil {
		err = os.MkdirAll(q.dir(), 0o700)
	}
	if err == nil {
		err = durable.WriteFile(q.path(record.ID), data, 0o600)
	}
	return Staged{true, true, record.ID, fmt.Sprintf("Not saved yet: it waits for approval under /%s pending.", q.Subsystem)}, err
}

// List returns the readable records, oldest first. Its error names the others.
func (q Queue[P]) List() ([]Record[P], error) {
	files, err := os.ReadDir(q.dir())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var records []Record[P]
	for _, file := range files {
		if id, ok := strings.CutSuffix(file.Name(), ".json"); ok {
			record, fault := q.read(id)
			if err = errors.Join(err, fault); fault == nil {
				records = append(records, record)
			}
		}
	}
	slices.SortStableFunc(records, func(a, b Record[P]) int { return cmp.Compare(a.CreatedAt, b.CreatedAt) })
	return records, err
}

func (q Queue[P]) read(id string) (record Record[P], err error) {
	text, err := textfile.Read(q.path(id), maxRecordBytes)
	if err != nil {
		return record, err
	}
	if err := json.Unmarshal([]byte(text), &record); err != nil {
		return record, fmt.Errorf("%s cannot be read: %w. Repair or delete it", q.path(id), err)
	}
	record.ID = id
	return record, nil
}

// Settle removes a listed record, unless decide fails. Of two editors that
// settle one record, only the first gets to decide.
func (q Queue[P]) Settle(ctx context.Context, record Record[P], decide func() error) error {
	return sidelock.With(ctx, q.dir(), func() error {
		if _, err := os.Stat(q.path(record.ID)); err != nil {
			return errors.New("It has been settled elsewhere.")
		}
		if err := decide(); err != nil {
			return err
		}
		return os.Remove(q.path(record.ID))
	})
}
