package provider

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"hermes-acp/agentcore/config"
	"hermes-acp/internal/textfile"
)

// authFile is what is read of upstream's auth.json.
type authFile struct {
	Active    string                 `json:"active_provider"`
	Pool      map[string][]poolEntry `json:"credential_pool"`
	Providers struct {
		Codex struct {
			Tokens struct {
				Access string `json:"access_token"`
			} `json:"tokens"`
		} `json:"openai-codex"`
	} `json:"providers"`

	readAt fs.FileInfo
}

type poolEntry struct {
	Type     string `json:"auth_type"`
	Priority int    `json:"priority"`
	Source   string `json:"source"`
	Token    string `json:"access_token"`
	BaseURL  string `json:"base_url"`
	Status   string `json:"last_status"`
}

var authCache sync.Map // path to *authFile

// authFiles returns the profile's file and then the root's, as far as they exist.
func authFiles(home config.Home) (files []*authFile) {
	for _, dir := range slices.Compact([]string{home.Dir, cmp.Or(home.Root, home.Dir)}) {
		if file := readAuth(filepath.Join(dir, "auth.json")); file != nil {
			files = append(files, file)
		}
	}
	return files
}

// readAuth needs no lock, as the file is only ever replaced whole.
func readAuth(path string) *authFile {
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	if cached, ok := authCache.Load(path); ok {
		if file := cached.(*authFile); os.SameFile(file.readAt, info) && file.readAt.ModTime().Equal(info.ModTime()) && file.readAt.Size() == info.Size() {
			return file
		}
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	file := &authFile{readAt: info}
	_ = json.Unmarshal([]byte(textfile.Text(data)), file) // upstream too takes a broken file for an empty one
	authCache.Store(path, file)
	return file
}

// pooledKeys returns the API keys that `hermes auth add` stored for a provider
// at an address, best first.
func pooledKeys(home config.Home, provider, address string) (keys []string) {
	for _, file := range authFiles(home) {
		entries := slices.SortedStableFunc(slices.Values(file.Pool[provider]), func(a, b poolEntry) int { return cmp.Compare(a.Priority, b.Priority) })
		var tired []string
		for _, entry := range entries {
			// A copy of a variable or setting must not outlive its removal.
			copied := startsWith(entry.Source, "env:", "config:", "model_config")
			switch key := strings.TrimSpace(entry.Token); {
			case key == "", copied, entry.Type == "oauth", entry.Status == "dead", entry.BaseURL != "" && !sameOrigin(entry.BaseURL, address):
			case entry.Status == "exhausted":
				tired = append(tired, key)
			default:
				keys = append(keys, key)
			}
		}
		if keys = append(keys, tired...); keys != nil {
			break
		}
	}
	return keys
}

// usePool takes a key from the pool if there is none yet, and the rest as spares.
func (s *settings) usePool(cfg *config.Config) {
	for _, key := range pooledKeys(cfg.Home(), s.provider, s.baseURL) {
		if s.apiKey == "" {
			s.apiKey, s.keySource = key, "auth.json"
		} else if key != s.apiKey {
			s.spareKeys = append(s.spareKeys, key)
		}
	}
}
