//go:build race

package acptest

import "time"

const (
	raceEnabled = true
	// patience is longer here: the race detector slows a 20 MB prompt to about a minute.
	patience = 4 * time.Minute
)
