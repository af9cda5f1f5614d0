package checkpoints

import "sync"

// maxSummaries is above the number of files that anyone reviews.
const maxSummaries = 50_000

// summaryCache spares a list the diff of every file that has not moved since the last.
type summaryCache struct {
	mu     sync.Mutex
	byPath map[string]summary
}

type summary struct {
	of   [3]state // base, seen and now
	file PendingFile
}

func (c *summaryCache) get(e entry, now state) (PendingFile, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	cached, ok := c.byPath[e.path]
	return cached.file, ok && cached.of == [3]state{e.base, e.seen, now}
}

func (c *summaryCache) put(e entry, now state, file PendingFile) PendingFile {
	file.Base, file.Text, file.Hunks = "", "", nil
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byPath == nil || len(c.byPath) >= maxSummaries {
		c.byPath = map[string]summary{}
	}
	c.byPath[e.path] = summary{[3]state{e.base, e.seen, now}, file}
	return file
}
