package gitdir

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"strings"
)

const (
	// maxSymbolicDepth is git's own limit on refs that point at refs.
	maxSymbolicDepth = 5
	// maxLogBytes bounds how much of a reflog's end is read.
	maxLogBytes = 4 << 20
)

// Head returns the current branch, "" if detached, and its commit, "" if it has none yet.
func (f Folders) Head() (branch, commit string) {
	head := strings.TrimSpace(ReadText(filepath.Join(f.Own, "HEAD")))
	ref, symbolic := strings.CutPrefix(head, "ref: ")
	if !symbolic {
		return "", head
	}
	return strings.TrimPrefix(ref, "refs/heads/"), f.Resolve(ref)
}

// Resolve returns the commit of a shared ref such as refs/stash, or "".
func (f Folders) Resolve(ref string) string {
	for range maxSymbolicDepth {
		if !filepath.IsLocal(ref) {
			return ""
		}
		value := strings.TrimSpace(ReadText(filepath.Join(f.Common, ref)))
		if value == "" {
			return f.packed(ref)
		}
		var symbolic bool
		if ref, symbolic = strings.CutPrefix(value, "ref: "); !symbolic {
			return value
		}
	}
	return ""
}

func (f Folders) packed(ref string) string {
	file, _ := openRegular(filepath.Join(f.Common, "packed-refs"))
	if file == nil {
		return ""
	}
	defer file.Close()
	for lines := bufio.NewScanner(file); lines.Scan(); {
		line := lines.Bytes()
		if at := len(line) - len(ref) - 1; at > 0 && line[at] == ' ' && string(line[at+1:]) == ref {
			return string(line[:at])
		}
	}
	return ""
}

// LogSize is a mark in HEAD's reflog, for OnlyCommitted.
func (f Folders) LogSize() int64 {
	info, err := os.Stat(filepath.Join(f.Own, "logs", "HEAD"))
	if err != nil {
		return 0
	}
	return info.Size()
}

// OnlyCommitted reports whether the reflog since mark shows HEAD going from
// one commit to another by `git commit` alone. With no log to show it, it did not.
func (f Folders) OnlyCommitted(mark int64, from, to string) bool {
	file, size := openRegular(filepath.Join(f.Own, "logs", "HEAD"))
	if file == nil {
		return from == to
	}
	defer file.Close()
	if size < mark || size-mark > maxLogBytes {
		return from == to
	}
	log, _ := io.ReadAll(io.NewSectionReader(file, mark, size-mark))
	return from == to || onlyCommits(string(log), to)
}

// onlyCommits reads lines of the form "OLD NEW WHO WHEN\tMESSAGE".
func onlyCommits(log, to string) bool {
	last := ""
	for line := range strings.Lines(log) {
		fields, message, _ := strings.Cut(line, "\t")
		ids := strings.SplitN(fields, " ", 3)
		if len(ids) < 3 {
			return false
		}
		committed := strings.HasPrefix(message, "commit") && !strings.HasPrefix(message, "commit (merge)")
		if last = ids[1]; !committed && ids[0] != ids[1] {
			return false
		}
	}
	return last == to
}

func openRegular(path string) (*os.File, int64) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, 0
	}
	file, _ := os.Open(path)
	return file, info.Size()
}
