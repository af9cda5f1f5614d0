package tui

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"hermes-acp/agentcore/config"
	"hermes-acp/internal/durable"
	"hermes-acp/internal/redact"
)

const (
	historyVersion = 1
	keptEntries    = 1000
	longestEntry   = 16 << 10
)

// history is what the user has typed, oldest first.
type history struct {
	home    config.Home
	entries []string
	// back is how far the user has gone up, and unsent the draft that they left.
	back   int
	unsent string
}

// historyEntry is one line of the file.
type historyEntry struct {
	Version int    `json:"version"`
	Text    string `json:"text"`
}

func (h *history) path() string { return filepath.Join(h.home.Private(), "chat-history.jsonl") }

func loadHistory(home config.Home) history {
	h := history{home: home}
	data, _ := os.ReadFile(h.path()) // A fault is reported when the next entry cannot be added.
	lines := slices.Collect(bytes.Lines(data))
	kept := lines[max(0, len(lines)-keptEntries):]
	for _, line := range kept {
		var entry historyEntry
		if json.Unmarshal(line, &entry) == nil && entry.Version == historyVersion {
			h.entries = append(h.entries, entry.Text)
		}
	}
	if len(lines) > 2*keptEntries {
		_ = durable.WriteFile(h.path(), bytes.Join(kept, nil), 0o600) // The next start tries again.
	}
	return h
}

// add keeps an entry. One that is huge or holds a secret stays out of the file.
func (h *history) add(text string) error {
	if h.back = 0; text == "" || len(h.entries) > 0 && h.entries[len(h.entries)-1] == text {
		return nil
	}
	h.entries = append(h.entries, text)
	if len(text) > longestEntry || redact.Text(text) != text {
		return nil
	}
	if _, err := h.home.EnsurePrivate(); err != nil {
		return err
	}
	file, err := os.OpenFile(h.path(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(historyEntry{historyVersion, text}), file.Close())
}

// step replaces the draft with an older entry, or a newer one.
func (h *history) step(draft *editor, older bool) {
	if h.back == 0 {
		h.unsent = draft.text
	}
	switch {
	case older && h.back < len(h.entries):
		h.back++
	case !older && h.back > 0:
		h.back--
	default:
		return
	}
	if h.back == 0 {
		draft.set(h.unsent)
	} else {
		draft.set(h.entries[len(h.entries)-h.back])
	}
}
