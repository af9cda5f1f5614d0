package event

// ToolCall is the whole state of a call's card. The first with an ID announces
// it, and later ones replace it.
type ToolCall struct {
	ID     string
	Name   string
	Kind   ToolKind
	Status ToolStatus
	Card
}

// Card is what a tool shows of a call.
type Card struct {
	// Title is one line of plain text.
	Title     string
	Locations []Location
	Diffs     []Diff
	// Command is the full command line or program, if the call runs one.
	Command string
	// Output is plain text: a command's output, a summary or an error.
	Output string
}

// Location is an absolute path and a line counted from 1, or 0 for none.
type Location struct {
	Path string
	Line int
}

// Diff is a file's text before and after a change.
type Diff struct {
	Path             string
	Old, New         string
	Created, Deleted bool
}

// ToolKind picks a card's icon.
type ToolKind string

// The kinds of tool.
const (
	KindRead    ToolKind = "read"
	KindEdit    ToolKind = "edit"
	KindSearch  ToolKind = "search"
	KindExecute ToolKind = "execute"
	KindThink   ToolKind = "think"
	KindFetch   ToolKind = "fetch"
	KindOther   ToolKind = "other"
)

// ToolStatus is how far a call has come.
type ToolStatus string

// The states of a call, in order.
const (
	Pending   ToolStatus = "pending"
	Running   ToolStatus = "in_progress"
	Completed ToolStatus = "completed"
	Failed    ToolStatus = "failed"
)
