package checkpoints

import "slices"

// undo takes one step back from now. If that would lose a change made since the step,
// clean is false and result is what force would give.
func undo(before, after, now state) (result state, clean bool) {
	result = before
	if now.kind == before.kind && now.kind == after.kind && now.mode != after.mode {
		result.mode = now.mode // a chmod since the step is the user's
	}
	// Finding before means that the write never landed, or has been taken back already.
	return result, now.matches(after) || now.matches(before)
}

// undoAll takes the steps of one path back, newest first.
func undoAll(steps []step, now state) (result state, clean bool) {
	result, clean = now, true
	for _, s := range slices.Backward(steps) {
		var ok bool
		result, ok = undo(s.before, s.after, result)
		clean = clean && ok
	}
	return result, clean || result.matches(now)
}
