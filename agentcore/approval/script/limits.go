package script

import (
	"errors"
	"io"
	"runtime"
)

const (
	// maxBytes bounds a command together with the scripts nested in it.
	maxBytes = 512 << 10
	// maxDepth bounds wrappers inside wrappers, as in `sudo env sh -c`.
	maxDepth = 16
	// maxLevels bounds the syntax tree, in which each && of a chain takes two.
	maxLevels = 2000
	// maxFrames bounds the call stack while parsing.
	maxFrames = 10_000
)

var errTooDeep = errors.New("it is nested too deeply")

// shallowReader fails once its caller has recursed too far. The shell parser
// has no such limit, and a stack overflow would end the whole server.
type shallowReader struct{ io.Reader }

func (r shallowReader) Read(p []byte) (int, error) {
	var frame [1]uintptr
	if runtime.Callers(maxFrames, frame[:]) > 0 {
		return 0, errTooDeep
	}
	return r.Reader.Read(p)
}
