package provider

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"hermes-acp/agentcore/llm"
)

const resumePrompt = "[The connection dropped during your last message. Continue from exactly where it stops, " +
	"without repeating any of it or mentioning this. Any tool calls in it were lost; make them again.]"

// relay joins the attempts at one request into one reply. An editor cannot
// take text back, so a retry has to carry on from what was shown.
type relay struct {
	llm.Listener
	text, thought transcript
}

func (r *relay) Text(delta string) {
	if fresh := r.text.add(delta); fresh != "" {
		r.Listener.Text(fresh)
	}
}

func (r *relay) Thought(delta string) {
	if fresh := r.thought.add(delta); fresh != "" {
		r.Listener.Thought(fresh)
	}
}

// resume starts an attempt and returns its request. What it adds is never stored.
func (r *relay) resume(request *llm.Request) *llm.Request {
	r.text.restart()
	r.thought.restart()
	partial := r.partial()
	if partial == nil {
		return request
	}
	resumed := *request
	resumed.Messages = append(slices.Clip(request.Messages), partial.Message, &llm.Message{Role: llm.User, Text: resumePrompt})
	return &resumed
}

// partial returns what was shown so far, or nil if that is nothing.
func (r *relay) partial() *llm.Reply {
	text := r.text.shown.String()
	if strings.TrimSpace(text) == "" {
		return nil
	}
	reasoning := llm.Reasoning{Text: r.thought.shown.String()}
	return &llm.Reply{Message: &llm.Message{Role: llm.Assistant, Time: time.Now(), Text: text, Reasoning: reasoning}}
}

// transcript is the text shown so far. It drops the repetition when a model
// starts over instead of continuing.
type transcript struct {
	shown strings.Builder
	// earlier is what former attempts showed, while this one may be repeating
	// it; repeated counts the bytes that have matched.
	earlier  string
	repeated int
}

func (t *transcript) restart() { t.earlier, t.repeated = t.shown.String(), 0 }

// add returns the part of delta to show.
func (t *transcript) add(delta string) string {
	if t.earlier != "" {
		delta = t.skipRepeat(delta)
	}
	t.shown.WriteString(delta)
	return delta
}

func (t *transcript) skipRepeat(delta string) string {
	n := 0
	for n < len(delta) && t.repeated < len(t.earlier) && delta[n] == t.earlier[t.repeated] {
		n++
		t.repeated++
	}
	earlier := t.earlier
	switch {
	case t.repeated == len(earlier):
		t.earlier = ""
		return delta[n:]
	case n == len(delta):
		return ""
	}
	t.earlier = ""
	matched := earlier[:t.repeated]
	words := strings.TrimRightFunc(matched, func(r rune) bool { return !unicode.IsSpace(r) })
	if strings.TrimSpace(words) == "" { // less than a word matched, by chance
		return matched + delta[n:]
	}
	// The model started over and then took another path: mark the seam.
	return "\n\n…" + matched[len(words):] + delta[n:]
}
