//go:build !race

package acptest

import "time"

const (
	raceEnabled = false
	// patience bounds every wait. It is generous because only a failing test uses it up.
	patience = time.Minute
)
