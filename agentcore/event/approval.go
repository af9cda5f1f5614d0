package event

import "errors"

// Approval asks whether a call may go ahead.
type Approval struct {
	Call ToolCall
	// Reason says why this one asks, when that is not plain from the call.
	Reason  string
	Options []Option
}

// Option is one way to answer an Approval.
type Option struct {
	ID, Label string
	Kind      OptionKind
}

// OptionKind says what choosing an Option does.
type OptionKind string

// The kinds of option.
const (
	AllowOnce   OptionKind = "allow_once"
	AllowAlways OptionKind = "allow_always"
	RejectOnce  OptionKind = "reject_once"
)

// Answer is the user's reply to an Approval.
type Answer struct {
	OptionID string
	// Reason, given with a rejection, goes to the model.
	Reason string
	// Alteration, given with an approval, is done in place of the call.
	Alteration *Alteration
}

// Alteration is the user's own version of a call.
type Alteration struct {
	Command string
	// Texts maps the path of a Diff to the text to write in place of its New.
	Texts map[string]string
}

// ErrNobodyToAsk is how an unattended front end answers every question.
var ErrNobodyToAsk = errors.New("nobody is there to approve it")
