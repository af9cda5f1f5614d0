package terminal

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"hermes-acp/agentcore/tools/capture"
)

const (
	maxPatterns     = 16
	maxPatternBytes = 200
	// A pattern is reported at most maxMatches times, and matchPause apart.
	maxMatches = 3
	matchPause = 15 * time.Second
	// longestLine is how much of an unfinished line is kept, and of a matching one shown.
	longestLine = 1000
)

func checkPatterns(patterns []string) error {
	unusable := func(p string) bool { return p == "" || len(p) > maxPatternBytes || strings.Contains(p, "\n") }
	if len(patterns) > maxPatterns || slices.ContainsFunc(patterns, unusable) {
		return fmt.Errorf("watch_patterns takes up to %d texts, each one line of 1 to %d bytes.", maxPatterns, maxPatternBytes)
	}
	return nil
}

// watcher looks for texts in a stream of output, wherever that is split.
type watcher struct {
	patterns []watched
	found    func(line string)
	// unfinished is the line that the last write ended in.
	unfinished []byte
}

type watched struct {
	text    string
	matches int
	last    time.Time
}

func newWatcher(patterns []string, found func(line string)) *watcher {
	w := &watcher{found: found}
	for _, text := range patterns {
		w.patterns = append(w.patterns, watched{text: text})
	}
	return w
}

func (w *watcher) Write(p []byte) (int, error) {
	if len(w.patterns) == 0 {
		return len(p), nil
	}
	raw := slices.Concat(w.unfinished, p)
	w.unfinished = raw[max(bytes.LastIndexByte(raw, '\n')+1, len(raw)-longestLine):]
	text := capture.Plain(raw, len(raw))
	for i := range w.patterns {
		pattern := &w.patterns[i]
		before, after, found := strings.Cut(text, pattern.text)
		if !found || time.Since(pattern.last) < matchPause {
			continue
		}
		pattern.matches, pattern.last = pattern.matches+1, time.Now()
		after, _, _ = strings.Cut(after, "\n")
		w.unfinished = nil
		w.found(capture.Plain([]byte(before[strings.LastIndexByte(before, '\n')+1:]+pattern.text+after), longestLine))
	}
	w.patterns = slices.DeleteFunc(w.patterns, func(pattern watched) bool { return pattern.matches == maxMatches })
	return len(p), nil
}
