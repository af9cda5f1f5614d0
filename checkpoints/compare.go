package checkpoints

import (
	"slices"
	"strings"
)

// Gap is a path that scans do not cover.
type Gap struct {
	Path   string
	Reason Reason
}

// discrepancy is a path that two snapshots disagree on.
type discrepancy struct {
	path          string
	before, after dirent
}

// comparison collects what changed from one snapshot to another, folders before what they hold.
type comparison struct {
	before, after snapshot
	found         []discrepancy
	// departed identifies what has gone without ever having been saved.
	departed map[identity]Reason
}

// identity is what a rename leaves of a stamp.
type identity struct {
	kind  Kind
	mtime int64
	inode uint64
}

func (s stamp) identity() identity { return identity{s.kind, s.mtime, s.inode} }

func compare(before, after snapshot) []discrepancy {
	c := &comparison{before: before, after: after, departed: map[identity]Reason{}}
	if _, ok := before[aboveRoot]; !ok {
		return nil
	}
	c.folder(aboveRoot, before[aboveRoot], after[aboveRoot])
	return c.withoutArrivals()
}

func (c *comparison) folder(dir string, before, after listing) {
	old := before.cursor()
	if before.entries == after.entries {
		for ; old.name != ""; old.advance() {
			if old.kind == Dir {
				c.descend(childPath(dir, old.name), old.dirent, old.dirent)
			}
		}
		return
	}
	for now := after.cursor(); old.name != "" || now.name != ""; {
		name := old.name
		if name == "" || now.name != "" && now.name < name {
			name = now.name
		}
		if was, is := old.take(name), now.take(name); was != is || is.kind == Dir {
			c.descend(childPath(dir, name), was, is)
		}
	}
}

// descend goes below a path only if both sides know what is there: a folder that was listed, or nothing.
func (c *comparison) descend(path string, before, after dirent) {
	oldInner, oldKnown := c.before.below(path, &before)
	newInner, newKnown := c.after.below(path, &after)
	if differs(&before, &after) {
		c.found = append(c.found, discrepancy{path, before, after})
		if before.gap != covered && before.mtime != 0 && before.identity() != after.identity() {
			c.departed[before.identity()] = before.gap
		}
	}
	if oldKnown && newKnown && (before.kind == Dir || after.kind == Dir) {
		c.folder(path, oldInner, newInner)
	}
}

// below returns what lies under an entry, and gives it the gap of a folder that could not be listed.
func (s snapshot) below(path string, e *dirent) (inner listing, known bool) {
	if e.kind != Dir {
		return listing{}, e.kind != Unknown || e.gap != Unreadable
	}
	if e.gap == covered {
		var ok bool
		if inner, ok = s[path]; !ok {
			inner.gap = Damaged
		}
		e.gap = inner.gap
	}
	return inner, e.gap == covered
}

// differs goes by the stamps where contents are not known.
func differs(before, after *dirent) bool {
	if before.gap == covered && after.gap == covered {
		return before.state() != after.state()
	}
	lostSight := before.gap == covered
	return lostSight || before.identity() != after.identity() || before.mode != after.mode || before.kind != Dir && before.size != after.size
}

// withoutArrivals leaves uncovered whatever was renamed from a path that was not covered.
// It only looks new, and a rollback that removed it could not put it back under its old name.
func (c *comparison) withoutArrivals() []discrepancy {
	kept, inside := c.found[:0], "\x00"
	for _, d := range c.found {
		if strings.HasPrefix(d.path, inside) {
			continue
		}
		if reason, ok := c.departed[d.after.identity()]; ok && d.before.kind == Absent && d.after.gap == covered {
			d.after.gap, inside = reason, childPath(d.path, "")
		}
		kept = append(kept, d)
	}
	return kept
}

// gap says why a difference cannot be undone, if so.
func (d *discrepancy) gap() Reason {
	if d.before.gap != covered {
		return d.before.gap
	}
	return d.after.gap
}

// worthAStep leaves out what a rollback could neither act on nor usefully name, such as build folders.
func (d *discrepancy) worthAStep() bool {
	known := func(e *dirent) bool { return e.gap == covered && e.kind != Absent }
	return d.gap() == TooLarge || known(&d.before) || known(&d.after)
}

// survey returns what a snapshot leaves out, and the folders in it that have a repository.
// Ignored files and .git go without saying.
func (s snapshot) survey() (gaps []Gap, repositories []string) {
	for dir, l := range s {
		if l.gap != covered {
			gaps = append(gaps, Gap{dir, l.gap})
		}
	}
	for dir, e := range s.all() {
		switch {
		case e.gap == covered, e.gap == Ignored && e.kind != Dir:
		case isGit(e.name):
			repositories = append(repositories, dir)
		default:
			gaps = append(gaps, Gap{childPath(dir, e.name), e.gap})
		}
	}
	slices.SortFunc(gaps, func(a, b Gap) int { return strings.Compare(a.Path, b.Path) })
	return gaps, repositories
}
