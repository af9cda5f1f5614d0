package checkpoints

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"hermes-acp/internal/linediff"
)

// dropCommitted accepts the hunks that a repository's head already has. Without
// git, or if it fails, they stay pending.
func (l *ledger) dropCommitted(ctx context.Context, repo repo, entries []*entry) {
	paths := make([]string, len(entries))
	for i, e := range entries {
		paths[i], e.head = e.path, repo.head
	}
	_ = readCommitted(ctx, repo, paths, l.store.maxFileBytes, func(i int, committed Content) {
		e, head := entries[i], decodeText(committed)
		l.acceptCommitted(ctx, e, head)
		// The user may have altered a hunk and then committed it.
		if now, err := readContent(e.path, l.store.maxFileBytes); err == nil && !e.settled() && !now.state().matches(e.seen) {
			followed := *e
			if _, err := l.follow(ctx, &followed, now); err == nil && l.acceptCommitted(ctx, &followed, head) {
				*e = followed
			}
		}
	})
}

// acceptCommitted reports whether head has any of the entry's hunks.
func (l *ledger) acceptCommitted(ctx context.Context, e *entry, head text) bool {
	base, seen, err := e.texts(ctx, l.load)
	switch {
	case err != nil:
		return false
	case head.Kind == seen.Kind && slices.Equal(head.Data, seen.Data),
		seen.Kind == Link && slices.Equal(head.Data, seen.Data):
		e.base = e.seen
		return true
	case head.Kind != File || seen.Kind != File || !head.isText || !seen.isText || !base.isText:
		return false
	case base.Kind == Absent:
		return l.set(ctx, e, seen.withLines(head.linesFor(seen)), seen.Content) == nil
	}
	uncommitted := linediff.Compare(head.keys, seen.keys)
	committed := slices.DeleteFunc(linediff.Compare(base.keys, seen.keys), func(hunk linediff.Edit) bool {
		return slices.ContainsFunc(uncommitted, func(u linediff.Edit) bool { return u.NewStart <= hunk.NewEnd && hunk.NewStart <= u.NewEnd })
	})
	return len(committed) > 0 && l.set(ctx, e, base.withLines(linediff.Apply(base.lines, seen.linesFor(base), committed)), seen.Content) == nil
}

// readCommitted hands over what a repository's head holds at each path.
func readCommitted(ctx context.Context, repo repo, paths []string, limit int64, found func(int, Content)) error {
	if repo.head == "" {
		return nil
	}
	var names strings.Builder
	for _, path := range paths {
		relative, err := filepath.Rel(repo.root, path)
		if err != nil || strings.ContainsAny(relative, "\r\n") {
			relative = "" // names the tree, which is passed over
		}
		fmt.Fprintf(&names, "%s:%s\n", repo.head, filepath.ToSlash(relative))
	}
	// cat-file runs no hook or filter, and with no protocol allowed it cannot fetch.
	git := exec.CommandContext(ctx, "git", "-c", "core.fsmonitor=false", "-c", "safe.bareRepository=explicit", "cat-file", "--batch")
	git.Dir, git.Stdin = repo.root, strings.NewReader(names.String())
	git.Env = append(slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "GIT_") }),
		"GIT_ALLOW_PROTOCOL=", "GIT_NO_LAZY_FETCH=1")
	output, err := git.StdoutPipe()
	if err != nil {
		return err
	}
	if err := git.Start(); err != nil {
		return err
	}
	for i, reader := 0, bufio.NewReader(output); i < len(paths) && err == nil; i++ {
		var content Content
		if content, err = readObject(reader, limit); err == nil {
			found(i, content)
		}
	}
	output.Close()
	return git.Wait()
}

// readObject reads one answer of `git cat-file --batch`.
func readObject(reader *bufio.Reader, limit int64) (Content, error) {
	header, err := reader.ReadString('\n')
	if err != nil || strings.HasSuffix(header, " missing\n") {
		return Content{}, err
	}
	var id, kind string
	var size int64
	if _, err := fmt.Sscan(header, &id, &kind, &size); err != nil {
		return Content{}, err
	}
	if kind != "blob" || size > limit {
		_, err = io.CopyN(io.Discard, reader, size+1)
		return Content{Kind: Unknown}, err
	}
	data := make([]byte, size+1)
	_, err = io.ReadFull(reader, data)
	return Content{Kind: File, Data: data[:size]}, err
}
