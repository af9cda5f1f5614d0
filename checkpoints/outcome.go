package checkpoints

import (
	"slices"
	"time"
)

// Outcome says what a restore or a redo did, or what a restore would do.
type Outcome struct {
	// ID and Time are the restore's, also when it is being redone. ID is 0 if there is nothing to redo.
	ID    int64
	Time  time.Time
	Files []FileOutcome // in path order
	// Obstacle says why nothing at all was restored. Force would override it.
	Obstacle   string
	Attachment []byte // from Attach; set by Redo
	// Reversible is set by a Redo that overwrote conflicting changes. The next Redo brings them back.
	Reversible bool
}

// FileOutcome is the outcome for one path. Paths that need no change have none.
type FileOutcome struct {
	Path string
	// Now and Result have nil Data once the outcome holds 16 MiB. In a conflict, Result is what force would give.
	Now, Result    Content
	Added, Removed int
	Unsaved        bool   // the editor holds unsaved text for it
	ByCommand      bool   // it changed while a command ran, so a save of the user's may be part of the change
	Problem        string // why it was left alone; "" if it was restored
	Conflict       bool   // force would solve the problem
	Uncovered      bool   // its contents were never saved, so nothing can solve the problem
}

// Complete reports whether all is done that can be. Uncovered files do not count, as no retry would restore them.
func (o *Outcome) Complete() bool {
	return o.Obstacle == "" && !slices.ContainsFunc(o.Files, func(f FileOutcome) bool { return f.Problem != "" && !f.Uncovered })
}
