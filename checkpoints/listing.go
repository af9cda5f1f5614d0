package checkpoints

import (
	"encoding/binary"
	"io/fs"
	"iter"
	"os"
)

// Reason says why a scan left a path out. Its values are stored.
type Reason uint8

// The reasons for a gap in coverage.
const (
	covered Reason = iota
	TooLarge
	Unreadable
	Special // a pipe, socket or device
	Ignored
	Private    // .git, the Hermes home or a place for credentials
	OverLimit  // the workspace is more than a scan takes on
	HomeFolder // a folder in a workspace that is, or holds, the user's home
	Damaged    // what was saved of it cannot be read back
)

// String completes "the path is …".
func (r Reason) String() string {
	return [...]string{
		"covered", "over the size limit", "unreadable", "not a regular file", "ignored", "private",
		"past the limits of a scan", "inside the home folder", "lost from the checkpoint store",
	}[min(r, Damaged)]
}

// stamp is what lstat says of a path. While it stays the same, so do the contents.
type stamp struct {
	kind               Kind
	mode               fs.FileMode
	size, mtime, ctime int64
	inode              uint64
}

// dirent is one name in a folder.
type dirent struct {
	name string
	stamp
	gap     Reason
	ignored bool
	racy    bool // it was read so soon after a write that another could leave the same stamp
	hash    digest
}

// state is Unknown for whatever the scan left out. The zero entry is absent.
func (e dirent) state() state {
	if e.gap != covered {
		return state{kind: Unknown}
	}
	return state{kind: e.kind, mode: e.mode, hash: e.hash}
}

// listing is one folder as a scan found it. Entries stay encoded, sorted by name,
// so that a large tree is a few thousand strings that can be compared and stored as they are.
type listing struct {
	gap      Reason // why the folder was not listed
	rules    string // the ignore rules that it adds, as ignore.Rules.Extend takes them
	rulesSum int64  // identifies all the rules that gave its entries their verdicts
	seal     int64  // while the folder has this seal, it has these names; 0 promises nothing
	entries  string
}

// snapshot holds the listings of one root by absolute path, and never changes once made.
// The listing at aboveRoot has the root as its one entry, if the root exists.
type snapshot map[string]listing

const aboveRoot = ""

// The encoding of an entry is its name's length, its name, and then entryTail bytes.
const (
	nameLengthBytes = 2
	entryTail       = 3 + 2 + 4*8 + len(digest{})
	ignoredFlag     = 1
	racyFlag        = 2
)

func (e *dirent) appendTo(out []byte) []byte {
	var flags byte
	if e.ignored {
		flags |= ignoredFlag
	}
	if e.racy {
		flags |= racyFlag
	}
	out = append(binary.LittleEndian.AppendUint16(out, uint16(len(e.name))), e.name...)
	out = binary.LittleEndian.AppendUint16(append(out, byte(e.kind), byte(e.gap), flags), uint16(unixMode(e.mode)))
	for _, number := range [...]uint64{uint64(e.size), uint64(e.mtime), uint64(e.ctime), e.inode} {
		out = binary.LittleEndian.AppendUint64(out, number)
	}
	return append(out, e.hash[:]...)
}

func (l listing) appendNames(names []string) []string {
	for c := l.cursor(); c.name != ""; c.advance() {
		names = append(names, c.name)
	}
	return names
}

// cursor reads encoded entries in order. Past the last one, its entry has no name.
type cursor struct {
	dirent
	rest string
}

func (l listing) cursor() cursor {
	c := cursor{rest: l.entries}
	c.advance()
	return c
}

func (c *cursor) advance() {
	c.dirent = dirent{}
	if len(c.rest) < nameLengthBytes {
		return
	}
	end := nameLengthBytes + int(c.rest[0]) + int(c.rest[1])<<8
	if len(c.rest) < end+entryTail {
		return
	}
	var tail [entryTail]byte
	copy(tail[:], c.rest[end:])
	number := func(i int) uint64 { return binary.LittleEndian.Uint64(tail[5+8*i:]) }
	c.name, c.rest = c.rest[nameLengthBytes:end], c.rest[end+entryTail:]
	c.kind, c.gap, c.ignored, c.racy = Kind(tail[0]), Reason(tail[1]), tail[2]&ignoredFlag != 0, tail[2]&racyFlag != 0
	c.mode = fileMode(uint32(binary.LittleEndian.Uint16(tail[3:])))
	c.size, c.mtime, c.ctime, c.inode = int64(number(0)), int64(number(1)), int64(number(2)), number(3)
	c.hash = digest(tail[entryTail-len(digest{}):])
}

// take returns the entry of a name, or the zero entry. Names must be asked for in order.
func (c *cursor) take(name string) (found dirent) {
	for c.name != "" && c.name < name {
		c.advance()
	}
	if c.name == name {
		found = c.dirent
		c.advance()
	}
	return found
}

// all yields every entry with its folder, in no order. An entry is valid until the next.
func (s snapshot) all() iter.Seq2[string, *dirent] {
	return func(yield func(string, *dirent) bool) {
		var c cursor
		for dir, l := range s {
			for c = l.cursor(); c.name != ""; c.advance() {
				if !yield(dir, &c.dirent) {
					return
				}
			}
		}
	}
}

// childPath is filepath.Join for parts that are known to be clean.
func childPath(dir, name string) string {
	if dir == aboveRoot || os.IsPathSeparator(dir[len(dir)-1]) {
		return dir + name
	}
	return dir + string(os.PathSeparator) + name
}
