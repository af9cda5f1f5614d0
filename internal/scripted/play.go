package scripted

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"
)

const bytesPerToken = 4

// withDefaults fills in the ids and the usage for the request with the given size and number.
func (s Step) withDefaults(size, number int) Step {
	s.number = number
	s.Calls = slices.Clone(s.Calls)
	for i := range s.Calls {
		s.Calls[i].ID = cmp.Or(s.Calls[i].ID, fmt.Sprintf("call_%d_%d", number, i))
	}
	s.Usage = cmp.Or(s.Usage, Usage{
		Input:  size / bytesPerToken,
		Output: 1 + len(strings.Join(s.Text, ""))/bytesPerToken,
	})
	return s
}

// play writes the step as the answer to r, giving up when the client does.
func (s Step) play(w http.ResponseWriter, r *http.Request, format wire) {
	if s.Wait != nil && !await(r, s.Wait) {
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for name, value := range s.Headers {
		w.Header().Set(name, value)
	}
	w.WriteHeader(cmp.Or(s.Status, http.StatusOK))
	send(w, "")
	for i, data := range s.writes(format) {
		if s.Pause != nil && i == s.PauseAfter && !await(r, s.Pause) {
			return
		}
		if s.Delay > 0 && i > 0 && !await(r, time.After(s.Delay)) {
			return
		}
		send(w, data)
	}
	if s.Hang {
		<-r.Context().Done()
	}
	if s.Drop {
		panic(http.ErrAbortHandler)
	}
}

func (s Step) writes(format wire) []string {
	if s.Raw != nil || s.Status >= http.StatusMultipleChoices {
		return s.Raw
	}
	content, ending := format.render(s)
	if s.Hang || s.Drop {
		return content
	}
	if s.Error != "" {
		ending = format.failure(s)
	}
	return append(content, ending)
}

// send ignores errors: a client that hangs up is part of many scripts.
func send(w http.ResponseWriter, data string) {
	_, _ = io.WriteString(w, data)
	_ = http.NewResponseController(w).Flush()
}

// await reports whether signal came before the client hung up.
func await[T any](r *http.Request, signal <-chan T) bool {
	select {
	case <-signal:
		return true
	case <-r.Context().Done():
		return false
	}
}
