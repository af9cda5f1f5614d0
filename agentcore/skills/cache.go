package skills

import (
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"sync"

	"hermes-acp/agentcore/config"
	"hermes-acp/internal/durable"
)

const (
	cacheVersion = 1
	// worthCaching is the number of skills whose parsing costs more than storing the result.
	worthCaching = 20
)

// cache spares a home's walks all but a stat of each folder and SKILL.md,
// within a process and from one to the next.
type cache struct {
	mu      sync.Mutex
	Version int
	Folders map[string]folder
}

var caches sync.Map // config.Home to *cache

func scanCached(home config.Home, roots []string) Catalog {
	shared, _ := caches.LoadOrStore(home, &cache{})
	c, path := shared.(*cache), filepath.Join(home.Private(), "skills-cache.json")
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.Folders == nil {
		if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, c) != nil || c.Version != cacheVersion {
			c.Folders = nil
		}
	}
	w := walkRoots(roots, c.Folders)
	c.Version, c.Folders = cacheVersion, w.seen
	if w.learned >= worthCaching {
		if err := c.save(home, path); err != nil {
			slog.Warn("the list of skills was not cached", "cause", err)
		}
	}
	return w.Catalog
}

func (c *cache) save(home config.Home, path string) error {
	data, err := json.Marshal(c)
	if err != nil {
		return err
	}
	if _, err := home.EnsurePrivate(); err != nil {
		return err
	}
	return durable.WriteFile(path, data, 0o600)
}
