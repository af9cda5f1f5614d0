package shell

import (
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

const (
	// grace is the time between asking processes to end and killing them.
	grace = time.Second
	// lateOutput is how long children such as `>(tee log)` get to finish.
	lateOutput = 100 * time.Millisecond
	fenceLimit = 2 * time.Second
	pollEvery  = 10 * time.Millisecond
)

// launch is everything that starting a process takes.
type launch struct {
	argv   []string
	dir    string
	env    []string
	input  *os.File
	output io.Writer
	// files become descriptors 3 and up.
	files []*os.File
	// terminal gives the process a terminal in place of input.
	terminal bool
	// typed, if set, is sent to the process in place of input, until it is closed.
	typed <-chan string
	// mark, if set, is the value of markVariable.
	mark     string
	watchdog *watchdog
}

// job is a process and all that it starts.
type job struct {
	// owner ends when the job's processes must.
	owner context.Context
	tree  *tree
	code  int

	// A background process may hold the pipe open for ever, so the end of the
	// command's output is marked by writing fence into it.
	pipe  *os.File
	fence []byte

	exited, fenced, drained, finished chan struct{}
}

// startJob starts a process. The caller must call both wait and supervise.
func startJob(owner context.Context, l launch) (*job, error) {
	cmd := &exec.Cmd{Path: l.argv[0], Args: l.argv, Dir: l.dir, Env: l.env, ExtraFiles: l.files}
	ends, err := l.connect(cmd)
	if err != nil {
		return nil, err
	}
	defer ends.closeTheirInput()
	reader, writer := ends.reader, ends.writer
	if l.mark != "" {
		cmd.Env = append(cmd.Env, markVariable+"="+l.mark)
	}
	tree, err := startTree(cmd, l.mark, l.watchdog)
	if err != nil {
		reader.Close()
		writer.Close()
		ends.endInput()
		return nil, err
	}
	j := &job{
		owner: owner, tree: tree, pipe: writer, fence: []byte("\x00" + rand.Text()),
		exited: make(chan struct{}), fenced: make(chan struct{}), drained: make(chan struct{}), finished: make(chan struct{}),
	}
	if l.typed != nil {
		go ends.feed(l.typed, j.finished)
	}
	go func() {
		j.code = tree.waitForLeader()
		close(j.exited)
	}()
	go func() {
		CopyUntil(l.output, reader, j.fence)
		close(j.fenced)
		// Reading on keeps a background process from blocking on a full pipe.
		_, _ = io.Copy(io.Discard, reader)
		reader.Close()
		close(j.drained)
	}()
	return j, nil
}

// wait returns the first process's exit code, once its output has been copied.
func (j *job) wait(ctx context.Context) (code int, err error) {
	select {
	case <-j.exited:
		code = j.code
		awaitFalse(lateOutput, j.tree.running)
	case <-ctx.Done():
		err = context.Cause(ctx)
	case <-j.owner.Done():
	}
	if err == nil {
		err = context.Cause(j.owner)
	}
	if err != nil {
		j.tree.end()
	}
	go func() { // A terminal blocks this while its output is suspended.
		_, _ = j.pipe.Write(j.fence) // if this fails, closing the pipe ends the copy
		j.pipe.Close()
	}()
	select {
	case <-j.fenced:
	case <-time.After(fenceLimit):
	}
	close(j.finished)
	return code, err
}

// supervise returns when the job's last process has gone or been ended.
func (j *job) supervise() {
	defer j.tree.release()
	<-j.finished
	for wake := j.drained; wake != nil || j.tree.running(); {
		select {
		case <-wake:
			wake = nil
		case <-time.After(time.Second):
		case <-j.owner.Done():
			j.tree.end()
			return
		}
	}
}

// awaitFalse polls a condition, and reports whether it stopped holding in time.
func awaitFalse(limit time.Duration, holds func() bool) bool {
	for deadline := time.Now().Add(limit); holds(); time.Sleep(pollEvery) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

var copyBuffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// CopyUntil copies what comes before fence, whose first byte is not repeated in it.
// It returns what it has read beyond that.
func CopyUntil(w io.Writer, r io.Reader, fence []byte) (rest []byte, found bool) {
	buffer := copyBuffers.Get().(*[32 << 10]byte)
	defer copyBuffers.Put(buffer)
	for held := 0; ; {
		n, err := r.Read(buffer[held:])
		data, rest, found := bytes.Cut(buffer[:held+n], fence)
		if found || err != nil {
			_, _ = w.Write(data)
			return bytes.Clone(rest), found
		}
		sure := bytes.LastIndexByte(data, fence[0])
		if sure < 0 || !bytes.HasPrefix(fence, data[sure:]) {
			sure = len(data)
		}
		_, _ = w.Write(data[:sure])
		held = copy(buffer[:], data[sure:])
	}
}
