//go:build unix

package browser

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os"
)

// keeper gives the browser our pipes as the descriptors that it expects, and
// removes the profile when it ends, which it does even if this process is killed.
const keeper = `profile=$1; shift
trap 'kill -s KILL $! 2>/dev/null' TERM
exec 3<&0 4>&1 </dev/null >&2
"$@" &
exec 3<&- 4>&-
wait $! || wait
rm -rf "$profile" || { sleep 0.2; rm -rf "$profile"; }`

// profileParent is short, because Chromium dies if its socket's path passes about 100 bytes.
func profileParent() string {
	if len(os.TempDir()) > 40 {
		return "/tmp"
	}
	return os.TempDir()
}

func usualPlaces() []string {
	return []string{
		"/Applications/Chromium.app/Contents/MacOS/Chromium",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
		"/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
	}
}

// commandLine asks for pipes, since any user of the machine could connect to a port.
func commandLine(profile, program string, flags []string) []string {
	return append([]string{"/bin/sh", "-c", keeper, "hermes-browser", profile, program, "--remote-debugging-pipe"}, flags...)
}

func (p *process) connect(context.Context) (wire, error) {
	limit := &io.LimitedReader{R: p.Output}
	return pipes{p.Input, limit, bufio.NewReader(limit)}, nil
}

// pipes carries messages that each end in a zero byte.
type pipes struct {
	io.WriteCloser
	limit  *io.LimitedReader
	reader *bufio.Reader
}

func (p pipes) read() ([]byte, error) {
	p.limit.N = maxMessageBytes
	data, err := p.reader.ReadBytes(0)
	return bytes.TrimSuffix(data, []byte{0}), err
}

func (p pipes) write(data []byte) error {
	_, err := p.Write(append(data, 0))
	return err
}
