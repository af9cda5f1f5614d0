package provider

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"hermes-acp/agentcore/config"
	"hermes-acp/internal/durable"
)

const (
	catalogVersion = 1
	// A list is fresh for a day. A local server's changes whenever it is restarted.
	remoteFreshness = 24 * time.Hour
	localFreshness  = 30 * time.Second
	// failedFreshness spaces out the attempts at a list that cannot be had.
	failedFreshness = 5 * time.Minute
	listTimeout     = 15 * time.Second
)

// catalog is the list of the models at one address, kept in a file between runs.
type catalog struct {
	home config.Home
	path string
	load sync.Once
	list atomic.Pointer[modelList]

	// fetching is held for a fetch, and guards the fields below.
	fetching sync.Mutex
	failedAt time.Time
	failure  error
}

// modelList is a catalog's file. It never changes once it is in a catalog.
type modelList struct {
	Version int                `json:"version"`
	Fetched time.Time          `json:"fetched"`
	Models  map[string]listing `json:"models"`
}

var catalogs sync.Map // catalogKey to *catalog

type catalogKey struct{ home, address string }

func catalogOf(home config.Home, address string) *catalog {
	key := catalogKey{home.Dir, address}
	c, ok := catalogs.Load(key)
	if !ok {
		sum := sha256.Sum256([]byte(address))
		c, _ = catalogs.LoadOrStore(key, &catalog{home: home, path: filepath.Join(home.Private(), "models", fmt.Sprintf("%x.json", sum[:8]))})
	}
	return c.(*catalog)
}

// current returns the newest list, however old. A nil catalog has an empty one.
func (c *catalog) current() *modelList {
	if c == nil {
		return &modelList{}
	}
	c.load.Do(func() {
		var stored modelList
		if data, err := os.ReadFile(c.path); err != nil || json.Unmarshal(data, &stored) != nil || stored.Version != catalogVersion {
			stored = modelList{}
		}
		c.list.Store(&stored)
	})
	return c.list.Load()
}

// Discover fetches a provider's list of models unless the one at hand is
// fresh, and reports whether it has changed. It may take seconds.
func Discover(ctx context.Context, cfg *config.Config, provider string) (changed bool, err error) {
	m, err := anyModel(cfg, provider)
	if err != nil || m.catalog == nil || !discovers(cfg) {
		return false, err
	}
	before := m.catalog.current()
	err = m.catalog.refresh(ctx, m)
	after := m.catalog.current()
	return before != after && !reflect.DeepEqual(before.Models, after.Models), err
}

func discovers(cfg *config.Config) bool {
	return !isOff(env(cfg, "HERMES_ACP_DISCOVER_MODELS"))
}

// anyModel resolves a provider that may have no default model.
func anyModel(cfg *config.Config, provider string) (*Model, error) {
	return resolve(cfg, provider, "any", settings{})
}

func (c *catalog) refresh(ctx context.Context, m *Model) error {
	c.fetching.Lock()
	defer c.fetching.Unlock()
	freshness := remoteFreshness
	if m.isLocal() {
		freshness = localFreshness
	}
	if time.Since(c.current().Fetched).Abs() < freshness {
		return nil
	}
	if time.Since(c.failedAt) < min(freshness, failedFreshness) {
		return c.failure
	}
	limited, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	models, err := m.fetchListings(limited)
	if err != nil {
		if ctx.Err() == nil {
			c.failedAt, c.failure = time.Now(), err
		}
		return err
	}
	list := &modelList{catalogVersion, time.Now(), models}
	c.list.Store(list)
	if err := c.save(list); err != nil {
		slog.Warn("a list of models was not saved", "error", err)
	}
	return nil
}

func (c *catalog) save(list *modelList) error {
	data, err := json.Marshal(list)
	if err != nil {
		return err
	}
	if _, err := c.home.EnsurePrivate(); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(c.path), 0o700); err != nil {
		return err
	}
	return durable.WriteFile(c.path, data, 0o600)
}
