// Package capture collects a process's output as plain text of bounded size.
package capture

import (
	"bytes"
	"fmt"
	"slices"
	"sync"
	"time"
)

const (
	liveBytes = 4 << 10
	liveEvery = 50 * time.Millisecond
)

// Buffer keeps the start and the end of a command's output in bounded memory.
type Buffer struct {
	limit   int
	changed chan struct{}

	mu      sync.Mutex
	escapes escapeFilter
	// head is the first part of the output; tail ends with the last byte.
	head, tail []byte
	total      int
}

// New returns a buffer that keeps about limit bytes.
func New(limit int) *Buffer {
	return &Buffer{limit: max(limit, 200), changed: make(chan struct{}, 1)}
}

// headSize leaves more room for the end, where errors and summaries are.
func (c *Buffer) headSize() int { return c.limit * 2 / 5 }

func (c *Buffer) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if keep := max(c.limit, liveBytes); len(c.tail)/2 > keep {
		c.tail = slices.Delete(c.tail, 0, len(c.tail)-keep)
	}
	before := len(c.tail)
	c.tail = c.escapes.appendText(c.tail, p)
	text := c.tail[before:]
	c.head = append(c.head, text[:min(len(text), c.headSize()-len(c.head))]...)
	c.total += len(text)
	if len(text) > 0 {
		select {
		case c.changed <- struct{}{}:
		default:
		}
	}
	return len(p), nil
}

// Extract returns the output, or its start and end if it is over the limit.
func (c *Buffer) Extract() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.total <= c.limit {
		return plainText(c.tail)
	}
	const roomForMark = 80
	head, tail := c.head, lastLines(c.tail, c.limit-len(c.head)-roomForMark)
	if end := bytes.LastIndexByte(head, '\n'); end > len(head)/2 {
		head = head[:end+1]
	}
	return fmt.Sprintf("%s\n[... output cut: %d of %d bytes left out ...]\n%s",
		plainText(head), c.total-len(head)-len(tail), c.total, plainText(tail))
}

// lastLines returns at most size bytes, from the start of a line if one is near.
func lastLines(text []byte, size int) []byte {
	if len(text) <= size {
		return text
	}
	text = text[len(text)-size:]
	return text[bytes.IndexByte(text[:size/2], '\n')+1:]
}

// ShowLive passes the end of the output to show as it changes, until stop.
func (c *Buffer) ShowLive(show func(string)) (stop func()) {
	done := make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		for show != nil {
			select {
			case <-c.changed:
				show(c.live())
			case <-done:
				return
			}
			select {
			case <-time.After(liveEvery):
			case <-done:
				return
			}
		}
	})
	return func() {
		close(done)
		running.Wait()
	}
}

func (c *Buffer) live() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return plainText(lastLines(c.tail, liveBytes))
}
