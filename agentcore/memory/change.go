package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"hermes-acp/agentcore/config"
	"hermes-acp/internal/textfile"
)

const maxOperations = 100

// Operation adds, replaces or removes one entry.
type Operation struct {
	Action  string `json:"action"`
	Content string `json:"content,omitempty"`
	// OldText is any part of the entry to replace or remove.
	OldText string `json:"old_text,omitempty"`
}

// Change is the tool's arguments: one operation, or several that succeed or fail together.
type Change struct {
	Target string `json:"target"`
	Operation
	Operations []Operation `json:"operations,omitempty"`
}

func (c Change) operations() []Operation {
	if len(c.Operations) > 0 {
		return c.Operations
	}
	return []Operation{c.Operation}
}

func (c Change) file(cfg *config.Config) (File, error) {
	var targets []string
	for _, f := range Files(cfg) {
		if f.Target == cmp.Or(c.Target, "memory") {
			return f, nil
		}
		targets = append(targets, f.Target)
	}
	return File{}, fmt.Errorf("The target %q is unknown or turned off. Those in use are %q.", c.Target, targets)
}

// Preview says what the change would do to the file as it is now.
func (c Change) Preview(cfg *config.Config) (string, error) {
	f, err := c.file(cfg)
	if err != nil {
		return "", err
	}
	edit, err := f.plan(c.operations())
	return edit.String(), err
}

// Apply makes a change that the user has approved.
func (c Change) Apply(ctx context.Context, cfg *config.Config) error {
	f, err := c.file(cfg)
	if err == nil {
		_, err = f.update(ctx, c.operations())
	}
	return err
}

// edit is a file's text and entries, and the entries that it should have.
type edit struct {
	text          string
	before, after []string
}

func (e edit) changes() bool { return !slices.Equal(e.before, e.after) }

// String lists the entries that go and those that come, in full.
func (e edit) String() string {
	var lines []string
	list := func(sign string, entries, others []string) {
		for _, entry := range entries {
			if !slices.Contains(others, entry) {
				lines = append(lines, sign+strings.ReplaceAll(entry, "\n", "\n"+sign))
			}
		}
	}
	list("- ", e.before, e.after)
	list("+ ", e.after, e.before)
	return cmp.Or(strings.Join(lines, "\n"), "Nothing changes.")
}

func (f File) plan(operations []Operation) (e edit, err error) {
	if len(operations) > maxOperations {
		return e, fmt.Errorf("One call takes at most %d operations.", maxOperations)
	}
	if e.text, err = f.text(); err != nil {
		return e, err
	}
	e.before = parse(e.text)
	if err := f.checkDrift(e); err != nil {
		return edit{}, err
	}
	e.after = slices.Clone(e.before)
	for i, op := range operations {
		if e.after, err = op.apply(e.after); err != nil {
			if len(operations) > 1 {
				err = fmt.Errorf("Operation %d failed, so none was applied. %w", i+1, err)
			}
			return e, err
		}
	}
	e.after = parse(join(e.after))
	// A file that is over its limit already may always shrink.
	if size(e.after) > max(f.Limit, size(e.before)) {
		return e, fmt.Errorf("Not saved: that would take %s. Shorten or remove entries in the same call, with operations.", f.Usage(e.after))
	}
	return e, nil
}

// checkDrift refuses a file with an entry that no tool could have written:
// replacing it for the sake of one phrase would lose somebody's document.
func (f File) checkDrift(e edit) error {
	for _, entry := range e.before {
		if utf8.RuneCountInString(entry) > f.Limit {
			above, _, _ := strings.Cut(e.text, entry)
			return fmt.Errorf("%s: line %d starts an entry longer than the whole limit of %d characters, so the file was left alone. Shorten it, or divide it with lines of %s.",
				f.Path, 1+strings.Count(above, "\n"), f.Limit, mark)
		}
	}
	return nil
}

func (op Operation) apply(entries []string) ([]string, error) {
	content := strings.TrimSpace(strings.ReplaceAll(textfile.LF(op.Content), "\r", "\n"))
	if op.Action == "add" || op.Action == "replace" {
		if err := checkEntry(content); err != nil {
			return nil, err
		}
	}
	switch op.Action {
	case "add":
		if !slices.Contains(entries, content) {
			entries = append(entries, content)
		}
		return entries, nil
	case "replace", "remove":
		i, err := find(entries, strings.TrimSpace(op.OldText))
		if err != nil {
			return nil, err
		}
		if op.Action == "remove" {
			return slices.Delete(entries, i, i+1), nil
		}
		entries[i] = content
		return entries, nil
	}
	return nil, errors.New("Give an action of add, replace or remove, or a list of operations.")
}

func checkEntry(content string) error {
	if content == "" {
		return errors.New("The content is empty. To drop an entry, use remove.")
	}
	for line := range strings.Lines(content) {
		if strings.TrimSpace(line) == mark {
			return fmt.Errorf("A line of only %s divides entries. Add each entry by itself.", mark)
		}
	}
	if reason := suspicion(content); reason != "" {
		return fmt.Errorf("Not saved: the entry %s, and memory goes into every later prompt. State the plain fact.", reason)
	}
	return nil
}

func find(entries []string, part string) (int, error) {
	if part == "" {
		return 0, errors.New("Give old_text: a few words from the entry.")
	}
	// Else an entry that is part of a longer one could never be named.
	if i := slices.Index(entries, part); i >= 0 {
		return i, nil
	}
	has := func(entry string) bool { return strings.Contains(entry, part) }
	i := slices.IndexFunc(entries, has)
	if i < 0 {
		return 0, fmt.Errorf("No entry contains %q.", part)
	}
	if slices.ContainsFunc(entries[i+1:], has) {
		return 0, fmt.Errorf("Several entries contain %q. Quote more of the one that you mean.", part)
	}
	return i, nil
}
