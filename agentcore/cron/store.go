// Package cron keeps and runs scheduled jobs, in the files that upstream uses.
package cron

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows and bare containers have no zone files. It is unpacked only on use.

	"hermes-acp/agentcore/config"
	"hermes-acp/internal/durable"
	"hermes-acp/internal/sidelock"
	"hermes-acp/internal/textfile"
)

const maxFileBytes = 16 << 20

var zoneName = config.Declare("timezone", "", "Time zone of schedules, such as Europe/Paris. By default, the system's. `HERMES_TIMEZONE` overrides it.")

// Store is the jobs of one home. It holds nothing open.
type Store struct {
	cfg  *config.Config
	zone *time.Location
}

// Open returns the store of a configuration's home.
func Open(cfg *config.Config) (*Store, error) {
	name := cmp.Or(strings.TrimSpace(cfg.Env("HERMES_TIMEZONE")), strings.TrimSpace(zoneName.Get(cfg)), "Local")
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, fmt.Errorf("%q is not a time zone. Set timezone in config.yaml, or HERMES_TIMEZONE, to a name such as Europe/Paris", name)
	}
	return &Store{cfg, zone}, nil
}

func (s *Store) now() time.Time { return time.Now().In(s.zone) }

func (s *Store) path(names ...string) string {
	return filepath.Join(s.cfg.Home().Dir, "cron", filepath.Join(names...))
}

// file is jobs.json.
type file struct {
	jobs []*Job
	top  map[string]json.RawMessage
}

func (s *Store) load() (*file, error) {
	path, f := s.path("jobs.json"), &file{top: map[string]json.RawMessage{}}
	text, err := textfile.Read(path, maxFileBytes)
	if err == nil {
		err = f.parse(text)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s cannot be read, and was left as it is: %w. Repair it, or move it away", path, err)
	}
	return f, nil
}

func (f *file) parse(text string) error {
	switch trimmed := strings.TrimSpace(text); {
	case trimmed == "":
		return nil
	case trimmed[0] == '[':
		text = `{"jobs":` + text + "}"
	}
	var entries []map[string]json.RawMessage
	err := json.Unmarshal([]byte(text), &f.top)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", 1+strings.Count(text[:syntax.Offset], "\n"), err)
	}
	if list := f.top["jobs"]; list != nil {
		err = json.Unmarshal(list, &entries)
	}
	if err != nil || f.top == nil || slices.ContainsFunc(entries, func(e map[string]json.RawMessage) bool { return e == nil }) {
		return errors.New(`it must hold {"jobs": [...]}, with an object for each job`)
	}
	for _, entry := range entries {
		f.jobs = append(f.jobs, readJob(entry))
	}
	return nil
}

func (f *file) encodeJobs() json.RawMessage {
	entries := make([]map[string]json.RawMessage, len(f.jobs))
	for i, j := range f.jobs {
		entries[i] = j.stored
	}
	return encode(entries)
}

// update saves what change does to the jobs. Upstream waits for the lock only
// so long and then writes regardless, so change must not wait for anything.
func (s *Store) update(ctx context.Context, change func(*file) error) error {
	return sidelock.With(ctx, s.path(".jobs"), func() error {
		f, err := s.load()
		if err != nil {
			return err
		}
		before := f.encodeJobs()
		if err := change(f); err != nil {
			return err
		}
		if f.top["jobs"] = f.encodeJobs(); bytes.Equal(f.top["jobs"], before) {
			return nil
		}
		f.top["updated_at"] = encode(stamp(s.now()))
		data := encode(f.top)
		if len(data) > maxFileBytes {
			return fmt.Errorf("jobs.json would pass %d MB. Remove some jobs", maxFileBytes>>20)
		}
		return durable.WriteThrough(s.path("jobs.json"), data, 0o600)
	})
}

// Jobs returns every job, paused ones too.
func (s *Store) Jobs() ([]*Job, error) {
	f, err := s.load()
	if err != nil {
		return nil, err
	}
	return f.jobs, nil
}

func (f *file) byID(id string) *Job {
	if i := slices.IndexFunc(f.jobs, func(j *Job) bool { return j.ID == id }); i >= 0 {
		return f.jobs[i]
	}
	return nil
}

// find returns the job with an id, or the only one with that name.
func (f *file) find(ref string) (*Job, error) {
	if ref == "" {
		return nil, errors.New("say which job, by its id or name")
	}
	if j := f.byID(ref); j != nil {
		return j, nil
	}
	named := slices.DeleteFunc(slices.Clone(f.jobs), func(j *Job) bool { return !strings.EqualFold(j.Name, ref) })
	switch len(named) {
	case 0:
		return nil, fmt.Errorf("no job has the id or name %q. List the jobs to see theirs", ref)
	case 1:
		return named[0], nil
	}
	return nil, fmt.Errorf("%d jobs are named %q. List the jobs, and use an id", len(named), ref)
}

func (f *file) remove(job *Job) {
	f.jobs = slices.DeleteFunc(f.jobs, func(j *Job) bool { return j == job })
}
