// Package checkpoints records what each turn changed, and takes it back.
package checkpoints

// Recorder collects the steps of one turn.
type Recorder struct{}
