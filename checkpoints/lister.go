package checkpoints

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"hermes-acp/internal/ignore"
)

const (
	// A batch is indexed in one transaction, which an edit may have to wait for.
	maxBatchContents           = 8000
	maxBackgroundBatchContents = 1000
	progressEvery              = 200
)

// lister is one of a scan's workers.
type lister struct {
	*scan
	batch         *batch
	encoded, data []byte // reused from one folder and file to the next
}

func (l *lister) work(ctx context.Context) {
	for v, ok := l.next(); ok; v, ok = l.next() {
		found, inner, err := l.list(ctx, v)
		l.done(v.dir, found, inner, errors.Join(err, ctx.Err()))
	}
}

// list returns a folder's listing and the folders in it. Only a fault of the store is an error.
func (l *lister) list(ctx context.Context, v visit) (listing, []visit, error) {
	if v.dir == aboveRoot {
		return l.examineAll(ctx, v, noFolder(), []string{l.root})
	}
	if gap := l.admitFolder(v.dir); gap != covered {
		return listing{gap: gap}, nil, nil
	}
	f, err := openFolder(v.dir)
	if err != nil {
		return listing{gap: Unreadable}, nil, nil
	}
	defer f.Close()
	names, gap := sortedNames(f)
	if gap != covered {
		return listing{gap: gap}, nil, nil
	}
	if _, seen := l.old[v.dir]; !seen || !l.second {
		l.listed.Add(int64(len(names)))
	}
	return l.examineAll(ctx, v, f, names)
}

func sortedNames(f folder) (names []string, gap Reason) {
	for len(names) <= maxFolderEntries {
		more, err := f.Readdirnames(maxFolderEntries + 1 - len(names))
		if names = append(more, names...); errors.Is(err, io.EOF) {
			slices.Sort(names)
			return slices.Compact(names), covered
		} else if err != nil {
			return nil, Unreadable
		}
	}
	return nil, OverLimit
}

// ownRules returns the ignore rules that a folder adds. A command cannot hide its changes by
// changing them, but a folder that it made or moved is taken with the rules that it brings.
func (l *lister) ownRules(dir string, names []string) string {
	if old, seen := l.old[dir]; l.second && seen && old.gap == covered {
		return old.rules
	}
	if dir == aboveRoot {
		return ignore.Inherited(l.root)
	}
	return ignore.Own(dir, names)
}

func (l *lister) examineAll(ctx context.Context, v visit, f folder, names []string) (found listing, inner []visit, err error) {
	old, started := l.old[v.dir], time.Now()
	found.rules = l.ownRules(v.dir, names)
	rules := v.rules.Extend(found.rules)
	found.rulesSum = rules.Sum()
	var private []string
	if len(l.private) > 0 {
		private = l.private[strings.ToLower(v.dir)]
	}
	earlier := old.cursor()
	l.encoded = l.encoded[:0]
	for _, name := range names {
		e, was := dirent{name: name}, earlier.take(name)
		if e.stamp, err = f.stat(name); err != nil && isMissing(err) {
			continue
		}
		switch {
		case err != nil:
			e.kind, e.gap = Unknown, Unreadable
		case isGit(name) || slices.ContainsFunc(private, func(p string) bool { return strings.EqualFold(p, name) }):
			e.stamp, e.gap = stamp{kind: e.kind}, Private
		default:
			if was.kind == e.kind && was.gap != Private && old.rulesSum == found.rulesSum {
				e.ignored = was.ignored
			} else {
				e.ignored = v.dir != aboveRoot && rules.Ignored(childPath(v.dir, name), e.kind == Dir)
			}
			if err := l.examine(ctx, f, &e, &was, started); err != nil {
				return found, nil, err
			}
		}
		if e.kind == Dir && e.gap == covered {
			inner = append(inner, visit{childPath(v.dir, name), rules})
		}
		l.encoded = e.appendTo(l.encoded)
	}
	if found.entries = old.entries; string(l.encoded) != old.entries {
		found.entries = string(l.encoded)
	}
	return found, inner, nil
}

// examine decides whether an entry is covered, and saves its contents unless they are known.
func (l *lister) examine(ctx context.Context, f folder, e, was *dirent, started time.Time) error {
	switch {
	case !e.kind.hasData() && e.ignored:
		e.gap = Ignored
	case e.kind == Dir:
		e.size, e.ctime = 0, 0 // its own listing tells what changed in it
	case e.kind == Unknown:
		e.stamp, e.gap = stamp{kind: Unknown}, Special
	default:
		e.gap = l.admitFile(e, was)
	}
	if e.gap != covered || e.kind == Dir {
		return nil
	}
	if was.gap == covered && was.stamp == e.stamp && !was.racy && !l.reread {
		e.hash = was.hash
		return nil
	}
	data, err := l.contents(f, e)
	if err != nil {
		e.gap = Unreadable
		return nil
	}
	e.hash, e.racy = sha256.Sum256(data), isRacy(e.ctime, started)
	if n := l.read.Add(1); n%progressEvery == 0 && l.progress != nil {
		l.progress(int(n))
	}
	if e.hash == was.hash && !l.reread {
		return ctx.Err()
	}
	return l.save(ctx, e.hash, data)
}

func (l *lister) contents(f folder, e *dirent) ([]byte, error) {
	if e.kind == Link {
		target, err := os.Readlink(childPath(f.path, e.name))
		return []byte(target), err
	}
	data, err := f.read(e.name, e.size, l.data)
	if err == nil {
		l.data = data
	}
	return data, err
}

func (l *lister) save(ctx context.Context, hash digest, data []byte) error {
	maybe, err := l.stored.mayHold(ctx, l.store, hash)
	if err == nil && maybe {
		err = l.batch.put(ctx, hash, data)
	} else if err == nil {
		err = l.batch.add(hash, data)
	}
	limit := maxBatchContents
	if l.background {
		limit = maxBackgroundBatchContents
	}
	if err != nil || !l.batch.full(limit) {
		return errors.Join(err, ctx.Err())
	}
	err = l.batch.commit(ctx, nil)
	l.batch.close()
	l.batch = l.store.newBatch()
	return err
}
