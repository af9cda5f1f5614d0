package approval

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"hermes-acp/agentcore/config"
	"hermes-acp/internal/durable"
	"hermes-acp/internal/sidelock"
	"hermes-acp/internal/textfile"
)

const storeVersion = 1

// store is one project's part of permissions.json. Writers take a lock and
// replace the file whole, so readers need none.
type store struct {
	home    config.Home
	project string
}

type storeFile struct {
	Version  int                `json:"version"`
	Projects map[string]project `json:"projects"`
}

type project struct {
	Mode  Mode     `json:"mode,omitempty"`
	Rules []string `json:"rules,omitempty"`
}

func (s store) path() string { return filepath.Join(s.home.Private(), "permissions.json") }

func (s store) load() (project, error) {
	file, err := s.read()
	return file.Projects[s.project], err
}

func (s store) read() (storeFile, error) {
	data, err := os.ReadFile(s.path())
	if errors.Is(err, fs.ErrNotExist) {
		return storeFile{Version: storeVersion}, nil
	}
	var file storeFile
	if err == nil {
		err = json.Unmarshal([]byte(textfile.Text(data)), &file)
	}
	switch {
	case file.Version > storeVersion:
		return storeFile{}, fmt.Errorf("%s was written by a newer hermes-acp. Update this one to use the saved rules.", s.path())
	case err != nil:
		return storeFile{}, fmt.Errorf("The saved rules in %s cannot be read: %w. Repair or delete the file.", s.path(), err)
	}
	return file, nil
}

func (s store) update(change func(*project)) error {
	if _, err := s.home.EnsurePrivate(); err != nil {
		return err
	}
	return sidelock.With(context.Background(), s.path(), func() error { return s.rewrite(change) })
}

func (s store) rewrite(change func(*project)) error {
	file, err := s.read()
	if err != nil {
		return err
	}
	saved := file.Projects[s.project]
	change(&saved)
	if file.Projects == nil {
		file.Projects = map[string]project{}
	}
	file.Version, file.Projects[s.project] = storeVersion, saved
	data, err := json.MarshalIndent(file, "", "  ")
	if err != nil {
		return err
	}
	return durable.WriteFile(s.path(), append(data, '\n'), 0o600)
}
