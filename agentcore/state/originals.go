package state

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hermes-acp/agentcore/llm"
	"hermes-acp/internal/durable"
)

const originalVersion = 1

// originals is a folder of the messages that a row cannot hold whole, chiefly
// those with images, whose bytes would swell upstream's search indexes. A file is
// named by its row's role, time and content, since upstream renumbers rows.
type originals string

type original struct {
	Version int          `json:"version"`
	Message *llm.Message `json:"message"`
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

func (o originals) dir(sessionID string) string { return filepath.Join(string(o), digest(sessionID)) }

func originalName(m *llm.Message, content string) string {
	return digest(fmt.Sprintf("%s %d %s", m.Role, m.Time.UnixMicro(), content)) + ".json"
}

func (o originals) save(sessionID, content string, m *llm.Message) error {
	data, err := json.Marshal(original{originalVersion, m})
	if err != nil {
		return err
	}
	dir := o.dir(sessionID)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return errors.Join(durable.WriteFile(filepath.Join(dir, originalName(m, content)), data, 0o600), durable.SyncDir(string(o)))
}

// restore puts the whole message in each of a session's rows that has one here.
func (o originals) restore(sessionID string, rows []*row) error {
	dir := o.dir(sessionID)
	files, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	for _, r := range rows {
		name := originalName(r.Message, r.Text)
		if _, found := slices.BinarySearchFunc(files, name, func(f fs.DirEntry, name string) int { return strings.Compare(f.Name(), name) }); !found {
			continue
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		// Without a usable file the row still has the text.
		var saved original
		if json.Unmarshal(data, &saved) == nil && saved.Version == originalVersion && saved.Message != nil {
			saved.Message.Time = r.Time
			r.Message = saved.Message
		}
	}
	return nil
}

func (o originals) remove(sessions []*record) (err error) {
	for _, s := range sessions {
		err = errors.Join(err, os.RemoveAll(o.dir(s.ID)))
	}
	return err
}
