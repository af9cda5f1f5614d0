package cron

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hermes-acp/agentcore/config"
	"hermes-acp/internal/durable"
	"hermes-acp/internal/markdown"
	"hermes-acp/internal/redact"
)

var outputsKept = config.Declare("cron.output_retention", 50, "Output files to keep for each scheduled job. 0 keeps all.")

// Outcome is what a run came to.
type Outcome struct {
	Response string
	// Refused names each call that would have needed approval.
	Refused  []string
	Warnings []string
	Failure  error
}

func (s *Store) outputPath(j *Job, started time.Time) string {
	return s.path("output", j.ID, started.Format("2006-01-02_15-04-05.md"))
}

// startTime waits for a second that no earlier run is named after.
func (s *Store) startTime(ctx context.Context, j *Job) time.Time {
	for {
		now := s.now()
		if _, err := os.Lstat(s.outputPath(j, now)); err != nil || ctx.Err() != nil {
			return now
		}
		time.Sleep(time.Until(now.Truncate(time.Second).Add(time.Second)))
	}
}

func (s *Store) saveOutput(j *Job, started time.Time, o Outcome) error {
	path := s.outputPath(j, started)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := durable.WriteFile(path, []byte(redact.Text(o.document(j, started))), 0o600); err != nil {
		return err
	}
	pruneOutput(filepath.Dir(path), outputsKept.Get(s.cfg))
	return nil
}

// pruneOutput leaves what it cannot remove to the next run.
func pruneOutput(dir string, keep int) {
	entries, _ := os.ReadDir(dir)
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return filepath.Ext(e.Name()) != ".md" })
	for ; keep > 0 && len(entries) > keep; entries = entries[1:] {
		_ = os.Remove(filepath.Join(dir, entries[0].Name()))
	}
}

// document has upstream's headings, with ours between them.
func (o Outcome) document(j *Job, started time.Time) string {
	var doc strings.Builder
	section := func(heading, body string) {
		if body != "" {
			fmt.Fprintf(&doc, "\n## %s\n\n%s\n", heading, strings.TrimSpace(body))
		}
	}
	title, failure := j.Name, ""
	if o.Failure != nil {
		title, failure = title+" (FAILED)", markdown.Fence("", o.Failure.Error())
	}
	fmt.Fprintf(&doc, "# Cron Job: %s\n\n**Job ID:** %s\n**Run Time:** %s\n**Schedule:** %s\n", title, j.ID, started.Format(time.DateTime), j.Schedule.Display)
	section("Prompt", j.Prompt)
	section("Refused, with nobody to approve", bullets(o.Refused))
	section("Warnings", bullets(o.Warnings))
	section("Response", o.Response)
	section("Error", failure)
	return doc.String()
}

func bullets(items []string) string {
	var list strings.Builder
	for _, item := range items {
		list.WriteString("- " + markdown.Code(item) + "\n")
	}
	return list.String()
}
