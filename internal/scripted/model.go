// Package scripted is a language model that follows a script: an HTTP server on
// loopback that answers each request with the next step and records what it was sent.
// Like a real provider, it refuses a history that is not valid.
package scripted

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// The models that the server lists. It answers to any name.
const (
	Name      = "scripted"
	OtherName = "scripted-other"
)

// AsideText answers a request without tools, such as one for a summary, unless ScriptAside says otherwise.
const AsideText = "Scripted aside"

// titlePrompt starts the system prompt of a request for a title.
const titlePrompt = "You name conversations."

// A wire is one provider API.
type wire interface {
	parse(body []byte) (Request, error)
	// render returns the writes that carry the step's content, and the one that ends it.
	render(Step) (content []string, ending string)
	// failure returns the event that carries the step's error.
	failure(Step) string
}

// Model is a running scripted model. It is safe for concurrent use.
type Model struct {
	endpoint

	mu sync.Mutex
	// titles takes the requests for a title, aside the others that offer no tools, and main the rest.
	main, aside, titles queue
	list                Step
	faults              []error
}

// queue is a script, and the requests that it has had.
type queue struct {
	steps     []Step
	otherwise *Step
	requests  []Request
}

// Start serves a model with an empty script on a free loopback port.
func Start() (*Model, error) {
	m := &Model{aside: queue{otherwise: new(Say(AsideText))}}
	m.titles.otherwise = new(Fail(http.StatusBadRequest, "no title is scripted"))
	m.list = Listing(object{"id": Name}, object{"id": OtherName})
	return m, m.listen(m.route)
}

// Script queues steps, one for each coming request that offers tools.
func (m *Model) Script(steps ...Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.main.steps = append(m.main.steps, steps...)
}

// ScriptAside queues steps for the requests that offer no tools.
func (m *Model) ScriptAside(steps ...Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.aside.steps = append(m.aside.steps, steps...)
}

// OtherwiseAside sets the answer to every request without tools that finds no step queued.
func (m *Model) OtherwiseAside(step Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.aside.otherwise = &step
}

// Title sets the answer to every request for a title. Until then they fail.
func (m *Model) Title(step Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.titles.otherwise = &step
}

// TitleRequests returns the requests for a title so far, oldest first.
func (m *Model) TitleRequests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.titles.requests)
}

// List sets the answer to a request for the list of models.
func (m *Model) List(step Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.list = step
}

// Asides returns the requests so far that offered no tools, oldest first.
func (m *Model) Asides() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.aside.requests)
}

// Otherwise sets the answer to every request that finds the script empty.
func (m *Model) Otherwise(step Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.main.otherwise = &step
}

// Requests returns the requests so far that offered tools, oldest first.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.main.requests)
}

// Err reports the requests that were refused: invalid, past the end of the script,
// or meant for another host and sent here as to a proxy.
func (m *Model) Err() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return errors.Join(m.faults...)
}

func (m *Model) route(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.Method == http.MethodConnect || r.URL.IsAbs():
		m.refuse(fmt.Errorf("a request was meant for %s", r.Host)).play(w, r, nil)
	case r.Method == http.MethodPost && r.URL.Path == "/v1/chat/completions":
		m.complete(w, r, chatCompletions{})
	case r.Method == http.MethodPost && r.URL.Path == "/v1/messages":
		m.complete(w, r, anthropicMessages{})
	case r.Method == http.MethodPost && r.URL.Path == "/v1/responses":
		m.complete(w, r, openAIResponses{})
	case r.Method == http.MethodGet && r.URL.Path == "/v1/models":
		m.mu.Lock()
		list := m.list
		m.mu.Unlock()
		list.play(w, r, nil)
	default:
		http.NotFound(w, r)
	}
}

func (m *Model) complete(w http.ResponseWriter, r *http.Request, format wire) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the client hung up
	}
	request, err := format.parse(body)
	request.Header, request.Body, request.Done = r.Header, string(body), r.Context().Done()
	step, number, err := m.next(request, err)
	if err != nil {
		step = m.refuse(fmt.Errorf("request %d: %w", number, err))
	}
	if step.Compute != nil {
		step = step.Compute(request)
	}
	step.withDefaults(len(body), number).play(w, r, format)
}

// next records a request and, if it is valid, takes the step that answers it.
func (m *Model) next(request Request, parseErr error) (step Step, number int, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	q := &m.main
	if strings.HasPrefix(request.System, titlePrompt) {
		q = &m.titles
	} else if len(request.Tools) == 0 {
		q = &m.aside
	}
	q.requests = append(q.requests, request)
	switch err = cmp.Or(parseErr, request.validate()); {
	case err != nil:
	case len(q.steps) > 0:
		step, q.steps = q.steps[0], q.steps[1:]
	case q.otherwise != nil:
		step = *q.otherwise
	default:
		err = fmt.Errorf("the script has run out; the last message is %.300q", request.Last().Text)
	}
	return step, len(q.requests), err
}

func (m *Model) refuse(cause error) Step {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.faults = append(m.faults, cause)
	return Fail(http.StatusBadRequest, "scripted model: "+cause.Error())
}
