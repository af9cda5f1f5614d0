package scripted

import (
	"bytes"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Instant is the model for benchmarks. So that its own time stays out of the figures, and so that it
// suits any agent, it neither parses nor checks a request, and sends each answer in one write.
// Of a step it plays the thought, text and calls, and Hang.
type Instant struct {
	endpoint

	mu       sync.Mutex
	tasks    []*Task
	requests int
}

// Task is the script for one prompt.
type Task struct {
	// Prompt is the text to send to the agent. It holds the mark by which requests are matched to the task.
	Prompt string
	// Played is closed as the last step is sent. The fields below may be read from then on.
	Played chan struct{}

	FirstSize int       // the bytes in the first request
	LastBody  []byte    // the last request
	Sent      time.Time // when the last answer began

	steps []Step
}

const taskMark = "@@task"

// StartInstant serves the Chat Completions, Messages, Responses and Gemini wires on a free loopback port.
func StartInstant() (*Instant, error) {
	m := &Instant{}
	return m, m.listen(m.route)
}

// Task sets the answers to the requests that offer tools and hold the task's prompt, but no later task's.
func (m *Instant) Task(steps ...Step) *Task {
	m.mu.Lock()
	defer m.mu.Unlock()
	task := &Task{Prompt: fmt.Sprintf("Please do %s%d@@", taskMark, len(m.tasks)), Played: make(chan struct{}), steps: steps}
	m.tasks = append(m.tasks, task)
	return task
}

func (m *Instant) route(w http.ResponseWriter, r *http.Request) {
	switch path := r.URL.Path; {
	case r.Method == http.MethodGet && path == "/v1/models":
		Listing(object{"id": Name, "object": "model", "context_length": 1_000_000}).play(w, r, nil)
	case strings.HasSuffix(path, "/chat/completions"):
		m.answer(w, r, chatCompletions{}.render)
	case strings.HasSuffix(path, "/messages"):
		m.answer(w, r, anthropicMessages{}.render)
	case strings.HasSuffix(path, "/responses"):
		m.answer(w, r, openAIResponses{}.render)
	case strings.HasSuffix(path, ":streamGenerateContent"):
		m.answer(w, r, renderGemini)
	default:
		http.NotFound(w, r)
	}
}

func (m *Instant) answer(w http.ResponseWriter, r *http.Request, render func(Step) ([]string, string)) {
	buffer := bytes.NewBuffer(make([]byte, 0, max(r.ContentLength, 0)+bytes.MinRead))
	if _, err := buffer.ReadFrom(r.Body); err != nil {
		return // the client hung up
	}
	body := buffer.Bytes()
	if strings.HasSuffix(r.URL.Path, "/chat/completions") && !hasMember(body, "stream", "true") {
		choice := object{"index": 0, "finish_reason": "stop", "message": object{"role": "assistant", "content": AsideText}}
		w.Header().Set("Content-Type", "application/json")
		send(w, encode(object{"object": "chat.completion", "model": Name, "choices": []object{choice}}))
		return
	}
	step, finished := m.next(body)
	content, ending := render(step)
	if !step.Hang {
		content = append(content, ending)
	}
	whole := strings.Join(content, "")
	w.Header().Set("Content-Type", "text/event-stream")
	if !step.Hang {
		w.Header().Set("Content-Length", strconv.Itoa(len(whole)))
	}
	if finished != nil {
		finished.LastBody, finished.Sent = body, time.Now()
		close(finished.Played)
	}
	if send(w, whole); step.Hang {
		<-r.Context().Done()
	}
}

// next takes the step that answers a request, and returns its task if that was the last.
func (m *Instant) next(body []byte) (step Step, finished *Task) {
	newest, offersTools := newestMark(body), hasMember(body, "tools", "[{")
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests++
	step = Say(AsideText)
	if offersTools && newest >= 0 && newest < len(m.tasks) && m.tasks[newest] != nil {
		task := m.tasks[newest]
		if task.FirstSize == 0 {
			task.FirstSize = len(body)
		}
		if step, task.steps = task.steps[0], task.steps[1:]; len(task.steps) == 0 {
			finished, m.tasks[newest] = task, nil
		}
	}
	return step.withDefaults(len(body), m.requests), finished
}

// newestMark returns the highest task number in a request, or -1.
func newestMark(body []byte) int {
	newest := -1
	for {
		var found bool
		if _, body, found = bytes.Cut(body, []byte(taskMark)); !found {
			return newest
		}
		digits, _, _ := bytes.Cut(body, []byte("@"))
		if number, err := strconv.Atoi(string(digits)); err == nil {
			newest = max(newest, number)
		}
	}
}

// hasMember reports whether JSON on one line has a member whose value starts so.
// Text cannot be mistaken for one, since its quotes are escaped.
func hasMember(body []byte, name, start string) bool {
	return bytes.Contains(body, []byte(name+`":`+start)) || bytes.Contains(body, []byte(name+`": `+start))
}
