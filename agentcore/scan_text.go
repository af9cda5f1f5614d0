package agentcore

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"hermes-acp/agentcore/approval"
	"hermes-acp/agentcore/event"
	"hermes-acp/checkpoints"
)

const (
	// maxScanNames keeps a note brief, since the model reads it after every command.
	maxScanNames = 10
	// scanPatience is how long a command waits for its scan before that is shown.
	scanPatience = 500 * time.Millisecond
)

// scanFindings is what to show of the changes made while something ran.
type scanFindings struct {
	diffs []event.Diff
	// notes are for both the user and the model.
	notes []string
}

func (s *Session) describeScan(ctx context.Context, report *checkpoints.Report) (found scanFindings) {
	var created, changed, deleted []string
	for _, change := range report.Changes {
		switch {
		case change.Created:
			created = append(created, change.Path)
		case change.Deleted:
			deleted = append(deleted, change.Path)
		default:
			changed = append(changed, change.Path)
		}
	}
	for i, paths := range [][]string{created, changed, deleted} {
		if len(paths) > 0 {
			found.notes = append(found.notes, [...]string{"Created", "Changed", "Deleted"}[i]+": "+s.scanNames(paths))
		}
	}
	if len(report.Gaps) > 0 {
		found.notes = append(found.notes, "Changed, but not covered by checkpoints: "+s.gapsText(report.Gaps))
	}
	found.diffs = s.scanDiffs(ctx, report.Changes)
	return found
}

// scanDiffs leaves out ignored files, which are mostly build products or secrets,
// and whatever has the very contents of a secret file that changed.
func (s *Session) scanDiffs(ctx context.Context, changes []checkpoints.CommandChange) (diffs []event.Diff) {
	secrets := slices.DeleteFunc(slices.Clone(changes), func(c checkpoints.CommandChange) bool { return !approval.Unreadable(s.agent.home, c.Path) })
	budget, tries := maxDiffBytes, maxListedPaths
	for _, change := range changes {
		if change.Binary || change.Ignored || slices.ContainsFunc(secrets, change.SharesContents) {
			continue
		}
		if tries--; tries < 0 {
			break
		}
		before, after, err := change.Contents(ctx)
		if diff, ok := s.textDiff(change.Path, before, after); err == nil && ok && len(diff.Old)+len(diff.New) <= budget {
			budget -= len(diff.Old) + len(diff.New)
			diffs = append(diffs, diff)
		}
	}
	return diffs
}

// announceGaps tells of each kind of gap once in a session, before the command that it could matter to.
func (s *Session) announceGaps(gaps []checkpoints.Gap) {
	fresh, told := map[checkpoints.Reason]bool{}, &stateOf[*scanState](s).told
	gaps = slices.DeleteFunc(gaps, func(gap checkpoints.Gap) bool {
		if _, decided := fresh[gap.Reason]; !decided {
			_, known := told.LoadOrStore(gap.Reason, true)
			fresh[gap.Reason] = !known
		}
		return !fresh[gap.Reason]
	})
	switch {
	case fresh[checkpoints.OverLimit] || fresh[checkpoints.HomeFolder]:
		s.warn("Checkpoints cover only part of this workspace, so a rollback cannot undo what commands do to %s. "+
			"Edits by the file tools are always covered. Open a smaller folder, or list large ones in .gitignore.", s.gapsText(gaps))
	case len(gaps) > 0:
		s.inform("A rollback cannot undo what commands do to %s.", s.gapsText(gaps))
	}
}

func (s *Session) gapsText(gaps []checkpoints.Gap) string {
	paths := map[checkpoints.Reason][]string{}
	for _, gap := range gaps {
		paths[gap.Reason] = append(paths[gap.Reason], gap.Path)
	}
	var parts []string
	for _, reason := range slices.Sorted(maps.Keys(paths)) {
		parts = append(parts, fmt.Sprintf("%s (%s)", s.scanNames(paths[reason]), reason))
	}
	return strings.Join(parts, "; ")
}

func (s *Session) scanNames(paths []string) string {
	if more := len(paths) - maxScanNames; more > 0 {
		return fmt.Sprintf("%s and %d more", s.listPaths(paths[:maxScanNames]), more)
	}
	return s.listPaths(paths)
}

// scanProgress shows a wait for a scan, once it has gone on for long enough to notice.
type scanProgress struct {
	files          atomic.Int64
	stopping, done chan struct{}
}

func startScanProgress(status func(string)) *scanProgress {
	p := &scanProgress{stopping: make(chan struct{}), done: make(chan struct{})}
	go func() {
		defer close(p.done)
		for shown := false; ; shown = true {
			select {
			case <-time.After(scanPatience):
				status(p.text())
			case <-p.stopping:
				if shown {
					status("")
				}
				return
			}
		}
	}()
	return p
}

func (p *scanProgress) text() string {
	const waiting = "Saving a checkpoint of the workspace first"
	if files := p.files.Load(); files > 0 {
		return fmt.Sprintf("%s: %s read…", waiting, count(int(files), "file"))
	}
	return waiting + "…"
}

func (p *scanProgress) count(files int) { p.files.Store(int64(files)) }

func (p *scanProgress) stop() {
	close(p.stopping)
	<-p.done
}
